"""summkit report"""

from pathlib import Path
from typing import Annotated

import typer

import summkit


def report(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="The folders of runs, searches or studies.")],
    output: Annotated[
        str, typer.Option("-o", "--output", metavar="FILE", help="The page; - prints it.")
    ] = "report.html",
) -> None:
    """Write one HTML page of runs' curves, scores, differences, topics and examples."""
    from summkit.runtime import console

    summkit.report(*runs, output=output)
    if output != "-":
        console.note(f"The report is in {output}.")
