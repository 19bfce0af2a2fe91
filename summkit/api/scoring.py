"""Scoring summaries that are already written, and comparing systems."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from summkit.api.jobs.output import open_if_named
from summkit.api.keywords import DataOptions, ScoringOptions, split_keywords
from summkit.api.results import Comparison, Evaluation
from summkit.data.sources import Data, files_of
from summkit.metrics.scoring import comparison
from summkit.metrics.scoring.pairing import References, read_predictions
from summkit.metrics.scoring.score_file import ScoreFile
from summkit.metrics.scoring.systems import ScoredRun, gather_systems, stored_at
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.packages import naming_missing_packages
from summkit.runtime.plugins import load_plugins, several
from summkit.summarizer import Summarizer


@naming_missing_packages()
def score(
    predictions: Data,
    references: Data,
    documents: Sequence[str | PathLike[str]] | None = None,
    *,
    split: str | None = None,
    prediction_field: str | None = None,
    scores: str | PathLike[str] | None = None,
    plugins: Sequence[str | Path] = (),
    **keywords: Any,
) -> Evaluation:
    """Score summaries against references as `summkit score` does, and return the means.

    Args:
        predictions: A list of texts or of summaries, a table, or a file's path.
        references: A list of texts, or of lists of them, or anything that `evaluate` takes as data.
        documents: Texts or `Path`s, for the metrics that need them, unless the references' table has them.
        split: The split of the references. The default is the test split.
        prediction_field: The column of predictions.
        scores: A file to save each document's scores in, for `compare`.
        plugins: Modules or `.py` files to import first.
        **keywords: The fields of `ScoringOptions` and `DataOptions`.

    Example:
        >>> summkit.score(["The pump failed."], ["The old pump has failed."]).rouge1
        75.0
    """
    load_plugins(plugins)
    scoring, reading = split_keywords(score, keywords, ScoringOptions, DataOptions)
    predicted = read_predictions(predictions, prediction_field, reading.for_reader())
    expected = References(references, split, reading.for_reader(), documents)
    with open_if_named(scores, [*files_of(predictions), *expected.files]) as file:
        collected = expected.score(predicted, scoring.new_scores(expected.has_documents))
        if file:
            file.write(collected.file().dumps())
    return Evaluation.of(collected.report(), collected.file())


@naming_missing_packages()
def compare(
    *systems: Any,
    references: Data | None = None,
    baseline: str | None = None,
    measures: Sequence[str] = (),
    split: str | None = None,
    prediction_field: str | None = None,
    plugins: Sequence[str | Path] = (),
    **keywords: Any,
) -> Comparison:
    """Test whether systems differ on the same documents as `summkit compare` does, and return the differences.

    Args:
        *systems: Results of `evaluate` or `score`, runs, the paths of scores or of studies, or predictions. A dict
            gives systems their names. In it, a list of results, runs or `Path`s is one system's seeds.
        references: What to score predictions against. This and the remaining keywords are as for `score`.
        baseline: The name of the system to subtract. The default is the first.
        measures: Compare only these figures, such as "rouge2".

    Example:
        >>> found = summkit.compare({"old": ["Fog", "Ice"], "new": ["Rain", "Ice"]}, references=["Rain", "Ice"])
        >>> found.differences["new"]["rouge1"].mean
        50.0
    """
    load_plugins(plugins)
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

    found = gather_systems(_all_runs(systems, scored))
    if not read_references.cache_info().currsize and (references is not None or scoring != ScoringOptions()):
        unused = "the references, tokenizer, protocol and metrics"
        console.warn(f"Every system is scored already, so {unused} change nothing.")
    return Comparison.of(comparison.compare(found, baseline, several(measures)))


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
