// TAE-TR on 250 ACL papers, body to abstract, in about a minute on a laptop.
local extractor = import 'lib/extractor.libsonnet';

extractor.tr {
  data: { type: 'aclsum' },
  model+: {
    max_sentences: 300,
    dropout: 0.2,
    readable: true,
    sentence_encoder+: { filters: 50, mean_size: 128, output_size: 128 },
    document_encoder+: { hidden_size: 64 },
    topic_model+: { topics: 10, vocabulary_size: 2000, hidden_size: 64 },
    extractor+: { hidden_size: 64 },
  },
  stages+: {
    topics+: { target_steps: 100, validate_every: 50 },
    supervised+: { batch_size: 4, target_steps: 75, validate_every: 25, optimizer: { lr: 0.003 } },
    actor_critic+: { batch_size: 4, target_steps: 50, validate_every: 25, critic_size: 64 },
  },
}
