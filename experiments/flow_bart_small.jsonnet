// bart-base with flow topics and gates, for a laptop and a few thousand short summaries.
local abstractor = import 'lib/abstractor.libsonnet';

abstractor.bart('xsum') + {
  model+: {
    backbone: 'facebook/bart-base',
    max_source_tokens: 192,
    topic_model+: { topics: 20, vocabulary_size: 5000 },
    generation+: { beams: 2, batch_tokens: 16384 },
  },
  keep_best: 1,
  validation_limit: 200,
  rouge_limit: 32,
  stages+: {
    topics: { type: 'topics' },
    // At most 2,000 steps, however large the corpus: that is some hours on two cores.
    supervised+: { batch_size: 8, micro_batch_size: 4, epochs: 1, max_steps: 2000, validate_every: 70 },
  },
}
