"""summkit evaluate"""

from pathlib import Path
from typing import Annotated, Any

import typer

import summkit
from summkit.cli.options import DATA, JOB, MODEL_HELP, SCORING, SUMMARY, Json, ScoresFile, add_flags, flag
from summkit.runtime.errors import SummkitError

FLAGS = {
    "limit": flag(int, "N", "Only the first N rows.", min=1),
    "predictions": flag(Path, "FILE", "Save the summaries as JSON Lines."),
    "scores": ScoresFile,
}


@add_flags(SUMMARY, FLAGS, SCORING, JOB, DATA)
def evaluate(
    model: Annotated[str, typer.Argument(metavar="MODEL", help=MODEL_HELP)],
    data: Annotated[str, typer.Argument(metavar="DATA", help="A file, a folder of splits or a benchmark's name.")],
    together: Annotated[bool, typer.Option("--together", hidden=True)] = False,
    as_json: Json = False,
    **keywords: Any,
) -> None:
    """Summarize a data set, and score the summaries with ROUGE."""
    from summkit.cli.printing import print_scores

    if together:
        raise SummkitError("Each row has its own references. For rows with a list of documents, use --sources-field.")
    print_scores(summkit.evaluate(model, data, **keywords), as_json)
