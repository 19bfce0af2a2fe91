"""summkit score"""

from pathlib import Path
from typing import Annotated

import typer

from summkit.cli import options


def score(
    predictions: Annotated[
        Path, typer.Argument(metavar="PREDICTIONS", help="A table of summaries, or text with one a line.")
    ],
    references: Annotated[
        str, typer.Argument(metavar="REFERENCES", help="The same, a folder of splits or a benchmark's name.")
    ],
    split: options.Split = None,
    as_json: options.Json = False,
    tokenizer: options.Tokenizer = "english",
    encoding: options.Encoding = None,
    document_field: Annotated[str | None, typer.Option(hidden=True)] = None,
    prediction_field: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of predictions.")] = None,
    summary_field: options.SummaryField = None,
    id_field: options.IdField = None,
) -> None:
    """Score summaries against references with ROUGE."""
    from summkit.cli import tables
    from summkit.evaluation.pairing import pair, read_predictions, read_references
    from summkit.evaluation.scores import Scores

    scores = Scores(tables.checked_tokenizer(tokenizer))
    source = options.source_options(
        encoding, document_field=document_field, summary_field=summary_field, id_field=id_field
    )
    predicted = read_predictions(predictions, prediction_field, source)
    for prediction, texts in pair(predicted, read_references(references, split, source)):
        scores.add(prediction, texts)
    scores.warn()
    tables.print_scores(scores.report(), as_json)
