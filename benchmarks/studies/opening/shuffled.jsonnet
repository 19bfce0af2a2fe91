(import 'flow_gated.jsonnet') + { plugins: ['controls.py'], model+: { type: 'control', bags: 'shuffled' } }
