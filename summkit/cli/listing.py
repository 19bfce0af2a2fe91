"""summkit list"""

from typing import Annotated

import typer

from summkit.api import training
from summkit.cli import options


def list_components(
    kind: Annotated[str | None, typer.Argument(metavar="[KIND]", help="Such as fusion, or experiments.")] = None,
    plugins: options.Plugin = None,
) -> None:
    """List components with their options, and bundled experiments."""
    from summkit.runtime import console

    lines, missing = [], []
    for title, described in training.components(kind, plugins=plugins or ()).items():
        lines += ["", title]
        for name, each in described.items():
            if each.missing:
                lines.append(f"  {name} (needs more packages)")
                missing.append(each.missing)
            elif title == "experiment":
                lines.append(f"  {name:<26}{each.summary}")
            else:
                lines.append(f"  {name}: {each.summary}".rstrip(": "))
                lines += [f"      {key}: {text}" for key, text in each.options.items()]
    print(console.printable("\n".join(lines[1:])))
    if missing:
        console.warn(missing[0])
