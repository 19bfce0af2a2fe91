"""Fitting the light model's weights, with scikit-learn."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from threadpoolctl import ThreadpoolController

from summkit.extractive.light.gram_figures import gram_figures
from summkit.extractive.light.linear import BUCKETS, Figures, Linear
from summkit.extractive.light.sentence_figures import COLUMNS, sentence_figures
from summkit.extractive.light.stemmed import Stemmed
from summkit.extractive.light.weights import LengthRule, Weights, room_for
from summkit.extractive.methods.extract_search import ORDERS
from summkit.extractive.methods.grams import Grams, changes
from summkit.summarizer import Length
from summkit.text import Candidates

FOLDS = 5
_THREADS = ThreadpoolController()
_SENTENCES_A_DOCUMENT, _BEST = 100, 15
_SPREAD = 0.3  # Of a dense column, once it is scaled. It sets how much evidence its weight needs, beside a word's.
_DEFAULT_WEIGHTS = np.eye(COLUMNS)[0] * 2
"""The sentences' weights are shrunk towards these, which rank as the default method does."""


@dataclass(frozen=True)
class Lesson:
    """A document, and for each occurrence of its words and bigrams, whether the reference has that many."""

    stemmed: Stemmed
    figures: Figures
    found: list[np.ndarray]
    words: int

    @classmethod
    def of(cls, candidates: Candidates) -> "Lesson":
        stemmed = Stemmed.of(candidates)
        reference = stemmed.reference()
        found = [grams.matched(Grams.of(reference, order)) for order, grams in zip(ORDERS, stemmed.grams, strict=True)]
        return cls(stemmed, sentence_figures(stemmed), found, len(reference.tokens))

    def merits(self) -> np.ndarray:
        """Rate each sentence by the share of it that the reference has. Only the best matter, so they are stretched."""
        lengths = self.stemmed.text.lengths
        hits = np.zeros(len(lengths))
        for grams, found in zip(self.stemmed.grams, self.found, strict=True):
            # An n-gram counts in each sentence that has it, and there as often as the reference has it.
            runs = np.flatnonzero(changes(grams.numbers) | changes(grams.sentences))
            copies = np.arange(len(found)) - runs.repeat(np.diff(runs, append=len(found)))
            hits += np.bincount(grams.sentences, found[grams.firsts[grams.numbers] + copies], len(lengths))
        return _standardized(np.exp(0.7 * _standardized(hits / (lengths + 5)).clip(max=4)))


class Fitting:
    """Fits weights to all the lessons, or to all but one of their `FOLDS` folds.

    The n-grams' models learn from the scores of sentence models that did not see their document, since those of
    one that did are too good to be true.
    """

    def __init__(self, lessons: Sequence[Lesson], folds: Sequence[int], seed: int) -> None:
        self.length = _length_rule(lessons)
        generator, self.sentences = np.random.default_rng(seed), dict[int | None, Linear]()
        table = _Table([_sentence_rows(each, generator) for each in lessons], folds)
        for fold in (None, *range(FOLDS)):
            fitted = table.fit(Ridge(alpha=20, solver="sparse_cg", tol=1e-2), fold)
            self.sentences[fold] = Linear(fitted.dense + _DEFAULT_WEIGHTS, fitted.hashed, 0.0)
        rows = [self._gram_rows(each, self.sentences[fold]) for each, fold in zip(lessons, folds, strict=True)]
        self.tables = [_Table(of_order, folds) for of_order in zip(*rows, strict=True)]

    def weights(self, without: int | None = None) -> Weights:
        grams = tuple(table.fit(LogisticRegression(max_iter=60), without) for table in self.tables)
        return Weights(self.length, self.sentences[without], grams)

    def _gram_rows(self, lesson: Lesson, model: Linear) -> list["_Rows"]:
        stemmed, scores, words = lesson.stemmed, model(lesson.figures), self.length(lesson.stemmed)
        allowed = np.isfinite(room_for(stemmed, scores, Length(), words).costs)
        tables = gram_figures(stemmed, scores, allowed if allowed.any() else stemmed.eligible, words)
        return [
            _Rows(figures.dense, _hashed(figures), found[wanted])
            for (wanted, figures), found in zip(tables, lesson.found, strict=True)
        ]


@dataclass(frozen=True)
class _Rows:
    dense: np.ndarray
    hashed: sparse.csr_array
    targets: np.ndarray


class _Table:
    """The rows of all the documents, with the dense columns scaled alike and the unused buckets left out."""

    def __init__(self, documents: Sequence[_Rows], folds: Sequence[int]) -> None:
        dense = np.concatenate([each.dense for each in documents])
        hashed = sparse.vstack([each.hashed for each in documents], format="csr")
        self.mean, self.scale = dense.sum(0) / max(len(dense), 1), _SPREAD / (_deviations(dense) + 0.01)
        self.used = np.flatnonzero(np.bincount(hashed.indices, minlength=BUCKETS))
        scaled = sparse.csr_array((dense - self.mean) * self.scale)
        self.matrix = sparse.hstack([scaled, hashed[:, self.used]], format="csr", dtype=np.float32)
        self.targets = np.concatenate([each.targets for each in documents])
        self.folds = np.repeat(folds, [len(each.targets) for each in documents])

    def fit(self, learner: Ridge | LogisticRegression, without: int | None) -> Linear:
        kept, hashed = self.folds != without, np.zeros(BUCKETS)
        if len(np.unique(targets := self.targets[kept])) < 2:  # As where no reference has a bigram of its document.
            return Linear(np.zeros(len(self.mean)), hashed, 10.0 if targets.any() else -10.0)
        # More steps gain nothing. Nor do more threads, with which a busy machine takes several times as long.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), _THREADS.limit(limits=1):
            weights = learner.fit(self.matrix[kept], targets).coef_.ravel().astype(float)
        dense = weights[: len(self.mean)] * self.scale
        hashed[self.used] = weights[len(self.mean) :].round(4)
        return Linear(dense, hashed, float(np.ravel(learner.intercept_)[0] - dense @ self.mean))


def _sentence_rows(lesson: Lesson, generator: np.random.Generator) -> _Rows:
    """Of a long document, take the best sentences, the default method's best, and a sample of the rest."""
    dense, merits = lesson.figures.dense, lesson.merits()
    dense, turns = dense - dense.mean(0), generator.random(len(merits))  # Sentences compete only within a document.
    for values in (merits, dense[:, 0]):
        turns[np.argsort(-values, kind="stable")[:_BEST]] = 0
    kept = turns.argsort(kind="stable")[:_SENTENCES_A_DOCUMENT]
    return _Rows(dense[kept], _hashed(lesson.figures)[kept], (merits - dense @ _DEFAULT_WEIGHTS)[kept])


def _length_rule(lessons: Sequence[Lesson]) -> LengthRule:
    """Fit a line to the logarithms. With little evidence, all summaries are equally long."""
    sizes, words = np.log1p([[len(each.stemmed.text.tokens), each.words] for each in lessons]).T
    spread = sizes - sizes.mean()
    power = float(np.clip(spread @ words / (spread @ spread + 2), 0, 1))
    return LengthRule(float(np.exp(words.mean() - power * sizes.mean())), power)


def _hashed(figures: Figures) -> sparse.csr_array:
    return sparse.csr_array((figures.values, (figures.rows, figures.buckets)), shape=(len(figures.dense), BUCKETS))


def _deviations(table: np.ndarray) -> np.ndarray:
    return table.std(0) if len(table) else np.zeros(table.shape[1])


def _standardized(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 1e-3)
