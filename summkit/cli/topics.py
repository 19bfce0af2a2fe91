"""summkit topics"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

import summkit
from summkit.cli.options import DATA, MODEL, Json, Split, add_flags, flag

FLAGS = {
    "split": Split,
    "limit": flag(int, "N", "At most this many reference texts. [default: 20000]", min=1),
    "top": flag(int, "N", "Words to show. The figures are of the top ten. [default: 10]", min=1),
    "documents": flag(list[Path], "FILE", "Show this text's topics. Repeatable.", "--document"),
}


@add_flags(FLAGS, MODEL, DATA)
def topics(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A run folder or an archive that has a topic model.")],
    data: Annotated[
        str | None, typer.Argument(metavar="[DATA]", help="The texts to measure the topics on. [default: the run's]")
    ] = None,
    as_json: Json = False,
    **keywords: Any,
) -> None:
    """Show a model's topics, their shares, typical documents and coherence, and documents' mixtures."""
    from summkit.cli.printing import print_topics

    found = summkit.describe_topics(model, data, **keywords)
    if as_json:
        print(json.dumps(found, indent=2))
    else:
        print_topics(found)
