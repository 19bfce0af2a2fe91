local changes = import 'changes.libsonnet';

changes.with({ sentence_encoder: { type: 'pretrained', words: changes.base.model.sentence_encoder } })
