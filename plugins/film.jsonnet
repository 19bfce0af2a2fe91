// The quickstart with the FiLM fusion in place of TR.
(import 'quickstart.jsonnet') + {
  plugins: ['summkit_film.py'],
  model+: { fusion: { type: 'film', hidden_size: 32 } },
}
