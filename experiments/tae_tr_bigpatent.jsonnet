// TAE-TR, which reads the topic mixture, on BigPatent.
local corpora = import 'lib/corpora.libsonnet';
local extractor = import 'lib/extractor.libsonnet';

extractor.tr + corpora.bigpatent
