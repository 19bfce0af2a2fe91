// A plain fine-tune of a sequence-to-sequence checkpoint, sized for a laptop: add --data PATH.
// For a checkpoint of any other family or size, add --set model.backbone=NAME. Its prefix, its window and its rate
// follow from it. One with language tokens, such as mBART, also needs --set model.language_code=CODE.
{
  format_version: 1,
  rouge_tokenizer: 'auto',
  data: { type: 'files' },
  model: {
    type: 'abstractive',
    backbone: 'google-t5/t5-small',
    rate_scale: 'auto',
    generation: { max_tokens: 'auto', batch_tokens: 16384 },
  },
  metric: 'loss',  // The ROUGE of a few dozen summaries is too noisy to choose by.
  validation_limit: 200,
  rouge_limit: 16,
  stages: {
    supervised: {
      type: 'supervised',
      batch_size: 8,
      micro_batch_size: 1,  // A pass holds one long document, or several short ones.
      target_steps: 2000,
      epoch_range: [1, 3],
      optimizer: { type: 'adam', lr: 5e-5 },
      schedule: { type: 'linear', warmup: 0.05 },
      clip_norm: 1,
      validate_every: 0.34,
      patience: null,
    },
  },
}
