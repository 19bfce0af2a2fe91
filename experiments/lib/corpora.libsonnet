// The extractor's sizes and schedules for each corpus.
// A stage aims at target_steps, but runs for no fewer and no more epochs than its epoch_range.
local sources = import 'sources.libsonnet';

{
  cnndm: {
    data: sources.cnndm,
    model+: { max_sentences: 60 },
    stages+: {
      supervised+: { batch_size: 32, target_steps: 2400, epoch_range: [2, 10] },
      actor_critic+: { batch_size: 32, target_steps: 2100, epoch_range: [1, 8] },
    },
  },
  bigpatent: {
    data: sources.bigpatent,
    model+: { max_sentences: 300, word2vec+: { max_tokens: 15e6 } },
    stages+: {
      supervised+: { batch_size: 8, target_steps: 300, epoch_range: [2, 6] },
      actor_critic+: { batch_size: 8, rollouts: 4, target_steps: 150, epoch_range: [0.5, 4], optimizer+: { lr: 2e-4 } },
    },
  },
}
