// bertsum_small with the topic model and the fusion of TAE-TR.
(import 'bertsum_small.jsonnet') + {
  model+: { topic_model: { type: 'gsm', topics: 50 }, fusion: { type: 'tr' } },
  stages+: { topics: { type: 'topics' } },
}
