"""summkit evaluate"""

from pathlib import Path
from typing import Annotated

import typer

import summkit
from summkit.cli import options
from summkit.runtime.errors import SummkitError


def evaluate(
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help="A run folder, an archive, a checkpoint, chat:NAME or a method.")
    ],
    data: Annotated[str, typer.Argument(metavar="DATA", help="A file, a folder of splits or a benchmark's name.")],
    split: options.Split = None,
    sentences: options.Sentences = None,
    words: options.Words = None,
    ratio: options.Ratio = None,
    focus: options.Focus = None,
    focus_field: options.FocusField = None,
    together: Annotated[bool, typer.Option("--together", hidden=True)] = False,
    sources_field: options.SourcesField = None,
    topic: options.Topic = None,
    by_topic: options.ByTopic = None,
    language: options.Language = None,
    verify: options.Verify = False,
    grounded: options.Grounded = False,
    verifier: options.Verifier = None,
    endpoint: options.Endpoint = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N rows.")] = None,
    predictions: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the summaries as JSON Lines.")] = None,
    as_json: options.Json = False,
    tokenizer: options.Tokenizer = "auto",
    protocol: options.Protocol = "standard",
    metrics: options.Metric = None,
    scores_file: options.ScoresFile = None,
    assignments: options.Set = None,
    plugins: options.Plugin = None,
    workers: options.Workers = None,
    address: options.Address = None,
    device: options.Device = None,
    precision: options.Precision = None,
    encoding: options.Encoding = None,
    document_field: options.DocumentField = None,
    summary_field: options.SummaryField = None,
    id_field: options.IdField = None,
) -> None:
    """Summarize a data set, and score the summaries with ROUGE."""
    from summkit.cli import printing as tables

    if together:
        raise SummkitError("Each row has its own references. For rows with a list of documents, use --sources-field.")
    scores = summkit.evaluate(
        model,
        data,
        split=split,
        limit=limit,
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
        predictions=predictions,
        scores=scores_file,
        tokenizer=tokenizer,
        protocol=protocol,
        metrics=metrics or (),
        plugins=plugins or (),
        overrides=options.overrides(assignments),
        endpoint=endpoint,
        workers=workers,
        address=address,
        device=device,
        precision=precision,
        encoding=encoding,
        document_field=document_field,
        summary_field=summary_field,
        id_field=id_field,
        focus_field=focus_field,
        sources_field=sources_field,
    )
    tables.print_scores(scores, as_json)
