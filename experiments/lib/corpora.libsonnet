{
  cnndm: {
    data: { type: 'hub', name: 'abisee/cnn_dailymail', config: '3.0.0' },
    model+: { max_sentences: 60 },
  },
  bigpatent: {
    data: { type: 'hub', name: 'NortheasternUniversity/big_patent', config: 'all' },
    model+: { max_sentences: 300 },
  },
}
