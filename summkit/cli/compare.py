"""summkit compare"""

from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from summkit.cli import options
from summkit.errors import SummkitError


def compare(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="PREDICTIONS_OR_SCORES...",
            help="Files of predictions or scores, runs or studies. NAME=PATH names one; a shared name makes seeds.",
        ),
    ],
    references: Annotated[str | None, typer.Option(metavar="DATA", help="What to score predictions against.")] = None,
    split: options.Split = None,
    baseline: options.Baseline = None,
    measures: options.Measure = None,
    table_format: options.TableFormat = "text",
    as_json: options.Json = False,
    tokenizer: options.Tokenizer = "auto",
    protocol: options.Protocol = "standard",
    metrics: options.Metric = None,
    plugins: options.Plugin = None,
    encoding: options.Encoding = None,
    document_field: options.DocumentField = None,
    prediction_field: options.PredictionField = None,
    summary_field: options.SummaryField = None,
    id_field: options.IdField = None,
) -> None:
    """Test whether systems differ, with a paired bootstrap."""
    from summkit.cli import comparing
    from summkit.evaluation import comparison, scoring
    from summkit.evaluation.pairing import References, read_predictions
    from summkit.evaluation.score_file import ScoreFile
    from summkit.evaluation.systems import find_systems

    show = comparing.printer(table_format, as_json)
    new_scores = scoring.scorer(tokenizer, protocol, metrics, plugins)
    source = options.source_options(
        encoding, document_field=document_field, summary_field=summary_field, id_field=id_field
    )
    wanted = cache(lambda: References(references or "", split, source))

    def score(path: Path) -> ScoreFile:
        if references is None:
            raise SummkitError(f"{path} is not a file of scores. If it holds predictions, add --references DATA.")
        expected = wanted()
        try:
            return scoring.score_pairs(read_predictions(path, prediction_field, source), expected, new_scores).file()
        except SummkitError as error:
            raise error if str(path) in str(error) else SummkitError(f"{path}: {error}") from None

    show(comparison.compare(find_systems(inputs, score), baseline, measures or ()))
