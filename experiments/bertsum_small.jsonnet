// BertSum on MiniLM, which trains on two cores. Add --data PATH.
// It is sized for news: for longer documents, raise model.max_sentences.
(import 'bertsum_cnndm.jsonnet') + {
  data: { type: 'files' },
  model+: {
    max_sentences: 30,
    sentence_encoder+: {
      checkpoint: 'sentence-transformers/all-MiniLM-L6-v2',
      max_tokens: 256,
      trained_layers: 2,
      dropout: false,
    },
    features: ['light'],  // A few thousand documents are too few to learn position and repetition from.
    document_encoder: { type: 'bilstm', hidden_size: 64 },
    extractor: { type: 'classifier', surplus: 0.3 },  // The labels are chosen with the reference in view, and so are few.
  },
  validation_limit: 100,
  stages+: {
    supervised+: {
      batch_size: 8,
      epochs: null,
      target_steps: 600,
      epoch_range: [1, 4],
      optimizer+: { lr: 2e-3 },
      validate_every: 2000,
    },
  },
}
