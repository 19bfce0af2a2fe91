(import 'variant.libsonnet')('vae', 'concat')
