// PEGASUS with flow topics and gates, on XSum.
local abstractor = import 'lib/abstractor.libsonnet';

abstractor.pegasus('xsum')
