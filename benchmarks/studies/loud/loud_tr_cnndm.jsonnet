(import 'tae_tr_cnndm.jsonnet') + { plugins: ['loud_tr.py'], model+: { fusion: 'loud_tr' } }
