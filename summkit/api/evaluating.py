"""Scoring a model on rows that have references."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import chain, islice
from numbers import Integral
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from summkit.api.jobs.output import open_if_named
from summkit.api.jobs.predicting import ModelSource, SummaryJob
from summkit.api.keywords import DataOptions, JobOptions, ScoringOptions, split_keywords
from summkit.api.results import Evaluation
from summkit.data.sources import Data, open_split
from summkit.documents.example import Example
from summkit.metrics.scoring.scores import Scores
from summkit.metrics.support import THRESHOLD
from summkit.metrics.tokenizers import SAMPLED_ROWS
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import json_line
from summkit.runtime.packages import naming_missing_packages
from summkit.runtime.plugins import load_plugins
from summkit.summarizer import Options, Summarizer, Summary
from summkit.summarizer.summary import REPLACEMENTS


@naming_missing_packages()
def evaluate(
    model: ModelSource,
    data: Data,
    *,
    split: str | None = None,
    limit: int | None = None,
    predictions: str | PathLike[str] | None = None,
    scores: str | PathLike[str] | None = None,
    plugins: Sequence[str | Path] = (),
    **keywords: Any,
) -> Evaluation:
    """Summarize the data as `summkit evaluate` does, and return the scores of the summaries.

    Args:
        model: A summarizer, or anything that `load` takes.
        data: Documents with reference summaries, as for `train`.
        split: The split to score. The default is the test split, or all of a single table.
        limit: Score only this many rows.
        predictions: A file to save the summaries in, as JSON Lines.
        scores: A file to save each document's scores in, for `compare`.
        plugins: Modules or `.py` files to import first.
        **keywords: The fields of `Options`, `JobOptions`, `ScoringOptions` and `DataOptions`.

    Example:
        >>> summkit.evaluate("lead", [{"document": "It rained. We left.", "summary": "It rained."}], sentences=1).rouge1
        100.0
    """
    if not isinstance(model, str | PathLike | Summarizer):
        raise SummkitError(f"evaluate takes the model first, and then the data. A {type(model).__name__} is no model.")
    if limit is not None and not (isinstance(limit, Integral) and limit >= 1):
        raise SummkitError(f"The limit must be a whole number from 1 up, not {limit!r}.")
    if predictions and scores and Path(predictions).expanduser().resolve() == Path(scores).expanduser().resolve():
        raise SummkitError(f"{option('predictions')} and {option('scores')} need a file each.")
    load_plugins(plugins)  # One may bring the language.
    groups = Options, JobOptions, ScoringOptions, DataOptions
    options, how, scoring, reading = split_keywords(evaluate, keywords, *groups)
    collected = scoring.new_scores(has_documents=True, language=options.language, device=how.device)
    job = SummaryJob(model, options, how, scored=True)
    columns = {name: column for name in ("focus_field", "sources_field") if (column := getattr(how, name))}
    split, examples, inputs = open_split(data, split, reading.for_reader(**columns))

    inputs += job.files
    with job.lock, open_if_named(predictions, inputs) as rows_file, open_if_named(scores, inputs) as scores_file:
        for example, summary in _score_rows(job, examples, limit, collected):
            if rows_file:
                rows_file.write(json_line(summary.to_row(example.id)))
        if scores_file:
            scores_file.write(collected.file().dumps())
    name = fspath(data) if isinstance(data, str | PathLike) else None
    asked = options.given | vars(options.length) | columns
    report = collected.report(model=job.name, data=name, split=split, limit=limit, **asked)
    return Evaluation.of(report | ({"usage": asdict(job.tokens.usage)} if job.tokens.usage else {}), collected.file())


def _score_rows(
    job: SummaryJob, examples: Iterable[Example], limit: int | None, scores: Scores
) -> Iterator[tuple[Example, Summary]]:
    """Yield each row with its summary, once that is added to `scores`. Warnings come at the end, counted."""
    warned, first_warning, verdicts = 0, "", Counter[str]()
    examples = islice(examples, limit)
    first = list(islice(examples, SAMPLED_ROWS))
    scores.see(example.references for example in first)
    with console.progress("Evaluating", limit) as advance:
        for example, summaries in job.by_document(chain(first, examples)):
            summary = summaries[0] if len(summaries) == 1 else _joined(summaries)
            scores.add(summary.text, example.references, example.text)
            if summary.warnings:
                warned, first_warning = warned + 1, first_warning or f"{example.id}: {summary.warnings[0]}"
            for sentence in summary.sentences:
                verdicts[sentence.replacement or ("yes" if (sentence.support or 0) >= THRESHOLD else "no")] += 1
            yield example, summary
            advance()
    if warned:
        console.warn(f"Summaries with a warning: {warned:,}. The first is {first_warning}")
    if job.options.verifies:
        names = {"yes": "supported as written", "no": "not supported", **REPLACEMENTS}
        listed = ", ".join(f"{verdicts[verdict]:,} {name}" for verdict, name in names.items() if verdicts[verdict])
        console.note(f"Sentences: {listed or 'none'}.")
    scores.warn()


def _joined(summaries: Sequence[Summary]) -> Summary:
    """Join a document's summaries by topic into one to score, with nothing said twice."""
    sentences = {each.text: each for summary in summaries for each in summary.sentences}
    warnings = dict.fromkeys(chain.from_iterable(summary.warnings for summary in summaries))
    return Summary(list(sentences.values()), list(warnings), focus=summaries[0].focus, language=summaries[0].language)
