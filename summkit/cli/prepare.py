"""summkit prepare"""

from typing import Any

from summkit.api import training
from summkit.cli import options
from summkit.cli.train import EXPERIMENT, TEACHER


@options.add_flags(EXPERIMENT, TEACHER, start_from=options.From)
def prepare(experiment: options.Experiment, **keywords: Any) -> None:
    """Fill the cache ahead of training."""
    training.prepare(experiment, **keywords).print()
