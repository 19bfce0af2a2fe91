"""summkit score"""

from pathlib import Path
from typing import Annotated

import typer

import summkit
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
    tokenizer: options.Tokenizer = "auto",
    protocol: options.Protocol = "standard",
    metrics: options.Metric = None,
    scores_file: options.ScoresFile = None,
    plugins: options.Plugin = None,
    encoding: options.Encoding = None,
    document_field: options.DocumentField = None,
    prediction_field: options.PredictionField = None,
    summary_field: options.SummaryField = None,
    id_field: options.IdField = None,
) -> None:
    """Score summaries against references with ROUGE."""
    from summkit.cli import printing as tables

    scores = summkit.score(
        predictions,
        references,
        split=split,
        scores=scores_file,
        tokenizer=tokenizer,
        protocol=protocol,
        metrics=metrics or (),
        plugins=plugins or (),
        encoding=encoding,
        document_field=document_field,
        prediction_field=prediction_field,
        summary_field=summary_field,
        id_field=id_field,
    )
    tables.print_scores(scores, as_json)
