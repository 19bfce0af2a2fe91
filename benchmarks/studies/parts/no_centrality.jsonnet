(import 'changes.libsonnet').without('centrality')
