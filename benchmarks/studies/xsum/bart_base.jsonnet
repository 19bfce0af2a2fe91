// flow_bart_small without topics.
(import 'flow_bart_small.jsonnet') + {
  model+: { topic_model: null, encoder_fusion: { type: 'none' }, decoder_fusion: { type: 'none' } },
  stages+: { topics: null },
}
