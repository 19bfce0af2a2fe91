local changes = import 'changes.libsonnet';

changes.pointer('overlap_pointer') + changes.reinforced
