"""summkit prepare"""

from typing import Any

from summkit.api import training
from summkit.cli import options
from summkit.cli.train import with_experiment_flags


@with_experiment_flags
def prepare(
    experiment: options.Experiment,
    start_from: options.From = None,
    teacher: options.Teacher = None,
    endpoint: options.Endpoint = None,
    workers: options.Workers = None,
    **shared: Any,
) -> None:
    """Fill the cache ahead of training."""
    shared |= {"start_from": start_from, "teacher": teacher, "endpoint": endpoint, "workers": workers}
    training.prepare(experiment, **shared).print()
