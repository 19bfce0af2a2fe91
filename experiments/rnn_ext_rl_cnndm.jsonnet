// Chen and Bansal's rnn-ext + RL on CNN/DailyMail.
local corpora = import 'lib/corpora.libsonnet';
local extractor = import 'lib/extractor.libsonnet';

extractor.rnn_ext_rl + corpora.cnndm
