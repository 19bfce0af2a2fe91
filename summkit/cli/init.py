"""summkit init"""

from pathlib import Path
from typing import Annotated

import typer

from summkit.cli import options


def init(
    experiment: options.Experiment,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="[default: <experiment>.jsonnet]")
    ] = None,
) -> None:
    """Copy an experiment with every setting written out, ready to edit."""
    from summkit import console
    from summkit.config.experiment_files import describe_experiment, find_experiment, to_jsonnet
    from summkit.errors import SummkitError
    from summkit.training.experiment import load_experiment

    source = find_experiment(experiment)
    target = output or Path(f"{source.stem}.jsonnet")
    if target.exists():
        raise SummkitError(f"{target} already exists. Choose another name with -o.")
    config = to_jsonnet(load_experiment(source).config())
    target.parent.mkdir(parents=True, exist_ok=True)
    hint = "// `summkit list` describes the components and their options."
    target.write_text(f"// {describe_experiment(source)}\n{hint}\n{config}\n", encoding="utf-8")
    console.note(f"Wrote {target}. Edit it, then pass it to summkit train.")
