"""summkit tune"""

from typing import Any

import summkit
from summkit.cli import options
from summkit.cli.train import EXPERIMENT, RUN


@options.add_flags(
    RUN,
    EXPERIMENT,
    trials=options.flag(int, "N", "How many settings to try.", min=1),
    workers=options.flag(int, "N", "Workers for each trial. [default: 1]", min=1),
)
def tune(experiment: options.Experiment, dry_run: options.DryRun = False, **keywords: Any) -> None:
    """Search an experiment's hyperparameters, and keep the best model."""
    from summkit.cli.printing import print_search

    done: Any = summkit.tune(experiment, dry_run=dry_run, **keywords)
    if dry_run:
        done.print()
    else:
        print_search(done)
