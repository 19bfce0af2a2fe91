(import 'changes.libsonnet').pointer('overlap_pointer')
