"""The batch job: summarizing files, tables and folders into one output."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

from summkit.api.jobs.output import is_plain_file, reserve_output
from summkit.api.jobs.predicting import ModelSource, SummaryJob
from summkit.api.jobs.resuming import journaled_rows, open_journal
from summkit.api.keywords import DataOptions, JobOptions, split_keywords
from summkit.api.report.summary_table import SummaryTable
from summkit.api.report.summary_text import as_text
from summkit.documents.inputs import Inputs
from summkit.documents.tables.writing import WRITTEN_SUFFIXES
from summkit.metrics.scoring.pairing import is_running_text
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import json_line
from summkit.runtime.packages import naming_missing_packages
from summkit.summarizer import Options, Summarizer
from summkit.summarizer.batches import summary_row


@naming_missing_packages()
def summarize(
    inputs: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    model: ModelSource | None = None,
    output: str | PathLike[str] = "-",
    format: str | None = None,
    together: bool = False,
    resume: bool = False,
    with_document: bool = False,
    with_notes: bool = False,
    input_format: str | None = None,
    **keywords: Any,
) -> None:
    """Summarize files into one output, as `summkit summarize` does. For a text in memory, see `Summarizer`.

    What can't be read is reported and left out, and an error says so once the rest is written.

    Args:
        inputs: The paths of documents, tables or folders. "-" is standard input.
        model: A summarizer, or anything that `load` takes.
        output: The file to write. "-" is standard output. A .csv, .tsv or .xlsx file gets the rows and columns of one
            input table, and a column of summaries.
        format: "text", "jsonl" or "html". By default, the output's suffix tells.
        together: Make one digest of all the inputs.
        resume: Keep the jsonl rows that an earlier job with the same settings finished.
        with_document: Add the text to each jsonl row.
        with_notes: Also read a presentation's speaker notes and hidden slides.
        input_format: The format of standard input, such as "pdf".
        **keywords: `plugins`, and the fields of `Options`, `JobOptions` and `DataOptions`.

    Examples:
        >>> _ = Path("log.txt").write_text("The pump failed. It was old.")
        >>> summkit.summarize("log.txt", model="lead", sentences=1)
        The pump failed.
    """
    options, how, reading = split_keywords(summarize, keywords, Options, JobOptions, DataOptions)
    path = Path(output).expanduser()
    format = _output_format(format, path)
    if with_document and format != "jsonl":
        needed = option("format", "jsonl")
        raise SummkitError(f"{option('with_document', True)} adds the text to jsonl rows, so it needs {needed}.")
    if (is_table := format in WRITTEN_SUFFIXES) and (together or options.overview):
        asked = option("together" if together else "overview", True)
        raise SummkitError(f"A {format} output has a summary for each row. For {asked}, write .txt, .jsonl or .html.")
    # A pipe takes each row as it comes, and nothing tells whether a loaded summarizer has changed since the last job.
    resumable = format == "jsonl" and is_plain_file(path) and not isinstance(model, Summarizer)
    if resume and not resumable:
        needed = "the model's name" if isinstance(model, Summarizer) else option("output", "FILE.jsonl")
        raise SummkitError(f"{option('resume', True)} continues a file of rows, so it needs {needed}.")
    source = reading.for_reader(summary_field=None, focus_field=how.focus_field, sources_field=how.sources_field)
    source |= {"input_format": input_format, "with_notes": with_notes, "output": None if path == Path("-") else path}
    documents = Inputs(_paths(inputs), go_on=True, **source)
    job = SummaryJob(model, options, how, together)
    documents.prefer(job.summarizer.columns)

    journaling = open_journal(path) if resumable else nullcontext()
    with job.lock, reserve_output(path, [*documents.paths, *job.files], is_table) as target, journaling as journal:
        rows: Iterable[Any] = [documents.together()] if together else documents
        pieces: Iterable[str] = ()
        if is_table:
            table = SummaryTable(documents, format)
            target.file.buffer.write(table.filled(job.by_document(table.rows()), options))
        elif journal:
            pieces = map(json_line, journaled_rows(job, rows, journal, path, with_document, resume))
        elif format == "jsonl":
            pieces = (json_line(summary_row(*pair, with_document)) for pair in job.run(job.requests(rows)))
        elif format == "html":
            from summkit.api.report.summary_page import render

            pieces = render(job.summarizer, job.name, job.by_document(rows))
        else:
            pieces = as_text(job.by_document(rows), documents.several and not together, bool(options.by_topic))
        target.file.writelines(pieces)
        target.save(documents.problem(), is_digest=together, resumed=resume)
    if problem := documents.problem():
        raise SummkitError(problem)


def _output_format(given: str | None, output: Path) -> str:
    suffix = output.suffix.lower()
    if given and given.lower() not in ("text", "jsonl", "html"):
        advice = "For a table, end the output's name in .csv, .tsv or .xlsx, and give no format."
        raise SummkitError(f"'{given}' is not a format of summaries: choose text, jsonl or html. {advice}")
    if not given and suffix in WRITTEN_SUFFIXES:
        return suffix
    if not given and suffix in (".json", ".parquet", ".xls", ".ods", ".pdf", ".docx"):
        advice = f"End the name in .txt, .jsonl, .html, .csv, .tsv or .xlsx, or add {option('format')}."
        raise SummkitError(f"summkit writes no {suffix} files. {advice}")
    return given.lower() if given else {".jsonl": "jsonl", ".html": "html", ".htm": "html"}.get(suffix, "text")


def _paths(inputs: Any) -> list[Path]:
    listed = [inputs] if isinstance(inputs, str) or not isinstance(inputs, Iterable) else list(inputs)
    for each in listed:
        if not isinstance(each, str | PathLike) or is_running_text(each):
            raise SummkitError(f"{each!r:.60} names no file. For a text, call summkit.load().summarize(text).")
    return [Path(each).expanduser() for each in listed]
