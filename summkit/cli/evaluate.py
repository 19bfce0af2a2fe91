"""summkit evaluate"""

from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from summkit.cli import options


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
    from summkit.cli import tables
    from summkit.cli.output import open_output, saving_scores
    from summkit.config.plugins import load_plugins
    from summkit.data.sources import choose_split, open_source
    from summkit.errors import SummkitError
    from summkit.evaluation.scoring import scorer
    from summkit.files import json_line
    from summkit.summarizer import Length
    from summkit.summarizer.checking import Checking
    from summkit.workflows.asking import Asking
    from summkit.workflows.evaluating import evaluated
    from summkit.workflows.predicting import Predictor

    if together:
        raise SummkitError("Each row has its own references. For rows with a list of documents, use --sources-field.")
    load_plugins(plugins or ())  # One may bring the language.
    asking = Asking(focus, focus_field, topic, by_topic, language, sources_field=sources_field)
    length = asking.length(Length(sentences, words, ratio))
    scores = scorer(tokenizer, protocol, metrics, plugins, device, asking.request.language)(True)
    checking, overrides = Checking(verify, grounded, verifier), options.overrides(assignments)
    predict = Predictor(model, overrides, plugins, device, precision, workers, address, endpoint, checking)
    asking.check(predict.summarizer)
    source = options.data_options(encoding, document_field, summary_field, id_field, focus_field, sources_field)
    reader = open_source(data, source)
    split = choose_split(reader, split)

    if predictions and scores_file and predictions.resolve() == scores_file.resolve():
        raise SummkitError("--predictions and --scores need a file each.")
    inputs: list[str | Path] = [data, *reader.files()]
    saving = open_output(predictions, inputs) if predictions else nullcontext()
    with saving as file, saving_scores(scores_file, inputs) as save:
        for example, summary in evaluated(predict, reader.read(split), length, scores, limit, asking):
            if file:
                file.write(json_line(summary.to_row(example.id)))
        save(scores)
    settings = asdict(length) | asking.settings | checking.settings
    report = scores.report(model=model, data=data, split=split, limit=limit, **settings)
    tables.print_scores(report | ({"usage": asdict(predict.tab.usage)} if predict.tab.usage else {}), as_json)
