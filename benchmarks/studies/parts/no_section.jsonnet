(import 'changes.libsonnet').without('section')
