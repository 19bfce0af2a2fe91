"""summkit train"""

from typing import Any

import summkit
from summkit.cli import options


def train(
    experiment: options.Experiment,
    data: options.Data = None,
    output: options.Output = None,
    assignments: options.Set = None,
    plugins: options.Plugin = None,
    start_from: options.From = None,
    teacher: options.Teacher = None,
    endpoint: options.Endpoint = None,
    workers: options.Workers = None,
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
    """Train a summarizer, and score it beside Lead, the default method and the oracle."""
    from summkit.api.jobs.dry_run import rehearse
    from summkit.api.jobs.run import announce_here, check_hardware
    from summkit.cli import printing as tables
    from summkit.data.sources import data_options
    from summkit.training.experiment import load_experiment

    source = data_options(encoding, document_field, summary_field, id_field, focus_field, sources_field)
    overrides = options.overrides(
        assignments, source, device=device, precision=precision, start_from=start_from, language=language
    )
    overrides |= options.given(**{"teacher.model": teacher})
    if dry_run:
        spec = load_experiment(experiment, data, overrides, plugins or ())
        announce_here(spec.build(), check_hardware(spec.build(), workers, address), quick=True)
        if setup := rehearse(spec, endpoint):
            tables.print_setup(setup)
        return
    how: dict[str, Any] = {"output": output, "resume": resume, "workers": workers, "address": address}
    tables.print_run(
        summkit.train(experiment, data=data, overrides=overrides, plugins=plugins or (), endpoint=endpoint, **how)
    )
