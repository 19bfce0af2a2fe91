(import 'variant.libsonnet')('flow', 'concat')
