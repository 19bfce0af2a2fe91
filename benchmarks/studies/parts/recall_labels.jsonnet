(import 'changes.libsonnet').with({ labels: 'recall' })
