(import 'flow_gated.jsonnet') + { model+: { encoder_fusion: { type: 'concat' }, decoder_fusion: { type: 'concat' } } }
