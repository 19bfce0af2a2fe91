"""summkit summarize"""

from collections.abc import Iterable
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from summkit.cli import options
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import json_line


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    HTML = "html"


_BY_SUFFIX = {".jsonl": Format.JSONL, ".html": Format.HTML, ".htm": Format.HTML}
_NOT_WRITTEN = (".json", ".csv", ".tsv", ".parquet", ".xlsx", ".pdf", ".docx")


def summarize(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[INPUT]...",
            help="Documents (text, PDF, HTML, DOCX, EPUB and more), tables or folders. [default: standard input]",
        ),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            "-m",
            "--model",
            metavar="MODEL",
            help="A run folder, an archive, a checkpoint, chat:NAME or a method. [default: coverage]",
        ),
    ] = None,
    sentences: options.Sentences = None,
    words: options.Words = None,
    ratio: options.Ratio = None,
    focus: options.Focus = None,
    focus_field: options.FocusField = None,
    together: Annotated[bool, typer.Option("--together", help="One digest of all the inputs.")] = False,
    sources_field: options.SourcesField = None,
    topic: options.Topic = None,
    by_topic: options.ByTopic = None,
    language: options.Language = None,
    verify: options.Verify = False,
    grounded: options.Grounded = False,
    verifier: options.Verifier = None,
    endpoint: options.Endpoint = None,
    format: Annotated[
        Format | None, typer.Option(case_sensitive=False, help="[default: by the name after -o, else text]")
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write here.")] = None,
    with_document: Annotated[bool, typer.Option("--with-document", help="Add the text to each jsonl row.")] = False,
    with_notes: Annotated[
        bool, typer.Option("--with-notes", help="Also read a presentation's speaker notes and hidden slides.")
    ] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="With -o FILE.jsonl, keep the rows that an interrupted run finished.")
    ] = False,
    input_format: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="That of standard input, such as pdf or csv. [default: txt]")
    ] = None,
    assignments: options.Set = None,
    plugins: options.Plugin = None,
    workers: options.Workers = None,
    address: options.Address = None,
    device: options.Device = None,
    precision: options.Precision = None,
    encoding: options.Encoding = None,
    document_field: options.DocumentField = None,
    summary_field: Annotated[str | None, typer.Option(hidden=True)] = None,
    id_field: options.IdField = None,
) -> None:
    """Summarize documents."""
    from summkit.api.jobs import output as writing
    from summkit.api.jobs.asking import Asking
    from summkit.api.jobs.predicting import Predictor
    from summkit.api.jobs.resuming import journal_of
    from summkit.api.report.summary_text import as_text
    from summkit.data.sources import reader_options
    from summkit.documents.inputs import Inputs
    from summkit.runtime.plugins import load_plugins
    from summkit.summarizer import Options
    from summkit.summarizer.batches import summary_row

    load_plugins(plugins or ())  # One may bring the language.
    chosen = Options(
        sentences=sentences,
        words=words,
        ratio=ratio,
        focus=focus,
        topic=topic,
        by_topic=by_topic,
        language=language,
        verify=verify,
        grounded=grounded,
        verifier=verifier,
    )
    asking = Asking(chosen, focus_field, sources_field, together)
    suffix = output.suffix.lower() if output else ""
    format = format or _BY_SUFFIX.get(suffix)
    if not format and suffix in _NOT_WRITTEN:
        raise SummkitError(f"summkit writes no {suffix} files. End the name in .txt, .jsonl or .html, or add --format.")
    if with_document and format != Format.JSONL:
        raise SummkitError("--with-document adds the text to jsonl rows, so it needs --format jsonl.")
    # A pipe or a device takes each row as it comes.
    kept = output if format == Format.JSONL and output and writing.is_plain_file(output) else None
    if resume and not kept:
        raise SummkitError("--resume continues a file of rows, so it needs -o FILE.jsonl.")
    source = reader_options(
        encoding, document_field=document_field, id_field=id_field, focus_field=focus_field, sources_field=sources_field
    )
    documents = Inputs(
        inputs or [], go_on=True, input_format=input_format, with_notes=with_notes, output=output, **source
    )
    predict = Predictor(model, options.overrides(assignments), device, precision, workers, address, endpoint, chosen)
    asking.check(predict.summarizer)
    reserved = writing.reserve_output(output, [*documents.paths, *predict.files])
    with reserved as target, journal_of(kept) if kept else nullcontext() as journal:
        asked = asking.asked(predict.summarizer, [documents.together()] if together else documents)
        if journal:
            journal.finish(predict, asked, with_document, resume)
            pieces: Iterable[str] = map(json_line, journal.rows())
        elif format == Format.JSONL:
            pieces = (json_line(summary_row(*pair, with_document)) for pair in predict(asked))
        elif format == Format.HTML:
            from summkit.api.report.summary_page import render

            pieces = render(predict.summarizer, predict.name, asking.gathered(predict(asked)))
        else:
            answers = asking.gathered(predict(asked))
            pieces = as_text(answers, documents.several and not together, bool(by_topic))
        target.file.writelines(pieces)
        target.save(documents.problem(), is_digest=together, resumed=resume)
    if problem := documents.problem():
        raise SummkitError(problem)
