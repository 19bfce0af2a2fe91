// bart-base as a sentence rewriter (Chen and Bansal), on CNN/DailyMail's label pairs.
{
  format_version: 1,
  rouge_tokenizer: 'auto',
  data: (import 'lib/sources.libsonnet').cnndm,
  model: {
    type: 'rewriter',
    backbone: 'facebook/bart-base',
    max_source_tokens: 128,
    extractor: 'lead',
    label_smoothing: 0.1,
    generation: { beams: 5, max_tokens: 64 },
  },
  metric: 'loss',
  validation_limit: 500,
  rouge_limit: 32,
  stages: {
    supervised: {
      type: 'supervised',
      batch_size: 8,
      target_steps: 2000,
      epoch_range: [1, 3],
      optimizer: { type: 'adam', lr: 5e-5 },
      schedule: { type: 'linear', warmup: 0.05 },
      clip_norm: 1,
    },
  },
}
