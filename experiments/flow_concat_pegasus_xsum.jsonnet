// PEGASUS with flow topics and no gates, on XSum (the paper's Table 17).
local abstractor = import 'lib/abstractor.libsonnet';

abstractor.pegasus('xsum') + abstractor.concat
