// BART with flow topics and gates, on XSum.
local abstractor = import 'lib/abstractor.libsonnet';

abstractor.bart('xsum')
