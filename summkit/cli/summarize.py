"""summkit summarize"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from summkit.cli import options


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"


def summarize(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[INPUT]...", help="Text files, or tables of documents. [default: standard input]"),
    ] = None,
    model: Annotated[
        str | None, typer.Option("-m", "--model", metavar="MODEL", help="A run folder, an archive or a method.")
    ] = None,
    sentences: options.Sentences = None,
    words: options.Words = None,
    ratio: options.Ratio = None,
    format: Annotated[
        Format | None, typer.Option(case_sensitive=False, help="[default: jsonl for -o FILE.jsonl, else text]")
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write here.")] = None,
    with_document: Annotated[bool, typer.Option("--with-document", help="Add the text to each jsonl row.")] = False,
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
    from summkit import console
    from summkit.cli.output import json_line, open_output
    from summkit.cli.predicting import Predictor
    from summkit.data.inputs import Inputs
    from summkit.summarizer import Length
    from summkit.text.document import as_string

    length = Length(sentences, words, ratio)
    documents = Inputs(
        inputs or [], **options.source_options(encoding, document_field=document_field, id_field=id_field)
    )
    predict = Predictor(model, options.overrides(assignments), plugins, device, precision, workers, address)
    predict.summarizer.require_no_references()
    as_rows = format == Format.JSONL or (format is None and output is not None and output.suffix.lower() == ".jsonl")

    with open_output(output, documents.paths) as file:
        for number, (example, summary) in enumerate(predict(documents, length)):
            if as_rows:
                document = {"document": as_string(example.document)} if with_document else {}
                file.write(json_line(summary.to_row(example.id) | document))
                continue
            heading = f"{chr(10) if number else ''}== {example.id} ==\n" if documents.several else ""
            file.write(console.printable(f"{heading}{summary.text}\n"))
            for warning in summary.warnings:
                console.warn(f"{example.id}: {warning}" if documents.several else warning)
