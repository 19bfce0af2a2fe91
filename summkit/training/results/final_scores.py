"""Scoring a finished run and its baselines, on every core or worker."""

import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import torch

from summkit.data.shard_files import Slice, slices
from summkit.metrics.scoring.scores import Scores
from summkit.runtime import console
from summkit.runtime.devices.tensors import load_tensors
from summkit.runtime.processes import Map, forked_map
from summkit.summarizer import Length, Summary
from summkit.summarizer.models.loading import load_summarizer
from summkit.training.results.baselines import SIZING_DOCUMENTS, Comparison, best_budget
from summkit.training.setup import Setup

SLICE_WORDS = 150_000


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

    def load(self) -> Any:
        return _loaded(self)


@lru_cache(maxsize=1)
def _loaded(stored: StoredModel) -> Any:
    # A run on a cluster's GPUs may be driven from a machine without one.
    device = stored.device if torch.cuda.is_available() else "cpu"
    model: Any = load_summarizer(stored.run, device=device, precision=stored.precision)
    if stored.checkpoint:
        model.load_state_dict(model.archived_weights(load_tensors(stored.checkpoint)))
    return model


class Closing:
    """The model runs on `workers`, if the run had any. The baselines and ROUGE run where the corpus was prepared."""

    def __init__(self, setup: Setup, split: str, workers: Map | None) -> None:
        self.setup = setup
        self.tokenizer = setup.tokenizer(split)
        self.parts = self._slices(split)
        self.documents = setup.corpus.totals[split]["documents"]
        self.workers = workers if len(self.parts) > 1 else None

    def __enter__(self) -> "Closing":
        return self

    def __exit__(self, *_: object) -> None:
        _loaded.cache_clear()

    def budget(self) -> int:
        """The default method's."""
        totals, parts = self.setup.corpus.totals["train"], self._slices("validation", SIZING_DOCUMENTS)
        return best_budget(parts, totals["summary_words"] / totals["documents"], self.tokenizer, self._map(parts))

    def compare(self, model: StoredModel, budget: int) -> Comparison:
        compare = partial(Comparison.of, self.tokenizer, self.setup.experiment.model.options["splitter"], budget)
        whole = Comparison(self.tokenizer)
        for each in self._scored(model, compare):
            whole.extend(each)
        return whole

    def score(self, model: StoredModel) -> Scores:
        whole = Scores(self.tokenizer)
        for each in self._scored(model, partial(_scores_of, self.tokenizer)):
            whole.extend(each)
        return whole

    def _scored(self, model: StoredModel, score: Callable[[tuple[Slice, list[Summary]]], Any]) -> Iterator[Any]:
        spread = self.workers or partial(forked_map, processes=model.load().processes())
        summarized = []
        with console.progress("Summarizing", self.documents) as advance:
            for part, summaries in zip(self.parts, spread(model, self.parts), strict=True):
                summarized.append((part, summaries))
                advance(len(summaries))
        with console.progress("Scoring", self.documents) as advance:
            for part, scored in zip(self.parts, self._map(self.parts)(score, summarized), strict=True):
                yield scored
                advance(len(part.rows))

    def _slices(self, split: str, first: int | None = None) -> list[Slice]:
        return slices(self.setup.corpus.shard_paths(split), SLICE_WORDS, self.setup.with_queries, first)

    def _map(self, parts: list[Slice]) -> Map:
        return self.setup.corpus.map if len(parts) > 1 else map


def _scores_of(tokenizer: Any, summarized: tuple[Slice, list[Summary]]) -> Scores:
    scores = Scores(tokenizer)
    for document, summary in zip(summarized[0].documents(), summarized[1], strict=True):
        scores.add(summary.text, document.references)
    return scores
