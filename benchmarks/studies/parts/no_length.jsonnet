(import 'changes.libsonnet').without('length')
