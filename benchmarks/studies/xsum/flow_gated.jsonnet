(import 'variant.libsonnet')('flow', 'gated')
