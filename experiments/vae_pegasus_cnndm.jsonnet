// PEGASUS with VAE topics and gates, on CNN/DailyMail (the paper's Table 13).
local abstractor = import 'lib/abstractor.libsonnet';

abstractor.pegasus('cnndm') + abstractor.topics('vae')
