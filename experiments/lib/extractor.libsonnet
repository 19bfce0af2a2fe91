// The extractors of Song and Jing (TAE) and of Chen and Bansal (rnn-ext + RL), without a corpus.
// Options left out take their defaults: `summkit init` writes them all.
local basic = {
  format_version: 1,
  model: {
    type: 'extractive',
    sentence_encoder: { type: 'cnn_mean' },
    document_encoder: { type: 'bilstm' },
    fusion: { type: 'none' },
    extractor: { type: 'pointer' },
  },
  stages: {
    supervised: { type: 'supervised' },
    actor_critic: { type: 'actor_critic' },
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
