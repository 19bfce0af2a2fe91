(import 'changes.libsonnet').base
