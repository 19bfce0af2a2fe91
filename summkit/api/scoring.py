"""Scoring a model, scoring summaries that are already written, and comparing systems."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from itertools import chain, islice
from numbers import Integral
from os import PathLike, fspath
from pathlib import Path
from typing import Any, overload

from summkit.api.jobs.output import open_if_named
from summkit.api.jobs.predicting import ModelSource, SummaryJob
from summkit.api.keywords import DataOptions, JobOptions, ScoringOptions, split_keywords
from summkit.api.ratings.results import Preferences, compare_ratings
from summkit.api.results import Comparison, Evaluation
from summkit.data.sources import Data, files_of, has_splits, open_split
from summkit.documents.example import Example
from summkit.metrics.scoring import comparison
from summkit.metrics.scoring.pairing import References, read_predictions
from summkit.metrics.scoring.score_file import ScoreFile
from summkit.metrics.scoring.scores import Scores
from summkit.metrics.scoring.study_folder import study_at
from summkit.metrics.scoring.systems import ScoredRun, gather_systems, stored_at
from summkit.metrics.support import THRESHOLD
from summkit.metrics.tokenizers import SAMPLED_ROWS
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import json_line
from summkit.runtime.packages import naming_missing_packages
from summkit.runtime.plugins import several
from summkit.summarizer import Options, Summarizer, Summary
from summkit.summarizer.summary import REPLACEMENTS
from summkit.training.results.predictions import KeptPredictions, predictions_path


@naming_missing_packages()
def evaluate(
    model: ModelSource,
    data: Data,
    *,
    split: str | None = None,
    limit: int | None = None,
    predictions: str | PathLike[str] | None = None,
    scores: str | PathLike[str] | None = None,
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
        **keywords: `plugins`, and the fields of `Options`, `JobOptions`, `ScoringOptions` and `DataOptions`.

    Examples:
        >>> summkit.evaluate("lead", [{"document": "It rained. We left.", "summary": "It rained."}], sentences=1).rouge1
        100.0
    """
    if not isinstance(model, str | PathLike | Summarizer):
        raise SummkitError(f"evaluate takes the model first, and then the data. A {type(model).__name__} is no model.")
    if limit is not None and not (isinstance(limit, Integral) and limit >= 1):
        raise SummkitError(f"The limit must be a whole number from 1 up, not {limit!r}.")
    if predictions and scores and Path(predictions).expanduser().resolve() == Path(scores).expanduser().resolve():
        raise SummkitError(f"{option('predictions')} and {option('scores')} need a file each.")
    groups = Options, JobOptions, ScoringOptions, DataOptions
    options, how, scoring, reading = split_keywords(evaluate, keywords, *groups)
    if options.overview:
        raise SummkitError(f"References score a summary, and not an overview. Leave {option('overview', True)} out.")
    collected = scoring.new_scores(has_documents=True, language=options.language, device=how.device)
    job = SummaryJob(model, options, how, scored=True)
    columns = {name: column for name in ("focus_field", "sources_field") if (column := getattr(how, name))}
    split, examples, inputs = open_split(data, split, reading.for_reader(**columns), job.summarizer.columns)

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


@naming_missing_packages()
def score(
    predictions: Data,
    references: Data | None = None,
    documents: Sequence[str | PathLike[str]] | None = None,
    *,
    split: str | None = None,
    prediction_field: str | None = None,
    scores: str | PathLike[str] | None = None,
    **keywords: Any,
) -> Evaluation:
    """Score summaries against references as `summkit score` does, and return the means.

    Args:
        predictions: A list of texts or of summaries, a table, a file's path, or a run, which has kept its own.
        references: A list of texts, or of lists of them, or anything that `evaluate` takes as data. For a run, the
            default is its own data.
        documents: Texts or `Path`s, for the metrics that need them, unless the references' table has them.
        split: The split of the references. The default is the test split, or the one that a run scored.
        prediction_field: The column of predictions.
        scores: A file to save each document's scores in, for `compare`.
        **keywords: `plugins`, and the fields of `ScoringOptions` and `DataOptions`.

    Examples:
        >>> summkit.score(["The pump failed."], ["The old pump has failed."]).rouge1
        75.0
    """
    run, language = KeptPredictions.at(predictions), None
    if run and "tokenizer" not in keywords:
        keywords["tokenizer"], language = run.config["rouge_tokenizer"], run.config["language"]
    scoring, reading = split_keywords(score, keywords, ScoringOptions, DataOptions)
    if references is None and (not run or split or documents is not None or reading != DataOptions()):
        raise SummkitError("Name the references. Only a run can do without, if they are to be read as in training.")
    if run:
        predictions, predicted = predictions_path(run.folder), run.read()
        split = split or (run.split if has_splits(references) else None)
        given = None if references is None else References(references, split, reading.for_reader(), documents)
        expected = run.references(given)
    else:
        predicted = read_predictions(predictions, prediction_field, reading.for_reader())
        expected = References(references, split, reading.for_reader(), documents)
    with open_if_named(scores, [*files_of(predictions), *expected.files]) as file:
        collected = expected.score(predicted, scoring.new_scores(expected.has_documents, language))
        collected.teacher = run.teacher if run and references is None else None
        if file:
            file.write(collected.file().dumps())
    if run and (then := run.scores()).settings == collected.file().settings and not then.agrees_with(collected.file()):
        console.warn("These are not the scores that the run ended with: its predictions or the references differ.")
    return Evaluation.of(collected.report(), collected.file())


