(import 'changes.libsonnet').without('position')
