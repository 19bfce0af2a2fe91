(import 'variant.libsonnet')('vae', 'gated')
