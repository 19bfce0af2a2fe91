// TAE's Basic Encoder, without topics, on BigPatent.
local corpora = import 'lib/corpora.libsonnet';
local extractor = import 'lib/extractor.libsonnet';

extractor.basic + corpora.bigpatent
