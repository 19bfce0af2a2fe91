// The flow-gated abstractor on t5-small, trained to follow --topic N and --by-topic K. Add --data PATH.
{
  format_version: 1,
  rouge_tokenizer: 'auto',
  data: { type: 'files' },
  model: {
    type: 'abstractive',
    backbone: 'google-t5/t5-small',
    max_source_tokens: 256,
    freeze_backbone: 'encoder',
    rate_scale: 3.5,  // T5 wants a rate at which new gates would wreck its states.
    topic_model: { type: 'flow', topics: 'auto' },
    encoder_fusion: { type: 'gated' },
    decoder_fusion: { type: 'gated' },
    steered_share: 0.7,
    generation: { beams: 2, min_tokens: 16, max_tokens: 96, batch_tokens: 16384 },
  },
  metric: 'loss',
  validation_limit: 64,
  rouge_limit: 8,
  stages: {
    topics: { type: 'topics', patience: null },
    supervised: {
      type: 'supervised',
      topic_weight: 0.75,
      batch_size: 8,
      micro_batch_size: 4,
      epochs: 2,
      max_steps: 2000,  // Some hours on two cores.
      validate_every: 75,
      optimizer: { type: 'adam', lr: 2e-4 },
      schedule: { type: 'linear', warmup: 0.05 },
      clip_norm: 1,
    },
  },
}
