"""summkit score"""

from pathlib import Path
from typing import Annotated, Any

import typer

import summkit
from summkit.cli.options import DATA, SCORING, Json, PredictionField, ScoresFile, add_flags


@add_flags(SCORING, DATA, scores=ScoresFile, prediction_field=PredictionField)
def score(
    predictions: Annotated[
        Path, typer.Argument(metavar="PREDICTIONS", help="A table of summaries, text with one a line, or a run.")
    ],
    references: Annotated[
        str | None,
        typer.Argument(
            metavar="[REFERENCES]", help="A table, text, a folder of splits or a benchmark. [default: a run's own]"
        ),
    ] = None,
    as_json: Json = False,
    **keywords: Any,
) -> None:
    """Score summaries against references with ROUGE."""
    from summkit.cli.printing import print_scores

    print_scores(summkit.score(predictions, references, **keywords), as_json)
