"""summkit report"""

from pathlib import Path
from typing import Annotated

import typer


def report(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="The folders of runs or searches.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="The page; - prints it.")] = Path(
        "report.html"
    ),
) -> None:
    """Write one HTML page of runs' curves, scores, differences, topics and examples."""
    from summkit.api.jobs.output import open_output
    from summkit.api.report.run_page import render
    from summkit.runtime import console

    folders = [run.expanduser() for run in runs]
    with open_output(output, folders) as file:
        file.writelines(render(folders))
    if output != Path("-"):
        console.note(f"The report is in {output}.")
