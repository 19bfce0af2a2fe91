// The best extractor for your own documents, or a simpler model where that does better. Add --data PATH.
// docs/results.md shows what each part adds.
local network = {
  type: 'extractive',
  max_sentences: 'auto',
  word2vec: { max_tokens: 5e6, threads: 'auto' },
  sentence_encoder: { type: 'cnn_mean', filters: 32, mean_size: 128, output_size: 128 },
  features: ['light'],
  document_encoder: { type: 'bilstm', hidden_size: 64 },
  extractor: { type: 'classifier', block_trigrams: false, max_picks: 100 },
  labels: 'greedy',
  reranker: { type: 'expected_rouge', prior: true },
  dropout: 0.15,
  readable: true,
};

{
  format_version: 1,
  rouge_tokenizer: 'auto',
  data: { type: 'files' },
  model: network,
  // It is off in an experiment that imports this one and changes the model, so that a study scores what it names.
  fall_back: self.model == network,
  stages: {
    supervised: {
      type: 'supervised',
      batch_size: 'auto',
      target_steps: 2400,
      epoch_range: [1, 2],  // Past two it overfits, on 300 documents as on 40,000.
      optimizer: { type: 'adam', lr: 0.003 },
      schedule: { type: 'linear', warmup: 0.02 },
      validate_every: 0.25,  // Twelve validations would take a third of the time.
      patience: null,
    },
  },
}
