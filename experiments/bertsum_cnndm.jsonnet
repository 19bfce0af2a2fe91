// BertSumExt (Liu and Lapata 2019) on CNN/DailyMail: the baseline of both papers. It needs a GPU.
// docs/extractor.md says where it departs from theirs.
local sources = import 'lib/sources.libsonnet';

{
  format_version: 1,
  rouge_tokenizer: 'auto',
  data: sources.cnndm,
  model: {
    type: 'extractive',
    max_sentences: 60,
    sentence_encoder: { type: 'bertsum', checkpoint: 'google-bert/bert-base-uncased', rate_scale: 0.1 },
    document_encoder: { type: 'transformer', hidden_size: 768, heads: 8, dropout: 0.1 },
    extractor: { type: 'classifier', picks: 3 },
    labels: 'greedy',
  },
  metric: 'loss',
  stages: {
    supervised: {
      type: 'supervised',
      batch_size: 32,
      epochs: 3,
      optimizer: { type: 'adam', lr: 2e-4 },
      schedule: { type: 'linear', warmup: 0.1 },
      patience: null,
    },
  },
}
