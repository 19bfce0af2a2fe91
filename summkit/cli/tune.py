"""summkit tune"""

from typing import Annotated, Any

import typer

import summkit
from summkit.cli import options
from summkit.cli.train import with_experiment_flags


@with_experiment_flags
def tune(
    experiment: options.Experiment,
    output: options.Output = None,
    trials: Annotated[int | None, typer.Option(min=1, metavar="N", help="How many settings to try.")] = None,
    start_from: options.From = None,
    workers: Annotated[int, typer.Option(min=1, metavar="N", help="Workers for each trial.")] = 1,
    resume: options.Resume = False,
    dry_run: options.DryRun = False,
    **shared: Any,
) -> None:
    """Search an experiment's hyperparameters, and keep the best model."""
    from summkit.cli.printing import print_search

    shared |= {"trials": trials, "start_from": start_from, "workers": workers}
    done: Any = summkit.tune(experiment, output=output, resume=resume, dry_run=dry_run, **shared)
    if dry_run:
        done.print()
    else:
        print_search(done)
