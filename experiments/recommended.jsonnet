// The best extractor for your own documents. It sizes itself from the data: add --data PATH.
// docs/results.md shows what each part adds.
{
  format_version: 1,
  rouge_tokenizer: 'auto',
  data: { type: 'files' },
  model: {
    type: 'extractive',
    max_sentences: 'auto',
    word2vec: { max_tokens: 5e6, threads: 'auto' },
    sentence_encoder: { type: 'cnn_mean', filters: 32, mean_size: 128, output_size: 128 },
    features: ['position', 'centrality'],
    document_encoder: { type: 'bilstm', hidden_size: 64 },
    extractor: { type: 'classifier', block_trigrams: false, max_picks: 100 },
    labels: 'greedy',
    reranker: 'expected_rouge',
    dropout: 0.15,
    readable: true,
  },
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
