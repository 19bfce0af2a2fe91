// BertSum on MiniLM, which trains on two cores. Add --data PATH.
(import 'bertsum_cnndm.jsonnet') + {
  data: { type: 'files' },
  model+: {
    max_sentences: 30,
    sentence_encoder+: { checkpoint: 'sentence-transformers/all-MiniLM-L6-v2', max_tokens: 256, dropout: false },
    document_encoder: { type: 'bilstm', hidden_size: 64 },
  },
  validation_limit: 200,
  stages+: {
    supervised+: { batch_size: 8, epochs: 1, optimizer+: { lr: 1e-3 }, validate_every: 0.5 },
  },
}
