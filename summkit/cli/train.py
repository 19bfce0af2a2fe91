"""summkit train"""

from pathlib import Path
from typing import Annotated

import typer

from summkit import api
from summkit.cli import options


def train(
    experiment: options.Experiment,
    data: options.Data = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="RUN", help="The run folder. [default: runs/<experiment>]")
    ] = None,
    assignments: options.Set = None,
    plugins: options.Plugin = None,
    start_from: options.From = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the run from its last checkpoint.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the config and describe the data only.")] = False,
    device: options.Device = None,
    precision: options.Precision = None,
    encoding: options.Encoding = None,
    document_field: options.DocumentField = None,
    summary_field: options.SummaryField = None,
    id_field: options.IdField = None,
) -> None:
    """Train a summarizer, and score it beside Lead and the oracle."""
    from summkit.cli import tables
    from summkit.training.experiment import load_experiment
    from summkit.training.train import set_up

    source = options.source_options(
        encoding, document_field=document_field, summary_field=summary_field, id_field=id_field
    )
    overrides = options.overrides(assignments, source, device=device, precision=precision, start_from=start_from)
    if dry_run:
        tables.print_setup(set_up(load_experiment(experiment, data, overrides, plugins or ())))
        return
    run = api.train(experiment, data=data, output=output, overrides=overrides, plugins=plugins or (), resume=resume)
    tables.print_run(run)
