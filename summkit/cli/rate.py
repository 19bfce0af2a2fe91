"""summkit rate"""

from pathlib import Path
from typing import Annotated, Any

import typer

import summkit
from summkit.cli.options import ACCESS, DATA, MODEL, Endpoint, PredictionField, Split, add_flags, flag

_SYSTEM = "A file of one system's summaries, or a run. NAME=PATH names it."
FLAGS = {
    "output": flag(Path, "FILE", "The file to add the answers to. [default: ratings.jsonl]", "-o", "--output"),
    "split": Split,
    "limit": flag(int, "N", "Rate a random sample of N documents.", min=1),
    "judge": flag(str, "MODEL", "Ask chat:NAME or a chat checkpoint, and serve no page."),
    "endpoint": Endpoint,
}


@add_flags(FLAGS, ACCESS, MODEL, DATA, {"prediction_field": PredictionField})
def rate(
    a: Annotated[str, typer.Argument(metavar="A", help=_SYSTEM)],
    b: Annotated[str, typer.Argument(metavar="B", help="The other system's.")],
    data: Annotated[
        str, typer.Option("--data", metavar="DOCS", help="The documents: a table, a folder or a benchmark.")
    ],
    **keywords: Any,
) -> None:
    """Have people, or a chat model, say which of two systems' summaries is better."""
    summkit.rate(a, b, data=data, **keywords)
