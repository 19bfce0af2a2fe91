"""summkit study"""

from pathlib import Path
from typing import Annotated, Any

import typer

import summkit
from summkit.cli import compare, options
from summkit.cli.train import EXPERIMENT

TABLE = {"baseline": options.Baseline, "measures": compare.FLAGS["measures"], "metrics": options.SCORING["metrics"]}


@options.add_flags(EXPERIMENT, TABLE)
def study(
    experiments: Annotated[
        list[str], typer.Argument(metavar="EXPERIMENT...", help="Jsonnet files, or bundled experiments' names.")
    ],
    seeds: Annotated[int, typer.Option(min=1, metavar="N", help="Train each with the seeds 1 to N.")] = 3,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The study's folder.")] = Path("study"),
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only check, and list the runs that are left.")] = False,
    table_format: options.TableFormat = "text",
    as_json: options.Json = False,
    **keywords: Any,
) -> None:
    """Train experiments over several seeds, skipping what has finished, and compare them."""
    from summkit.cli.printing import comparison_printer
    from summkit.runtime import console

    show = comparison_printer(table_format, as_json)
    done: Any = summkit.study(*experiments, seeds=seeds, output=output, dry_run=dry_run, **keywords)
    if dry_run:
        print(console.printable("".join(f"{label}\n" for label in done)), end="")
    else:
        show(done)
