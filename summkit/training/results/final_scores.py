"""Scoring a finished run beside Lead, the default method and the oracle, on every core or worker."""

import heapq
import math
import uuid
from collections.abc import Callable, Iterable, Mapping, Sized
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from operator import itemgetter
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from summkit.config import Spec
from summkit.metrics.scoring.scores import Scores
from summkit.metrics.scoring.systems import BASELINES
from summkit.metrics.tokenizers import Tokenizer
from summkit.runtime import console
from summkit.runtime.processes import Map, forked_map
from summkit.summarizer import Length, Summary
from summkit.summarizer.models.loading import load_method, load_summarizer
from summkit.summarizer.ranking import DEFAULT_METHOD
from summkit.text import Candidates, Request, Splitter
from summkit.training.base import BaseSetup
from summkit.training.results.positions import Positions

SLICE_WORDS = 150_000


class Slice(Protocol):
    """Some documents of a split, which any process can read."""

    @property
    def rows(self) -> Sized: ...

    def documents(self) -> list[Candidates]: ...


Summarized = tuple[Slice, list[Summary]]


@dataclass(frozen=True)
class StoredModel:
    """A run's archive, or one of its kept checkpoints. Each process that uses it loads it once."""

    run: Path
    device: str
    precision: str
    checkpoint: Path | None = None
    _token: uuid.UUID = field(default_factory=uuid.uuid4)
    """A worker may outlive the run, and see another in the same folder."""

    def __call__(self, part: Slice) -> list[Summary]:
        summaries = self.load().summarize_documents(part.documents(), Length())
        return [replace(summary, document_scores=()) for summary in summaries]

    @lru_cache(maxsize=1)  # noqa: B019 (it is cleared when the scoring ends)
    def load(self) -> Any:
        model: Any = load_summarizer(self.run, device=drivers_device(self.device), precision=self.precision)
        if self.checkpoint:
            from summkit.runtime.devices.tensors import load_tensors

            model.load_state_dict(model.archived_weights(load_tensors(self.checkpoint)))
        return model


class FinalScores:
    """Each system's scores and predictions, and the details that a report shows."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.scores = {name: Scores(tokenizer, documents=name == "model") for name in ("model", *BASELINES)}
        self.predictions: dict[str, list[dict[str, Any]]] = {name: [] for name in self.scores}
        """Their rows, whose ids are still to be filled in."""
        self.positions = {"model": Positions(), "oracle": Positions()}
        self.examples: list[dict[str, Any]] = []
        """Of one slice. The whole split keeps only the best and the worst."""
        self.rows, self.best, self.worst = 0, list[dict[str, Any]](), list[dict[str, Any]]()

    def extend(self, later: "FinalScores") -> None:
        for name, scores in self.scores.items():
            scores.extend(later.scores[name])
            self.predictions[name] += later.predictions[name]
        for name, positions in self.positions.items():
            positions.counts = np.add(positions.counts, later.positions[name].counts).tolist()
        examples = [{"row": row, **each} for row, each in enumerate(later.examples, start=self.rows + 1)]
        self.best = heapq.nlargest(3, self.best + examples, key=itemgetter("rouge1"))
        self.worst = heapq.nsmallest(3, self.worst + examples, key=itemgetter("rouge1"))
        self.rows += len(examples)

    def details(self) -> dict[str, Any]:
        counts = {name: each.counts for name, each in self.positions.items()}
        return {"positions": counts, "best": self.best, "worst": self.worst}


class FinalScoring(AbstractContextManager["FinalScoring"]):
    """Scores a split. The model runs on `workers`, if the run had any, and the rest where the corpus was prepared."""

    def __init__(self, setup: BaseSetup, split: str, workers: Map | None) -> None:
        self.setup, self.tokenizer, self.parts = setup, setup.tokenizer(split), _slices(setup, split)
        self.workers = workers if len(self.parts) > 1 else None

    def __exit__(self, *_: object) -> None:
        StoredModel.load.cache_clear()

    def budget(self) -> int:
        """Return the number of words, near the summaries' mean, at which the default method has the best ROUGE-1."""
        budgets, parts = word_limits(self.setup.corpus.totals["train"]), _slices(self.setup, "validation", first=100)
        return budgets[np.sum(list(self._map(partial(_rouge_at, budgets, self.tokenizer), parts)), axis=0).argmax()]

    def compare(self, model: StoredModel, budget: int) -> FinalScores:
        score = partial(_with_baselines, self.tokenizer, self.setup.experiment.model.options["splitter"], budget)
        return self._gather(FinalScores(self.tokenizer), model, score)

    def score(self, model: StoredModel) -> Scores:
        return self._gather(Scores(self.tokenizer), model, partial(_alone, self.tokenizer))

    def _gather(self, whole: Any, model: StoredModel, score: Callable[[Summarized], Any]) -> Any:
        spread = self.workers or partial(forked_map, processes=model.load().processes())
        summarized, documents = [], sum(len(part.rows) for part in self.parts)
        with console.progress("Summarizing", documents) as advance:
            for part, summaries in zip(self.parts, spread(model, self.parts), strict=True):
                summarized.append((part, summaries))
                advance(len(summaries))
        with console.progress("Scoring", documents) as advance:
            for part, scored in zip(self.parts, self._map(score, summarized), strict=True):
                whole.extend(scored)
                advance(len(part.rows))
        return whole

    def _map(self, function: Callable[[Any], Any], items: list[Any]) -> Iterable[Any]:
        return (self.setup.corpus.map if len(items) > 1 else map)(function, items)


