// PEGASUS with flow topics and gates, on PubMed.
local abstractor = import 'lib/abstractor.libsonnet';

abstractor.pegasus('pubmed')
