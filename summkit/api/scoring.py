"""Scoring a model, scoring summaries, and comparing systems."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from numbers import Integral
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from summkit.api.results import Comparison, Evaluation
from summkit.runtime.errors import SummkitError
from summkit.runtime.locks import global_state
from summkit.runtime.packages import naming_missing_packages

if TYPE_CHECKING:
    from summkit.data.sources import Data
    from summkit.summarizer import Summarizer


@naming_missing_packages()
def evaluate(
    model: str | PathLike[str] | Summarizer,
    data: Data,
    *,
    split: str | None = None,
    limit: int | None = None,
    sentences: int | None = None,
    words: int | None = None,
    ratio: float | None = None,
    focus: str | None = None,
    topic: int | None = None,
    by_topic: int | None = None,
    language: str | None = None,
    verify: bool = False,
    grounded: bool = False,
    verifier: str | None = None,
    tokenizer: str = "auto",
    protocol: str = "standard",
    metrics: Sequence[str] = (),
    predictions: str | PathLike[str] | None = None,
    scores: str | PathLike[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
    plugins: Sequence[str | Path] = (),
    endpoint: str | None = None,
    workers: int | None = None,
    address: str | None = None,
    device: str | None = None,
    precision: str | None = None,
    encoding: str | None = None,
    document_field: str | None = None,
    summary_field: str | None = None,
    id_field: str | None = None,
    focus_field: str | None = None,
    sources_field: str | None = None,
) -> Evaluation:
    """Summarize `data` and score the summaries, as `summkit evaluate` does.

    `model` is a summarizer, or anything that `load` takes, and `data` is as for `train`. Of data with splits, the test
    split is scored. `predictions` and `scores` name files for the summaries and for each document's scores.
    """
    from summkit.api.jobs.asking import Asking
    from summkit.api.jobs.evaluating import evaluated
    from summkit.api.jobs.output import open_output, saving_scores
    from summkit.api.jobs.predicting import Predictor
    from summkit.data.sources import data_options, open_split
    from summkit.metrics.scoring.scorer import scorer
    from summkit.runtime.files import json_line
    from summkit.runtime.plugins import load_plugins
    from summkit.summarizer import Options, Summarizer

    if not isinstance(model, str | PathLike | Summarizer):
        raise SummkitError(f"evaluate takes the model first, and then the data. A {type(model).__name__} is no model.")
    if limit is not None and not (isinstance(limit, Integral) and limit >= 1):
        raise SummkitError(f"The limit must be a whole number from 1 up, not {limit!r}.")
    rows_file, scores_file = _path(predictions), _path(scores)
    if rows_file and scores_file and rows_file.resolve() == scores_file.resolve():
        raise SummkitError("--predictions and --scores need a file each.")
    load_plugins(plugins)  # One may bring the language.
    options = Options(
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
    asking = Asking(options, focus_field, sources_field)
    collected = scorer(tokenizer, protocol, metrics, plugins, device, options.language)(True)
    predict = Predictor(model, overrides or {}, device, precision, workers, address, endpoint, options)
    asking.check(predict.summarizer, references=True)
    source = data_options(encoding, document_field, summary_field, id_field, focus_field, sources_field)
    split, examples, inputs = open_split(data, split, source)

    inputs += predict.files
    saving = open_output(rows_file, inputs) if rows_file else nullcontext()
    one_ray = global_state if predict.remote else nullcontext()
    with one_ray, saving as file, saving_scores(scores_file, inputs) as save:
        for example, summary in evaluated(predict, examples, collected, limit, asking):
            if file:
                file.write(json_line(summary.to_row(example.id)))
        save(collected)
    name = fspath(data) if isinstance(data, str | PathLike) else None
    report = collected.report(model=predict.name, data=name, split=split, limit=limit, **asking.settings)
    usage = {"usage": asdict(predict.tab.usage)} if predict.tab.usage else {}
    return Evaluation._of(report | usage, collected.file())


@naming_missing_packages()
def score(
    predictions: Data,
    references: Data,
    documents: Sequence[str | PathLike[str]] | None = None,
    *,
    split: str | None = None,
    tokenizer: str = "auto",
    protocol: str = "standard",
    metrics: Sequence[str] = (),
    scores: str | PathLike[str] | None = None,
    plugins: Sequence[str | Path] = (),
    encoding: str | None = None,
    document_field: str | None = None,
    prediction_field: str | None = None,
    summary_field: str | None = None,
    id_field: str | None = None,
) -> Evaluation:
    """Score summaries that are already written, as `summkit score` does.

    `predictions` is a list of texts or summaries, a table, or a file's path. `references` is a list of texts, or of
    lists of them, or anything that `evaluate` takes as data. Some metrics need `documents`, unless the references'
    table has them.
    """
    from summkit.api.jobs.output import saving_scores
    from summkit.data.sources import files_of, reader_options
    from summkit.metrics.scoring.pairing import References, read_predictions
    from summkit.metrics.scoring.scorer import score_pairs, scorer

    new_scores = scorer(tokenizer, protocol, metrics, plugins)
    source = reader_options(encoding, document_field=document_field, summary_field=summary_field, id_field=id_field)
    predicted = read_predictions(predictions, prediction_field, source)
    expected = References(references, split, source, documents)
    with saving_scores(_path(scores), [*files_of(predictions), *expected.files]) as save:
        collected = score_pairs(predicted, expected, new_scores)
        save(collected)
    return Evaluation._of(collected.report(), collected.file())


@naming_missing_packages()
def compare(
    *systems: Any,
    references: Data | None = None,
    baseline: str | None = None,
    measures: Sequence[str] = (),
    split: str | None = None,
    tokenizer: str = "auto",
    protocol: str = "standard",
    metrics: Sequence[str] = (),
    plugins: Sequence[str | Path] = (),
    encoding: str | None = None,
    document_field: str | None = None,
    prediction_field: str | None = None,
    summary_field: str | None = None,
    id_field: str | None = None,
) -> Comparison:
    """Test whether systems differ on the same documents, as `summkit compare` does.

    A system is a result of `evaluate` or `score`, a run, the path of scores or of a study, or predictions as `score`
    takes them, which need `references`. A dict gives systems their names. In it, a list of results, runs or `Path`s is
    one system's seeds.
    """
    from functools import cache

    from summkit.api.systems import contenders
    from summkit.data.sources import reader_options
    from summkit.metrics.scoring import comparison
    from summkit.metrics.scoring.pairing import References, read_predictions
    from summkit.metrics.scoring.score_file import ScoreFile
    from summkit.metrics.scoring.scorer import score_pairs, scorer
    from summkit.metrics.scoring.systems import gather_systems
    from summkit.runtime import console
    from summkit.runtime.plugins import several

    new_scores = scorer(tokenizer, protocol, metrics, plugins)
    source = reader_options(encoding, document_field=document_field, summary_field=summary_field, id_field=id_field)
    wanted = cache(lambda: References(references, split, source))

    def scored(predictions: Any, name: str) -> ScoreFile:
        if references is None:
            raise SummkitError(f"{name} is not a file of scores. If it holds predictions, add --references DATA.")
        expected = wanted()
        try:
            return score_pairs(read_predictions(predictions, prediction_field, source), expected, new_scores).file()
        except SummkitError as error:
            raise error if name in str(error) else SummkitError(f"{name}: {error}") from None

    found = gather_systems(contenders(systems, scored))
    if not wanted.cache_info().currsize and (
        references is not None or metrics or (tokenizer, protocol) != ("auto", "standard")
    ):
        console.warn(
            "Every system is scored already, so the references, tokenizer, protocol and metrics change nothing."
        )
    return Comparison._of(comparison.compare(found, baseline, several(measures)))


def _path(name: str | PathLike[str] | None) -> Path | None:
    return None if name is None else Path(name).expanduser()
