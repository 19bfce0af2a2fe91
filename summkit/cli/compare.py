"""summkit compare"""

from pathlib import Path
from typing import Annotated, Any

import typer

import summkit
from summkit.cli.options import DATA, SCORING, Baseline, Json, PredictionField, TableFormat, add_flags, flag

FLAGS = {
    "references": flag(str, "DATA", "What to score predictions against."),
    "ratings": flag(Path, "FILE", "Instead, give the win rates in this file from `summkit rate`."),
    "baseline": Baseline,
    "measures": flag(list[str], "NAME", "Show only this figure, such as rouge2. Repeatable.", "--measure"),
}
_INPUTS = "Files of predictions or scores, runs or studies. NAME=PATH names one; a shared name makes seeds."


@add_flags(FLAGS, SCORING, DATA, prediction_field=PredictionField)
def compare(
    inputs: Annotated[list[str] | None, typer.Argument(metavar="PREDICTIONS_OR_SCORES...", help=_INPUTS)] = None,
    table_format: TableFormat = "text",
    as_json: Json = False,
    **keywords: Any,
) -> None:
    """Test whether systems differ, with a paired bootstrap or by their ratings."""
    from summkit.cli.printing import comparison_printer

    show = comparison_printer(table_format, as_json)
    show(summkit.compare(*inputs or (), **keywords))
