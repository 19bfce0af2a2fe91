// A grid of topic counts and flow lengths (the paper's Table 20).
local abstractor = import 'lib/abstractor.libsonnet';

abstractor.pegasus('cnndm') + {
  search: {
    method: 'grid',
    space: {
      'model.topic_model.topics': { grid: [50, 100, 150, 200] },
      'model.topic_model.steps': { grid: [1, 4, 16] },
    },
  },
}
