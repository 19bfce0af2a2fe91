// A search over the quickstart's fusion, dropout and rate. Add --data to tune on other documents.
(import 'quickstart.jsonnet') + {
  search: {
    method: 'optuna',
    trials: 8,
    asha: { grace: 2, reduction: 2 },
    space: {
      'model.fusion': {
        choice: [{ type: 'none' }, { type: 'tr' }, { type: 'twd', embedding_size: { choice: [32, 128] } }],
      },
      'model.dropout': { range: [0, 0.4] },
      'stages.supervised.optimizer.lr': { range: [5e-4, 1e-2], log: true },
    },
  },
}
