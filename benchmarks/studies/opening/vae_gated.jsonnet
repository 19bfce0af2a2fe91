(import 'flow_gated.jsonnet') + { model+: { topic_model: { type: 'vae', topics: 100, vocabulary_size: 5000 } } }
