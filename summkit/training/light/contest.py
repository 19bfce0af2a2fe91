"""Fitting the light model, and scoring it and its rivals on held-out documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from summkit.config import Spec
from summkit.extractive.light.fitting import FOLDS, Fitting, Lesson
from summkit.extractive.light.model import LIGHT_FILE
from summkit.extractive.light.weights import Weights
from summkit.runtime import console
from summkit.runtime.files import write_json
from summkit.summarizer import Length, Summarizer
from summkit.summarizer.models.archive import describe_archive
from summkit.text import Candidates, Request
from summkit.text.structure.outline import prose_candidates
from summkit.training.base import BaseSetup
from summkit.training.results.choice import Choice
from summkit.training.results.final_scores import word_limits

MAX_PAIRS = 2000
_MOST_WORDS = 15_000_000  # About 2 GB of memory.
_FEWEST_PAIRS = 10
_ENOUGH_HELD_OUT, _MOST_VALIDATION = 100, 500

Network = Callable[[Sequence[int]], Summarizer]
"""Returns a network that was trained without those training rows."""


@dataclass(frozen=True)
class _Round:
    """Documents that are held out: the validation split, or else a fold with its training rows."""

    documents: list[Candidates]
    fold: int | None = None
    rows: Sequence[int] = ()


class Contest:
    """Holds out the validation split and, until that makes enough documents, one fold after another."""

    def __init__(self, setup: BaseSetup, light: Spec[Any], most: int = MAX_PAIRS) -> None:
        self.setup, self.spec, self.light = setup, light, light.build()
        self.tokenizer, totals = setup.tokenizer("validation"), setup.corpus.totals["train"]
        generator = np.random.default_rng(setup.experiment.seed)
        most = min(most, max(_MOST_WORDS * totals["documents"] // max(totals["words"], 1), _FEWEST_PAIRS))
        rows = np.sort(generator.permutation(totals["documents"])[:most])
        if len(rows) < totals["documents"]:
            console.note(f"The light model learns from {len(rows):,} of the training documents, taken at random.")
        documents, lessons = list(setup.documents("train", set(rows.tolist()))), dict[int, Lesson]()
        with console.progress("Reading for the light model", len(documents)) as advance:
            for place, document in enumerate(documents):
                prose = self._prose(document.but(request=Request()))
                if prose.spans and not prose.members:
                    lessons[place] = Lesson.of(prose)
                advance()
        # Copies of a document share a fold.
        numbers = {text: number for number, text in enumerate(dict.fromkeys(each.text for each in documents))}
        folds = (generator.permutation(len(numbers)) % FOLDS)[[numbers[each.text] for each in documents]]
        self.fitting = None
        if len({documents[place].text for place in lessons}) >= _FEWEST_PAIRS:
            self.fitting = Fitting(list(lessons.values()), folds[list(lessons)].tolist(), setup.experiment.seed)
        self.rounds = [_Round(list(islice(setup.documents("validation"), _MOST_VALIDATION)))]
        for fold in range(min(FOLDS, len(numbers)) if totals["documents"] <= MAX_PAIRS else 0):
            if sum(len(each.documents) for each in self.rounds) < _ENOUGH_HELD_OUT:
                held = np.flatnonzero(folds == fold)
                self.rounds.append(_Round([documents[place] for place in held], fold, rows[held].tolist()))
        self._weights: dict[int | None, Weights] = {}

    def run(self, network: Network | None = None) -> Choice:
        limits = word_limits(self.setup.corpus.totals["train"])
        scores: dict[Any, list[float]] = {}
        with console.progress("Comparing", sum(len(each.documents) for each in self.rounds)) as advance:
            for each in self.rounds:
                prose = list(map(self._prose, each.documents))
                found: dict[Any, list[float]] = {n: self._scores(self._model(None, n), prose) for n in (*limits, None)}
                if self.fitting:
                    self._weights[each.fold] = self.fitting.weights(each.fold)
                    found["light"] = self._scores(self._model(self._weights[each.fold], limits[1]), prose)
                    if network:
                        found["network"] = self._scores(network(each.rows), each.documents)
                for name, values in found.items():
                    scores.setdefault(name, []).extend(values)
                advance(len(prose))
        limit = max(limits, key=lambda words: sum(scores[words]))
        words = max((limit, None), key=lambda words: sum(scores[words]))
        learned = {name: np.array(scores[name]) for name in ("light", "network") if name in scores}
        # The length is learned too, so each document is scored at the one that did best on the others.
        table = np.array([scores[each] for each in (*limits, None)])
        default = np.choose((table.sum(1, keepdims=True) - table).argmax(0), table)
        return Choice({"default": default, **learned}, len(self.rounds) - 1, limit, words)

    def archive(self, choice: Choice, folder: Path) -> None:
        """Store the light model if it was kept, or else the default method at the length that did best."""
        model = self._model(self._weights[None] if choice.kept == "light" else None, choice.words)
        write_json(folder / LIGHT_FILE, model.stored(self.setup.corpus.language))
        describe_archive(folder, self.spec, list(self.setup.experiment.plugins))

    def _model(self, weights: Weights | None, words: int | None) -> Any:
        self.light.weights, self.light.words = weights, words
        return self.light

    def _prose(self, document: Candidates) -> Candidates:
        """Find the prose once, for all the light model's settings."""
        return prose_candidates(document, self.light.traits.readable, with_headings=True)

    def _scores(self, model: Summarizer, documents: Sequence[Candidates]) -> list[float]:
        pairs = zip(documents, model.summarize_documents(documents, Length()), strict=True)
        return [100 * self.tokenizer.rouge(summary.text, each.references)["rouge1"] for each, summary in pairs]
