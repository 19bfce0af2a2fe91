// The flow model's encoder gives so few words a nearly flat mixture. Poisson factors infer a sharp one.
(import 'flow_gated.jsonnet') + {
  plugins: ['controls.py'],
  model+: { type: 'control', bags: 'reference', topic_model: { type: 'pfa', topics: 100, vocabulary_size: 5000 } },
}
