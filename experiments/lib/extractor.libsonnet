// The extractors of Song and Jing (TAE) and of Chen and Bansal (rnn-ext + RL), without a corpus.
// Options left out take their defaults: `summkit init` writes them all.
local basic = {
  format_version: 1,
  rouge_tokenizer: 'auto',
  model: {
    type: 'extractive',
    word2vec: { threads: 'auto' },
    sentence_encoder: { type: 'cnn_mean' },
    document_encoder: { type: 'bilstm' },
    fusion: { type: 'none' },
    extractor: { type: 'pointer' },
    dropout: 0.15,
  },
  metric: 'rouge1',
  stages: {
    // Its ROUGE follows the length of its extracts more than their choice, so its loss is the better guide.
    supervised: { type: 'supervised', schedule: { type: 'linear' }, monitor: 'loss', hand_over: 'last' },
    // docs/extractor.md says why these differ from the papers', which are the defaults.
    actor_critic: {
      type: 'actor_critic',
      reward: { type: 'stepwise', stop_weight: 100, instalments: true },
      discount: 1,
      rollouts: 6,
      entropy_weight: 0.01,
      critic_size: 64,
      optimizer: { type: 'adam', lr: 5e-4 },
      schedule: { type: 'linear' },
      patience: 8,
    },
  },
};

local withTopics(fusion) = basic {
  model+: { topic_model: { type: 'gsm', topics: 50 }, fusion: { type: fusion } },
  stages+: { topics: { type: 'topics' } },
};

{
  rnn_ext_rl: basic { model+: { sentence_encoder: { type: 'cnn' } } },
  basic: basic,
  tr: withTopics('tr'),
  twd: withTopics('twd'),
}
