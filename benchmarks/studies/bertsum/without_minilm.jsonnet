// bertsum_small with the small word encoder of `recommended` in MiniLM's place, from random word vectors.
(import 'bertsum_small.jsonnet') + {
  model+: { word2vec: null, sentence_encoder: { type: 'cnn_mean', filters: 32, mean_size: 128, output_size: 128 } },
}
