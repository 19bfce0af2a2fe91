// Extract, then abstract with bart-base, flow topics and gates, on PubMed.
local abstractor = import 'lib/abstractor.libsonnet';

abstractor.hybrid('pubmed')
