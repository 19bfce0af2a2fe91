// PEGASUS with flow topics and gates, on Reddit TIFU.
local abstractor = import 'lib/abstractor.libsonnet';

abstractor.pegasus('tifu')
