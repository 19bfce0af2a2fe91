// TAE's Basic Encoder, without topics, on CNN/DailyMail.
local corpora = import 'lib/corpora.libsonnet';
local extractor = import 'lib/extractor.libsonnet';

extractor.basic + corpora.cnndm
