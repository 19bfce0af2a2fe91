// t5-small reads the first 32 tokens of an article, and the topic model reads all of it.
(import 'flow_bart_xsum.jsonnet') + {
  model+: {
    backbone: 'google-t5/t5-small',
    max_source_tokens: 32,
    rate_scale: 6,
    freeze_backbone: 'encoder',
    label_smoothing: 0,
    topic_model+: { vocabulary_size: 5000 },
    generation: { beams: 1, max_tokens: 48, batch_tokens: 8192 },
  },
  keep_best: 1,
  rouge_limit: 1,
  stages: {
    topics: { type: 'topics' },
    // Only the validation loss ends it.
    supervised: {
      type: 'supervised',
      topic_weight: 0.75,
      batch_size: 16,
      micro_batch_size: 8,
      epochs: 20,
      validate_every: 35,
      patience: 2,
      optimizer: { type: 'adam', lr: 2e-4 },
      schedule: { type: 'linear', warmup: 0.01 },
      clip_norm: 1,
    },
  },
}
