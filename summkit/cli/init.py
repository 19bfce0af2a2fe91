"""summkit init"""

from pathlib import Path
from typing import Annotated

import typer

from summkit.api import training
from summkit.cli import options


def init(
    experiment: options.Experiment,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="[default: <experiment>.jsonnet]")
    ] = None,
) -> None:
    """Copy an experiment with every setting written out, ready to edit."""
    from summkit.runtime import console

    console.note(f"Wrote {training.init(experiment, output)}. Edit it, then pass it to summkit train.")
