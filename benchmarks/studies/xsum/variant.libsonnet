// flow_bart_small with another topic model or fusion.
function(topics, fusion) (import 'flow_bart_small.jsonnet') + {
  model+: {
    topic_model: { type: topics, topics: 20, vocabulary_size: 5000 },
    encoder_fusion: { type: fusion },
    decoder_fusion: { type: fusion },
  },
}
