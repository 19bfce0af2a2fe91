// TAE-TWD, which reads the topic-word matrix, on BigPatent.
local corpora = import 'lib/corpora.libsonnet';
local extractor = import 'lib/extractor.libsonnet';

extractor.twd + corpora.bigpatent
