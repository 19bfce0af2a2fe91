(import 'tae_tr_bigpatent.jsonnet') + { plugins: ['loud_tr.py'], model+: { fusion: 'loud_tr' } }
