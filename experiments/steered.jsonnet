// `recommended`, with topics that a reader can steer it by: --topic N and --by-topic K. Add --data PATH.
(import 'recommended.jsonnet') + {
  model+: {
    features: ['position', 'centrality'],
    reranker: 'expected_rouge',
    topic_model: { type: 'gsm', topics: 'auto' },
    steered_share: 0.4,
  },
  metric: 'loss',  // It covers steered rows too, and validation's ROUGE does not.
  stages+: {
    topics: { type: 'topics' },
    supervised+: { topic_weight: 0 },
  },
}
