(import 'changes.libsonnet').pointer('pointer')
