// The flow-gated abstractor of Nguyen et al., with the paper's settings. They are sized for GPUs.
local sources = import 'sources.libsonnet';

// The paper keeps each backbone's own lengths and decoding for a corpus, but for its eight beams.
local corpora = {
  cnndm: { source: 1024, topic_batch: 256, pegasus: [32, 128, 0.8], bart: [55, 141, 2] },
  xsum: { source: 512, topic_batch: 256, pegasus: [0, 64, 0.8], bart: [10, 61, 1] },
  tifu: { source: 512, topic_batch: 256, pegasus: [0, 128, 0.6] },
  arxiv: { source: 1024, topic_batch: 320, pegasus: [32, 256, 0.8], bart: [55, 256, 2] },
  pubmed: { source: 1024, topic_batch: 320, pegasus: [32, 256, 0.8], bart: [55, 320, 2] },
  bigpatent: { source: 1024, topic_batch: 320, bart: [55, 256, 2] },
};

local experiment(family, backbone, name) = {
  local corpus = corpora[name],
  local decoding = corpus[family],
  format_version: 1,
  rouge_tokenizer: 'auto',
  data: sources[name],
  model: {
    type: 'abstractive',
    backbone: backbone,
    max_source_tokens: corpus.source,
    extractor: null,  // As in the paper, the backbone reads the start of a long document.
    topic_model: { type: 'flow', topics: 100, steps: 4 },
    encoder_fusion: { type: 'gated' },
    decoder_fusion: { type: 'gated' },
    label_smoothing: 0.1,
    generation: {
      beams: 8,
      min_tokens: decoding[0],
      max_tokens: decoding[1],
      length_penalty: decoding[2],
      no_repeat_ngram: if family == 'bart' then 3 else 0,
      batch_tokens: 65536,
    },
  },
  metric: 'loss',
  keep_best: 3,
  rouge_limit: 128,
  stages: {
    topics: { type: 'topics', batch_size: corpus.topic_batch, optimizer: { type: 'adadelta', lr: 0.01 } },
    supervised: {
      type: 'supervised',
      topic_weight: 0.75,
      batch_size: 256,
      micro_batch_size: 4,
      target_steps: 3000,
      epoch_range: [3, 10],
      optimizer: { type: 'adam', lr: 1e-4 },
      schedule: { type: 'linear', warmup: 0.05 },
      clip_norm: 1,
    },
  },
};

{
  pegasus(corpus): experiment('pegasus', 'google/pegasus-large', corpus),
  bart(corpus): experiment('bart', 'facebook/bart-large', corpus),
  // bart-base, trained on what the default method extracts from the whole document.
  hybrid(corpus): experiment('bart', 'facebook/bart-base', corpus) + {
    model+: { type: 'hybrid', extractor: 'coverage', topic_model+: { topics: 50 }, generation+: { beams: 4 } },
    keep_best: 1,
    rouge_limit: 32,
    stages+: {
      topics: { type: 'topics' },
      supervised+: { batch_size: 16, micro_batch_size: 2, target_steps: 2000, epoch_range: [1, 5] },
    },
  },
  // Mix-ins for the paper's variants.
  topics(type): { model+: { topic_model: { type: type, topics: 100 } } },
  concat: { model+: { encoder_fusion: { type: 'concat' }, decoder_fusion: { type: 'concat' } } },
}
