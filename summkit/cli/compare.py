"""summkit compare"""

from typing import Annotated

import typer

import summkit
from summkit.cli import options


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
    from summkit.cli import printing as tables

    show = tables.comparison_printer(table_format, as_json)
    comparison = summkit.compare(
        *inputs,
        references=references,
        split=split,
        baseline=baseline,
        measures=measures or (),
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
    show(comparison)
