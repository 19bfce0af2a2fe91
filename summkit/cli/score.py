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
    from summkit.cli import tables
    from summkit.cli.output import saving_scores
    from summkit.evaluation import scoring
    from summkit.evaluation.pairing import References, read_predictions

    new_scores = scoring.scorer(tokenizer, protocol, metrics, plugins)
    source = options.source_options(
        encoding, document_field=document_field, summary_field=summary_field, id_field=id_field
    )
    with saving_scores(scores_file, [predictions, references, *Path(references).glob("*")]) as save:
        predicted = read_predictions(predictions, prediction_field, source)
        scores = scoring.score_pairs(predicted, References(references, split, source), new_scores)
        save(scores)
    tables.print_scores(scores.report(), as_json)
