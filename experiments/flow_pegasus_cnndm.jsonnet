// PEGASUS with flow topics and gates, on CNN/DailyMail.
local abstractor = import 'lib/abstractor.libsonnet';

abstractor.pegasus('cnndm')
