(import 'changes.libsonnet').with({ reranker: null, extractor+: { block_trigrams: true } })
