"""summkit study"""

from pathlib import Path
from typing import Annotated, Any

import typer

import summkit
from summkit.cli import options


def study(
    experiments: Annotated[
        list[str], typer.Argument(metavar="EXPERIMENT...", help="Jsonnet files, or bundled experiments' names.")
    ],
    seeds: Annotated[int, typer.Option(min=1, metavar="N", help="Train each with the seeds 1 to N.")] = 3,
    data: options.Data = None,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The study's folder.")] = Path("study"),
    assignments: options.Set = None,
    plugins: options.Plugin = None,
    workers: options.Workers = None,
    address: options.Address = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only check, and list the runs that are left.")] = False,
    baseline: options.Baseline = None,
    table_format: options.TableFormat = "text",
    as_json: options.Json = False,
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
    """Train experiments over several seeds, skipping what has finished, and compare them."""
    from summkit.api.jobs.study import Study
    from summkit.cli import printing as tables
    from summkit.data.sources import data_options
    from summkit.runtime import console

    show = tables.comparison_printer(table_format, as_json)
    source = data_options(encoding, document_field, summary_field, id_field, focus_field, sources_field)
    overrides = options.overrides(assignments, source, device=device, precision=precision, language=language)
    if dry_run:
        planned = Study(experiments, seeds, output.expanduser(), data, overrides, plugins or (), baseline)
        print(console.printable("".join(f"{run.label}\n" for run in planned.unfinished())), end="")
        return
    how: dict[str, Any] = {"output": output, "workers": workers, "address": address, "baseline": baseline}
    show(summkit.study(*experiments, seeds=seeds, data=data, overrides=overrides, plugins=plugins or (), **how))
