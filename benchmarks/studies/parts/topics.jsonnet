(import 'changes.libsonnet').with({ topic_model: 'gsm', features+: ['topics'] }) { stages+: { topics: { type: 'topics' } } }
