// BART with flow topics and gates, on arXiv.
local abstractor = import 'lib/abstractor.libsonnet';

abstractor.bart('arxiv')
