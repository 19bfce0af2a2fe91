(import 'changes.libsonnet').with({ reranker: null })
