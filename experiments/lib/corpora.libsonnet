// Where each corpus comes from, and the sizes and schedules that suit its documents.
// A stage aims at target_steps, but runs for no fewer and no more epochs than its epoch_range.
{
  cnndm: {
    data: { type: 'hub', name: 'abisee/cnn_dailymail', config: '3.0.0' },
    model+: { max_sentences: 60 },
    stages+: {
      supervised+: { batch_size: 32, target_steps: 2400, epoch_range: [2, 10] },
      actor_critic+: { batch_size: 32, target_steps: 2100, epoch_range: [1, 8] },
    },
  },
  bigpatent: {
    data: { type: 'hub', name: 'NortheasternUniversity/big_patent', config: 'all' },
    model+: { max_sentences: 300, word2vec: { max_tokens: 15e6 } },
    stages+: {
      supervised+: { batch_size: 8, target_steps: 300, epoch_range: [2, 6] },
      actor_critic+: { batch_size: 8, rollouts: 4, target_steps: 150, epoch_range: [0.5, 4], optimizer+: { lr: 2e-4 } },
    },
  },
}
