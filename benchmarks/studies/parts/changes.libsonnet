// The recommended extractor with all four cheap features, and ways to take a part out of it or put one in.
local recommended = import 'recommended.jsonnet';

{
  // Settings are chosen here, so the test split stays unread.
  base: recommended {
    final_split: 'validation',
    model+: { features: ['position', 'length', 'section', 'centrality'], reranker: 'expected_rouge' },
    stages+: { supervised+: { target_steps: 4000, epoch_range: [1, 4] } },
  },
  with(parts): self.base { model+: parts },
  without(feature): self.with({ features: std.filter(function(each) each != feature, super.features) }),
  pointer(type): self.with({ reranker: null, extractor: { type: type, max_picks: 30, hidden_size: 128 } }),
  reinforced: {
    stages+: {
      supervised+: { hand_over: 'last' },
      actor_critic: {
        type: 'actor_critic',
        reward: 'summary',
        critic_size: null,
        rollouts: 6,
        discount: 1,
        entropy_weight: 0.01,
        max_steps: 350,
        validate_every: 175,
        optimizer: { type: 'adam', lr: 5e-4 },
        schedule: 'linear',
      },
    },
  },
}
