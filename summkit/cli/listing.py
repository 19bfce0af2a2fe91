"""summkit list"""

from typing import Annotated

import typer

from summkit.cli import options


def list_components(
    kind: Annotated[str | None, typer.Argument(metavar="[KIND]", help="Such as fusion, or experiments.")] = None,
    plugins: options.Plugin = None,
) -> None:
    """List components with their options, and bundled experiments."""
    from summkit import console
    from summkit.config.builtins import KINDS
    from summkit.config.describe import describe_kind
    from summkit.config.experiment_files import bundled_experiments, describe_experiment
    from summkit.config.plugins import load_plugins
    from summkit.errors import SummkitError, suggest

    kinds = [*KINDS, "experiment"]
    wanted = kind and kind.lower().replace("-", "_").replace(" ", "_")
    if wanted and wanted not in kinds:
        wanted = wanted.removesuffix("s")
    if wanted and wanted not in kinds:
        raise SummkitError(f"'{kind}' is not a kind of component. {suggest(wanted, kinds)}")
    load_plugins(plugins or ())
    sections = []
    for name in [wanted] if wanted else kinds:
        if name == "experiment":
            lines = [f"  {stem:<26}{describe_experiment(path)}" for stem, path in bundled_experiments().items()]
        else:
            lines = list(describe_kind(name))
        sections.append("\n".join([name, *lines]))
    print(console.printable("\n\n".join(sections)))
