import json

from benchmarks.experiments import NAMES, bundled
from summkit.config.experiment_files import find_experiment, read_experiment

for name in NAMES:
    bundled(name).write_text(json.dumps(read_experiment(find_experiment(name))) + "\n")
