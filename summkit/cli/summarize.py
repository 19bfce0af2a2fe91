"""summkit summarize"""

from pathlib import Path
from typing import Annotated, Any

import typer

import summkit
from summkit.cli.options import DATA, JOB, MODEL_HELP, SUMMARY, add_flags, flag

FLAGS = {
    "model": flag(str, "MODEL", f"{MODEL_HELP} [default: coverage]", "-m", "--model"),
    "output": flag(
        Path,
        "FILE",
        "Write here. A .csv, .tsv or .xlsx is the input table with a column of summaries.",
        "-o",
        "--output",
    ),
    "format": flag(str, "NAME", "text, jsonl or html. [default: by the name after -o, else text]"),
    "overview": flag(bool, None, "Add the title, key phrases and a line for each section.", "--overview"),
    "together": flag(bool, None, "One digest of all the inputs.", "--together"),
    "with_document": flag(bool, None, "Add the text to each jsonl row.", "--with-document"),
    "with_notes": flag(bool, None, "Also read a presentation's speaker notes and hidden slides.", "--with-notes"),
    "resume": flag(bool, None, "With -o FILE.jsonl, keep the rows that an interrupted run finished.", "--resume"),
    "input_format": flag(str, "FORMAT", "That of standard input, such as md or csv. [default: told by its start]"),
}
_INPUTS = "Documents (text, PDF, scans, HTML, DOCX, mail and more), tables or folders. [default: standard input]"


@add_flags(FLAGS, SUMMARY, JOB, DATA, summary_field=flag(str, None, "It is ignored.", hidden=True))
def summarize(
    inputs: Annotated[list[Path] | None, typer.Argument(metavar="[INPUT]...", help=_INPUTS)] = None, **keywords: Any
) -> None:
    """Summarize documents."""
    summkit.summarize(inputs or [], **keywords)
