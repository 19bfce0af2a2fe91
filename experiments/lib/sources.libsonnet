// Where each corpus comes from. --data replaces any of these.
{
  cnndm: { type: 'hub', name: 'abisee/cnn_dailymail', config: '3.0.0' },
  bigpatent: { type: 'hub', name: 'NortheasternUniversity/big_patent', config: 'all' },
  xsum: { type: 'hub', name: 'EdinburghNLP/xsum' },
  arxiv: { type: 'hub', name: 'ccdv/arxiv-summarization', config: 'document' },
  pubmed: { type: 'hub', name: 'ccdv/pubmed-summarization', config: 'document' },
  // The authors' file, in the working directory.
  tifu: { type: 'reddit_tifu', path: 'tifu_all_tokenized_and_filtered.json' },
}
