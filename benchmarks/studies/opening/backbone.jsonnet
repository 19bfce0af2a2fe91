(import 'flow_gated.jsonnet') + {
  model+: { topic_model: null, encoder_fusion: { type: 'none' }, decoder_fusion: { type: 'none' } },
  stages+: { topics: null },
}
