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
    from summkit.api.jobs.output import open_output
    from summkit.config.experiment_files import describe_experiment, find_experiment, to_jsonnet
    from summkit.config.validation import resolve
    from summkit.data.sources import source_config
    from summkit.runtime import console
    from summkit.runtime.errors import SummkitError
    from summkit.training.experiment import Draft, read_unchecked

    source = find_experiment(experiment)
    target = output or Path(f"{source.stem}.jsonnet")
    if target.exists():
        raise SummkitError(f"{target} already exists. Choose another name with -o.")
    written, overrides = read_unchecked(source, None, None, ())
    # The source is copied as it stands, and another is checked in its place: its files may not be here yet.
    resolved = resolve(Draft, written | {"data": source_config("cnndm")}, overrides).config()
    config = to_jsonnet(resolved | {"data": written.get("data")})
    hint = "// `summkit list` describes the components and their options."
    with open_output(target, ()) as file:
        file.write(f"// {describe_experiment(source)}\n{hint}\n{config}\n")
    console.note(f"Wrote {target}. Edit it, then pass it to summkit train.")
