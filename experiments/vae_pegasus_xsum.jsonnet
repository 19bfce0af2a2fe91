// PEGASUS with VAE topics and gates, on XSum (the paper's Table 17).
local abstractor = import 'lib/abstractor.libsonnet';

abstractor.pegasus('xsum') + abstractor.topics('vae')
