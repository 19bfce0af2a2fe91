"""summkit topics"""

import json
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

import summkit
from summkit.cli import options
from summkit.runtime.errors import SummkitError, suggest


def topics(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A run folder or an archive that has a topic model.")],
    data: Annotated[
        str | None, typer.Argument(metavar="[DATA]", help="Reference texts for coherence. [default: the run's own]")
    ] = None,
    split: options.Split = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="At most this many reference texts.")] = 20_000,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Words to show. The figures are of the top ten.")] = 10,
    documents: Annotated[
        list[Path] | None, typer.Option("--document", metavar="FILE", help="Show this text's topics. Repeatable.")
    ] = None,
    as_json: options.Json = False,
    assignments: options.Set = None,
    plugins: options.Plugin = None,
    device: options.Device = None,
    precision: options.Precision = None,
    encoding: options.Encoding = None,
    document_field: options.DocumentField = None,
    summary_field: options.SummaryField = None,
    id_field: options.IdField = None,
) -> None:
    """Show a model's topics, their coherence and diversity, and documents' mixtures."""
    from summkit.cli import printing as tables
    from summkit.data.readers.base import SPLITS, split_name
    from summkit.data.sources import document_texts, reader_options
    from summkit.documents.inputs import Inputs
    from summkit.topics.description import TopicReport
    from summkit.training.run_folder import Run

    source = reader_options(encoding, document_field=document_field, id_field=id_field)
    mixed = Inputs(documents, **source) if documents else None
    hardware = options.given(device=device, precision=precision)
    report = TopicReport(
        summkit.load(model, overrides=options.overrides(assignments), plugins=plugins or (), **hardware), model
    )
    name, texts = None, None
    if data:
        name, texts = document_texts(data, split, source, summary_field)
    elif corpus := Run(Path(model).expanduser()).corpus():
        if (split := split_name(split or "test")) not in SPLITS:
            raise SummkitError(f"There is no split '{split}'. {suggest(split, SPLITS)}")
        split = corpus.held_out_split(split)
        name, texts = f"the run's {split} split", (document.text for document in corpus.documents(split))
    result = {"topics": report.top_words(top), **report.quality(texts and islice(texts, limit), name)}
    if mixed:
        result["mixtures"] = list(report.shares(mixed))
    if as_json:
        print(json.dumps(result, indent=2))
    else:
        tables.print_topics(result)