@overload
def compare(*, ratings: str | PathLike[str]) -> Preferences: ...
@overload
def compare(*systems: Any, ratings: None = None, **keywords: Any) -> Comparison: ...
@naming_missing_packages()
def compare(
    *systems: Any,
    ratings: str | PathLike[str] | None = None,
    references: Data | None = None,
    baseline: str | None = None,
    measures: Sequence[str] = (),
    split: str | None = None,
    prediction_field: str | None = None,
    **keywords: Any,
) -> Comparison | Preferences:
    """Test whether systems differ on the same documents as `summkit compare` does, and return the differences.

    Args:
        *systems: Results of `evaluate` or `score`, runs, the paths of scores or of studies, or predictions. A dict
            gives systems their names. In it, a list of results, runs or `Path`s is one system's seeds. A study
            alone gives its own table.
        ratings: A file that `rate` wrote, in the place of everything else. The result is then its win rates.
        references: What to score predictions against. This and the remaining keywords are as for `score`.
        baseline: The name of the system to subtract. The default is the first, or a study's first experiment.
        measures: Compare only these figures, such as "rouge2".

    Examples:
        >>> found = summkit.compare({"old": ["Fog", "Ice"], "new": ["Rain", "Ice"]}, references=["Rain", "Ice"])
        >>> found.differences["new"]["rouge1"].mean
        50.0
    """
    if ratings is not None:
        if systems or keywords or references is not None or baseline or measures or split or prediction_field:
            raise SummkitError(f"A file of ratings has all that is compared. Give {option('ratings')} alone.")
        return compare_ratings(ratings)
    scoring, reading = split_keywords(compare, keywords, ScoringOptions, DataOptions)
    read_references = cache(lambda: References(references, split, reading.for_reader()))

    def scored(predictions: Any, name: str) -> ScoreFile:
        if references is None:
            advice = f"If it holds predictions, add {option('references', 'DATA')}."
            raise SummkitError(f"{name} is not a file of scores. {advice}")
        expected = read_references()
        empty = scoring.new_scores(expected.has_documents)
        try:
            return expected.score(read_predictions(predictions, prediction_field, reading.for_reader()), empty).file()
        except SummkitError as error:
            raise error if name in str(error) else SummkitError(f"{name}: {error}") from None

    study = study_at(systems[0]) if len(systems) == 1 else None
    found = [] if study else gather_systems(_all_runs(systems, scored))
    if not read_references.cache_info().currsize and (references is not None or scoring != ScoringOptions()):
        unused = "the references, tokenizer, protocol and metrics"
        console.warn(f"Every system is scored already, so {unused} change nothing.")
    shown = several(measures)
    return Comparison.of(study.compare(baseline, shown) if study else comparison.compare(found, baseline, shown))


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


def _all_runs(systems: Sequence[Any], scored: Callable[[Any, str], ScoreFile]) -> list[ScoredRun]:
    """Name the systems, and find their runs. `scored` scores predictions, and is given their name for messages."""
    if len(systems) == 1 and isinstance(systems[0], list | tuple):  # One system alone compares with nothing.
        systems = systems[0]
    found: list[ScoredRun] = []
    for system in systems:
        if isinstance(system, Mapping):
            named = system
        elif isinstance(system, str | PathLike):
            name, _, path = system.partition("=") if isinstance(system, str) else ("", "", "")
            named = {name: path} if path and not Path(system).exists() else {"": system}
        else:
            model = system.to_dict()["settings"].get("model") if isinstance(system, Evaluation) else None
            taken = {run.name or run.stem for run in found}
            named = {model if model and model not in taken else f"{model or 'system'} {len(found) + 1}": system}
        found += [run for name, runs in named.items() for run in _runs(str(name), runs, scored)]
    if not found:
        raise SummkitError("There is nothing to compare. Give two systems or more.")
    return found


def _runs(name: str, system: Any, scored: Callable[[Any, str], ScoreFile]) -> Iterator[ScoredRun]:
    seeds = isinstance(system, list | tuple) and system and all(isinstance(s, Evaluation | PathLike) for s in system)
    for number, run in enumerate(system if seeds else [system], start=1):
        label = f"{name}, run {number}" if seeds else name
        if isinstance(run, Summarizer):
            raise SummkitError("compare takes scores, and runs no model. Pass evaluate(summarizer, data) in its place.")
        if isinstance(run, str | PathLike):
            yield from stored_at(Path(run), name, lambda path: scored(path, str(path)))
        else:
            yield ScoredRun(name, label, name, run.score_file if isinstance(run, Evaluation) else scored(run, label))
