"""summkit list"""

from contextlib import suppress
from typing import Annotated

import typer

from summkit.cli import options
from summkit.runtime.packages import MissingPackageError, naming_missing_packages


def list_components(
    kind: Annotated[str | None, typer.Argument(metavar="[KIND]", help="Such as fusion, or experiments.")] = None,
    plugins: options.Plugin = None,
) -> None:
    """List components with their options, and bundled experiments."""
    from summkit.config.builtins import KINDS
    from summkit.config.experiment_files import bundled_experiments, describe_experiment
    from summkit.runtime import console
    from summkit.runtime.errors import SummkitError, suggest
    from summkit.runtime.plugins import load_plugins

    kinds = [*KINDS, "experiment"]
    wanted = kind and kind.lower().replace("-", "_").replace(" ", "_")
    if wanted and wanted not in kinds:
        wanted = wanted.removesuffix("s")
    if wanted and wanted not in kinds:
        raise SummkitError(f"'{kind}' is not a kind of component. {suggest(wanted, kinds)}")
    load_plugins(plugins or ())
    sections = []
    missing: list[MissingPackageError] = []
    for name in [wanted] if wanted else kinds:
        if name == "experiment":
            lines = [f"  {stem:<26}{describe_experiment(path)}" for stem, path in bundled_experiments().items()]
        else:
            lines = _describe_kind(name, missing)
        sections.append("\n".join([name, *lines]))
    print(console.printable("\n\n".join(sections)))
    if missing:
        console.warn(str(missing[0]))


def _describe_kind(kind: str, missing: list[MissingPackageError]) -> list[str]:
    """A component that can't be imported is only named, and the reason is added to `missing`."""
    from summkit.config.builtins import KINDS
    from summkit.config.describe import describe_component
    from summkit.config.registry import base_class

    names = sorted(KINDS[kind].modules)
    with suppress(ModuleNotFoundError):  # Each component then fails in the same way.
        names = base_class(kind).list_available()
    lines: list[str] = []
    for name in names:
        try:
            with naming_missing_packages(f"The {kind.replace('_', ' ')} '{name}'"):
                lines += describe_component(kind, name)
        except MissingPackageError as error:
            lines.append(f"  {name} (needs more packages)")
            missing.append(error)
    return lines
