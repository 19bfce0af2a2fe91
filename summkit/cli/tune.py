"""summkit tune"""

from typing import Annotated, Any

import typer

import summkit
from summkit.cli import options


def tune(
    experiment: options.Experiment,
    data: options.Data = None,
    output: options.Output = None,
    trials: Annotated[int | None, typer.Option(min=1, metavar="N", help="How many settings to try.")] = None,
    assignments: options.Set = None,
    plugins: options.Plugin = None,
    start_from: options.From = None,
    workers: Annotated[int, typer.Option(min=1, metavar="N", help="Workers for each trial.")] = 1,
    address: options.Address = None,
    resume: options.Resume = False,
    dry_run: options.DryRun = False,
    device: options.Device = None,
    precision: options.Precision = None,
    encoding: options.Encoding = None,
    document_field: options.DocumentField = None,
    summary_field: options.SummaryField = None,
    id_field: options.IdField = None,
    focus_field: options.FocusField = None,
    sources_field: options.SourcesField = None,
    language: options.Language = None,
) -> None:
    """Search an experiment's hyperparameters, and keep the best model."""
    from summkit.api.jobs.dry_run import rehearse
    from summkit.api.jobs.search import Tuning
    from summkit.cli import printing as tables
    from summkit.data.sources import data_options
    from summkit.runtime import console
    from summkit.training.experiment import read_unchecked

    source = data_options(encoding, document_field, summary_field, id_field, focus_field, sources_field)
    flags = {"device": device, "precision": precision, "start_from": start_from, "search.trials": trials}
    overrides = options.overrides(assignments, source, language=language, **flags)
    if dry_run:
        tuning = Tuning(*read_unchecked(experiment, data, overrides, plugins or ()))
        if setup := rehearse(tuning.spec):
            tables.print_setup(setup)
        print(console.printable("\n".join(tuning.preview())))
        return
    how: dict[str, Any] = {"output": output, "resume": resume, "workers": workers, "address": address}
    tables.print_search(summkit.tune(experiment, data=data, overrides=overrides, plugins=plugins or (), **how))
