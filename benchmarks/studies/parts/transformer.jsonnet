(import 'changes.libsonnet').with({ document_encoder: 'transformer' })
