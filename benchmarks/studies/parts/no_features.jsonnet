(import 'changes.libsonnet').with({ features: null })