def drivers_device(wanted: str) -> str:
    """Return the device to use here. A run on a cluster's GPUs may be driven from a machine without one."""
    if wanted == "cpu":
        return wanted
    import torch

    return wanted if torch.cuda.is_available() else "cpu"


def word_limits(totals: Mapping[str, int]) -> list[int]:
    """Return limits to try, from the summaries' mean length up. A limit is a ceiling, which sentences seldom reach."""
    return [math.ceil(share * (totals["summary_words"] / totals["documents"])) for share in (1, 1.25, 1.5)]


def _slices(setup: BaseSetup, split: str, first: int | None = None) -> list[Slice]:
    return list(setup.corpus.slices(split, SLICE_WORDS, setup.with_queries, first))


def _rouge_at(budgets: list[int], tokenizer: Tokenizer, part: Slice) -> list[float]:
    method, documents = load_method(DEFAULT_METHOD), part.documents()

    def score(words: int) -> float:
        pairs = zip(documents, method.summarize_documents(documents, Length(words=words)), strict=True)
        return sum(tokenizer.rouge(summary.text, document.references)["rouge1"] for document, summary in pairs)

    return list(map(score, budgets))


def _alone(tokenizer: Tokenizer, summarized: Summarized) -> Scores:
    scores = Scores(tokenizer)
    for document, summary in zip(summarized[0].documents(), summarized[1], strict=True):
        scores.add(summary.text, document.references)
    return scores


def _with_baselines(tokenizer: Tokenizer, splitter: Spec[Splitter], budget: int, summarized: Summarized) -> FinalScores:
    found = FinalScores(tokenizer)
    lead, default, oracle = map(load_method, ("lead", DEFAULT_METHOD, "oracle"))
    lead.splitter = default.splitter = oracle.splitter = splitter.build()  # The documents come split by it.
    for document, summary in zip(summarized[0].documents(), summarized[1], strict=True):
        rouge1 = found.scores["model"].add(summary.text, document.references, document.text)["rouge1"]
        found.examples.append({"rouge1": rouge1, "summary": summary.text, "reference": document.references[0]})
        found.predictions["model"].append(summary.to_row(""))
        found.positions["model"].add(document, summary)
        # Only the default method is told a query. Lead and the oracle are as everyone computes them.
        plain = document.but(request=Request())
        for name, method, given, length in (
            ("lead_3", lead, plain, Length(sentences=3)),
            ("lead_equal_length", lead, plain, Length(sentences=_lead_count(document, summary))),
            ("default_method", default, document, Length()),
            ("default_method_words", default, document, Length(words=budget)),
            ("oracle", oracle, plain, Length()),
        ):
            (other,) = method.summarize_documents([given], length)
            found.scores[name].add(other.text, document.references)
            found.predictions[name].append({"id": "", "summary": other.text})
            if name in found.positions:
                found.positions[name].add(document, other)
    return found


def _lead_count(document: Candidates, summary: Summary) -> int:
    """Return how many leading sentences come closest to the summary's length."""
    words = document.language.count_words(summary.text)
    order = [n for n in document.depths.argsort(kind="stable").tolist() if not document.members or document.eligible[n]]
    ends = np.cumsum(list(map(document.word_count, order[: words + 1])) or [0])
    return int(np.abs(ends - words).argmin()) + 1
