"""Fitting the light model, and scoring it and its rivals on held-out documents."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from summkit.config import Spec
from summkit.data.identity import key_and_words
from summkit.extractive.light.fitting import FOLDS, Fitting, Lesson
from summkit.extractive.light.model import LIGHT_FILE, Light
from summkit.extractive.light.weights import Weights
from summkit.runtime import console
from summkit.runtime.files import write_json
from summkit.summarizer import Length, Summarizer
from summkit.summarizer.models.archive import describe_archive
from summkit.text import Candidates
from summkit.text.structure.outline import prose_candidates
from summkit.training.base import BaseSetup
from summkit.training.card import write_card
from summkit.training.results.choice import FEWEST_DOCUMENTS, Choice
from summkit.training.results.final_scores import word_limits

MAX_PAIRS = 2000
_MOST_WORDS = 15_000_000
_ENOUGH_HELD_OUT, _MOST_VALIDATION = 100, 500

Network = Callable[[Sequence[int]], Summarizer]
"""Returns a network that was trained without those training rows."""


class _Pair(NamedTuple):
    row: int  # In the training split.
    document: Candidates
    key: int  # Copies of a document share it, and so a fold.
    fold: int


@dataclass(frozen=True)
class _Round:
    """Documents that are held out: the validation split, or else a fold with its training rows."""

    documents: list[Candidates]
    fold: int | None = None
    rows: Sequence[int] = ()


class Contest:
    """Tests the default method and the light model, which `light` describes, on up to `most` training pairs."""

    def __init__(self, setup: BaseSetup, light: Spec[Any], most: int = MAX_PAIRS) -> None:
        self.setup, self.light, self.tokenizer = setup, light, setup.tokenizer("validation")
        pairs = self._sample(most)
        self.rounds = self._rounds(pairs)
        # The light model knows nothing of queries, so with those only the default method is a network's rival.
        self.fitting = None if setup.with_queries else self._fit(pairs)
        self._weights: dict[int | None, Weights] = {}

    def run(self, network: Network | None = None) -> Choice:
        limits = word_limits(self.setup.corpus.totals["train"])
        by_limit, learned = defaultdict[int | None, list[float]](list), defaultdict[str, list[float]](list)
        with console.progress("Comparing", sum(len(each.documents) for each in self.rounds)) as advance:
            for each in self.rounds:
                prose = list(map(self._prose, each.documents))
                for words in (*limits, None):
                    by_limit[words] += self._scores(self._model(None, words), prose)
                if self.fitting:
                    weights = self._weights[each.fold] = self.fitting.weights(each.fold)
                    learned["light"] += self._scores(self._model(weights, None), prose)
                if network:
                    learned["network"] += self._scores(network(each.rows), each.documents)
                advance(len(prose))
        # Taking the best of several lengths errs in the default method's favour, which is the safe side.
        limit = max(limits, key=lambda words: sum(by_limit[words]))
        best = max((limit, None), key=lambda words: sum(by_limit[words]))
        scores = {name: np.array(values) for name, values in {"default": by_limit[best], **learned}.items()}
        return Choice(scores, len(self.rounds) - 1, limit, best)

    def archive(self, choice: Choice, folder: Path) -> None:
        """Store the light model if it was kept, or else the default method at the length that did best."""
        model = self._model(self._weights[None] if choice.kept == "light" else None, choice.words)
        write_json(folder / LIGHT_FILE, model.stored(self.setup.corpus.language))
        describe_archive(folder, self.light, list(self.setup.experiment.plugins))
        write_card(self.setup, folder, choice.report())

    def _sample(self, most: int) -> list[_Pair]:
        totals, generator = self.setup.corpus.totals["train"], np.random.default_rng(self.setup.experiment.seed)
        fitting = max(_MOST_WORDS * totals["documents"] // max(totals["words"], 1), FEWEST_DOCUMENTS)
        rows = sorted(generator.permutation(totals["documents"])[: min(most, fitting)].tolist())
        if len(rows) < totals["documents"]:
            limits = f"since it takes at most {most:,} documents and {_MOST_WORDS:,} words"
            console.note(f"The light model learns from {len(rows):,} random training documents, {limits}.")
        documents = list(self.setup.documents("train", set(rows)))
        keys = list(map(_key, documents))
        distinct = dict.fromkeys(keys)
        folds = dict(zip(distinct, (generator.permutation(len(distinct)) % FOLDS).tolist(), strict=True))
        return [_Pair(row, each, key, folds[key]) for row, each, key in zip(rows, documents, keys, strict=True)]

    def _rounds(self, pairs: Sequence[_Pair]) -> list[_Round]:
        """Hold out the validation split and, until that makes enough documents, one fold after another."""
        seen = {pair.key for pair in pairs}
        unseen = (each for each in self.setup.documents("validation") if _key(each) not in seen)
        rounds = [_Round(list(islice(unseen, _MOST_VALIDATION)))]
        # A network takes long on a large corpus, and is not trained again while validation has any say.
        is_large = len(pairs) < self.setup.corpus.totals["train"]["documents"]
        enough = FEWEST_DOCUMENTS if is_large else _ENOUGH_HELD_OUT
        for fold in range(FOLDS if len(seen) >= FOLDS else 0):
            if sum(len(each.documents) for each in rounds) < enough:
                held = [pair for pair in pairs if pair.fold == fold]
                rounds.append(_Round([pair.document for pair in held], fold, [pair.row for pair in held]))
        return rounds if any(each.documents for each in rounds) else [_Round([pair.document for pair in pairs])]

    def _fit(self, pairs: Sequence[_Pair]) -> Fitting | None:
        single = [pair for pair in pairs if not pair.document.members]
        if sets := len(pairs) - len(single):
            console.note(f"The light model can't learn from the {sets:,} rows that have several documents.")
        if len({pair.key for pair in single}) < FEWEST_DOCUMENTS:
            return None
        lessons, folds = [], []
        with console.progress("Reading for the light model", len(single)) as advance:
            for pair in single:
                if (prose := self._prose(pair.document)).spans:
                    lessons.append(Lesson.of(prose))
                    folds.append(pair.fold)
                advance()
        return Fitting(lessons, folds, self.setup.experiment.seed) if lessons else None

    def _model(self, weights: Weights | None, words: int | None) -> Light:
        model = self.light.build()
        model.weights, model.words = weights, words
        return model

    def _prose(self, document: Candidates) -> Candidates:
        """Find the prose once, for all the light model's settings."""
        return prose_candidates(document, self.light.options["readable"], with_headings=True)

    def _scores(self, model: Summarizer, documents: Sequence[Candidates]) -> list[float]:
        pairs = zip(documents, model.summarize_documents(documents, Length()), strict=True)
        return [100 * self.tokenizer.rouge(summary.text, each.references)["rouge1"] for each, summary in pairs]


def _key(document: Candidates) -> int:
    return key_and_words(document.text)[0]
