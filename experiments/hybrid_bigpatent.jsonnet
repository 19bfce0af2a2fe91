// Extract, then abstract with bart-base, flow topics and gates, on BigPatent.
local abstractor = import 'lib/abstractor.libsonnet';

abstractor.hybrid('bigpatent')
