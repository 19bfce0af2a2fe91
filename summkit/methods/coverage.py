"""The default method, which needs no training."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from summkit.config import NonNegative
from summkit.methods.term_counts import TermCounts
from summkit.summarizer import Length, Summarizer
from summkit.summarizer.method import Method
from summkit.summarizer.ranking import DEFAULT_SENTENCES, Ranking
from summkit.text import Document
from summkit.text.tokens import is_closed

# These five were chosen on validation and training rows of news, patents and papers together.
_OPENING_SENTENCES = 28
_MENTION_DECAY = 0.5
_SENTENCE_DECAY = 0.07
_STOP_WORD_WORTH = 0.5
_OVERHEAD_WORDS = 5

_FRAGMENT_WORTH = 0.25
_FEWEST_WORDS = 4
_SENTENCE_WORDS = 25
# A sentence counts as a repeat to the degree that less than this share of its content words is new.
_NEW_SHARE = 0.2
# After this many picks, each pass takes a share of the picks so far, which keeps long summaries cheap.
_SINGLE_PICKS = 32


@Summarizer.register("coverage")
class Coverage(Method):
    """Takes the sentences that best cover the words which a summary is likely to have, and favours early ones."""

    def __init__(self, *, position_weight: NonNegative = 1.0, **common: Any) -> None:
        super().__init__(**common)
        self.position_weight = position_weight

    def rank(self, documents: Sequence[Document], length: Length) -> list[Ranking]:
        return [self._rank(document, length) for document in documents]

    def _rank(self, document: Document, length: Length) -> Ranking:
        table, budget = TermCounts.of(document), length.word_budget(document.text)
        wanted = length.sentences or DEFAULT_SENTENCES
        rates = self._rates(table, wanted * _SENTENCE_WORDS if budget is None else budget)
        # If a summary's count of a term is geometric with that mean, it has a k-th copy with chance again^k.
        again = rates / (1 + rates)
        worth = (rates * np.where(table.is_content, 1, _STOP_WORD_WORTH))[table.terms]
        worth *= 1 - again[table.terms] ** table.counts
        merit = self._priors(document, table) / (table.lengths + _OVERHEAD_WORDS)

        costs = np.array([1 if budget is None else len(sentence.split()) for sentence in document.sentences])
        room = wanted if budget is None else budget
        alone = gains = merit * table.by_sentence(worth)
        fresh = _first_copies(document.sentences)
        taken, order = np.zeros(len(merit), dtype=bool), list[int]()
        while len(fitting := np.flatnonzero(fresh & ~taken & (costs <= room))):
            best = fitting[np.argsort(-gains[fitting], kind="stable")[: 1 + len(order) // _SINGLE_PICKS * 8]]
            best = best[costs[best].cumsum() <= room]
            taken[best], room = True, room - costs[best].sum()
            order += best.tolist()
            covered = table.by_term(table.counts * taken[table.sentences])
            gains = merit * table.by_sentence(worth * (again**covered)[table.terms]) * _novelty(table, covered)
        rest = np.lexsort((-gains, ~fresh))
        return Ranking(order + rest[~taken[rest]].tolist(), (alone / (alone.max() or 1)).tolist())

    def _rates(self, table: TermCounts, words: int) -> np.ndarray:
        """How often a summary of this many words is expected to have each term."""
        weights = (1 + np.arange(len(table.lengths)) / _OPENING_SENTENCES) ** (-_MENTION_DECAY * self.position_weight)
        counts = table.by_term(table.counts * weights[table.sentences])
        return words * counts / (counts.sum() or 1)

    def _priors(self, document: Document, table: TermCounts) -> np.ndarray:
        """Lower for later sentences, and for headings and other fragments."""
        closed = np.array([is_closed(sentence) for sentence in document.sentences])
        whole = closed & (table.lengths >= _FEWEST_WORDS)
        places = np.cumsum(whole) - whole
        return (1 + places) ** (-_SENTENCE_DECAY * self.position_weight) * np.where(whole, 1, _FRAGMENT_WORTH)


def _novelty(table: TermCounts, covered: np.ndarray) -> np.ndarray:
    content = table.is_content[table.terms]
    new = table.by_sentence(content & (covered == 0)[table.terms]) / table.by_sentence(content).clip(1)
    return (new / _NEW_SHARE).clip(0.01, 1)


def _first_copies(sentences: Sequence[str]) -> np.ndarray:
    seen: dict[str, int] = {}
    return np.array([seen.setdefault(" ".join(each.lower().split()), n) == n for n, each in enumerate(sentences)])
