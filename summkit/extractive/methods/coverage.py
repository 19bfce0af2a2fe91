"""The default method, which needs no training."""

from bisect import insort
from collections.abc import Callable, Sequence
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from summkit.config import NonNegative
from summkit.extractive.methods.emphasis import emphasis, titles
from summkit.summarizer import Length, Summarizer
from summkit.summarizer.method import Method
from summkit.summarizer.narrowing import with_answer, without_unrelated
from summkit.summarizer.ranking import DEFAULT_SENTENCES, Ranking, Settled
from summkit.summarizer.selection import FULL_SHARE, PATIENCE, Passage
from summkit.text import Document
from summkit.text.body import Body
from summkit.text.digests.pool import Pool
from summkit.text.digests.search import RELEVANCE_POWER, SENTENCE_WORDS, best_sentences
from summkit.text.stop_words import SPOKEN_WORDS
from summkit.text.term_counts import TermCounts

# These were chosen on validation and training rows of news, patents and papers together.
_OPENING_SENTENCES = 28
_MENTION_DECAY = 0.5


class _Tuning(NamedTuple):
    sentence_decay: float
    stop_word_worth: float
    overhead_words: float
    letters_share: float
    """How far a sentence's cost is in its letters, as words differ more in length where they are compounds."""


_ENGLISH = _Tuning(0.07, 0.5, 5, 0)
# On the validation splits of OrangeSum, Klexikon, VCSum and Japanese Wikinews together.
_ELSEWHERE = _Tuning(0.04, 0.85, 2, 0.5)

# And these on the validation splits of QMSum, SQuALITY and NEWTS.
_POSITION_IF_FLAT = 2.5
_POSITION_IF_GENERAL = 0.5

_TELLING_WORDS = 5
"""With fewer distinct content words, a sentence is mostly a filler."""
_TITLE_SHARE = 0.08
_TITLE_WORDS = 4
_FRAGMENT_WORTH = 0.25
_FEWEST_WORDS = 4
# A sentence counts as a repeat to the degree that less than this share of its content words is new.
_NEW_SHARE = 0.2
# After this many picks, each pass takes a share of the picks so far, which keeps long summaries cheap.
_SINGLE_PICKS = 32

_Gains = Callable[[np.ndarray], np.ndarray]
"""What each sentence would add to those that are taken."""


@Summarizer.register("coverage")
class Coverage(Method):
    """Takes the sentences that best cover the words which a summary is likely to have, and favours early ones."""

    honours = frozenset({"focus", "sources"})

    def __init__(self, *, position_weight: NonNegative = 1.0, **common: Any) -> None:
        super().__init__(**common)
        self.position_weight = position_weight

    def rank(self, documents: Sequence[Document], length: Length) -> list[Ranking]:
        return [self._rank(document, length) for document in documents]

    def _narrowed(self, body: Body, length: Length) -> Body:
        """It weighs the whole document by relevance, and so also knows what is said outside the passages."""
        return with_answer(body if length.sentences else without_unrelated(body), length)

    def _rank(self, document: Document, length: Length) -> Ranking:
        budget = length._budget(document)
        room, in_words = (length.sentences or DEFAULT_SENTENCES, False) if budget is None else (budget, True)
        if isinstance(document, Pool) and len(document.members) > 1:
            return _digest(document, room, in_words)
        body = document if isinstance(document, Body) else None
        table = body.table if body else TermCounts.of(document)
        tuning = _ENGLISH if document.language._of("").is_english else _ELSEWHERE
        # A book doesn't say the most at its start, and of its thousands of sentences some are all stop words.
        book = bool(body and body.is_book)
        position_weight = 0 if book else self.position_weight
        relevance = np.ones(1)
        if body and body.relevance is not None:
            relevance = body.relevance
            # The more a request tells the sentences apart, the less their places matter.
            position_weight *= _POSITION_IF_FLAT * relevance.min() / (relevance.max() or 1)
        elif document.request:
            position_weight *= _POSITION_IF_GENERAL
        rates = _rates(table, room if in_words else room * SENTENCE_WORDS, position_weight, relevance)
        if document.request and document.language.is_english:
            rates[table.terms_of(SPOKEN_WORDS)] = 0
        if body and (named := titles(body)):
            counts = table.by_term(np.isin(table.sentences, named)) * table.is_content
            rates += _TITLE_SHARE * rates.sum() * counts / max(counts.sum(), _TITLE_WORDS)
        # If a summary's count of a term is geometric with that mean, it has a k-th copy with chance again^k.
        again = rates / (1 + rates)
        worth = (rates * np.where(table.is_content, 1, 0 if book else tuning.stop_word_worth))[table.terms]
        worth *= 1 - again[table.terms] ** table.counts
        priors = _priors(document, table, tuning.sentence_decay * position_weight)
        merit = priors * relevance**RELEVANCE_POWER / (_costs(document, table, tuning) + tuning.overhead_words)
        content = table.is_content[table.terms]
        content_words = np.maximum(table.by_sentence(content), 1)
        if body:
            merit *= emphasis(body) ** min(self.position_weight, 1) * np.minimum(content_words / _TELLING_WORDS, 1)

        def gains_after(taken: np.ndarray) -> np.ndarray:
            covered = table.by_term(table.counts * taken[table.sentences])
            new = table.by_sentence(content & (covered == 0)[table.terms]) / content_words
            left = np.power(again, covered, out=np.ones(len(again)), where=covered > 0)
            return (
                merit * table.by_sentence(worth * left[table.terms]) * np.minimum(np.maximum(new / _NEW_SHARE, 0.01), 1)
            )

        alone = merit * table.by_sentence(worth)
        if body:
            order = _best_passage(Passage(body, room, in_words), alone, gains_after)
        else:
            order = _best_sentences(document, room, in_words, alone, gains_after)
        return Ranking(order, (alone / (alone.max() or 1)).tolist())


def _digest(pool: Pool, room: int, in_words: bool) -> Ranking:
    choice = best_sentences(pool, room, in_words)
    order = list(dict.fromkeys([*choice.picks, *np.argsort(-choice.scores, kind="stable").tolist()]))
    scores = choice.scores.tolist()
    return Settled(order, scores, len(choice.picks)) if choice.picks else Ranking(order, scores)


def _best_sentences(document: Document, room: int, in_words: bool, gains: np.ndarray, after: _Gains) -> list[int]:
    costs = np.array([document._size(index) if in_words else 1 for index in range(len(gains))])
    fresh = _first_copies(document.sentences)
    taken, order = np.zeros(len(gains), dtype=bool), list[int]()
    while len(fitting := np.flatnonzero(fresh & ~taken & (costs <= room))):
        best = fitting[np.argsort(-gains[fitting], kind="stable")[: _picks_at_once(order)]]
        best = best[costs[best].cumsum() <= room]
        taken[best], room = True, room - costs[best].sum()
        order += best.tolist()
        gains = after(taken)
    rest = np.lexsort((-gains, ~fresh))
    return order + rest[~taken[rest]].tolist()


def _best_passage(passage: Passage, gains: np.ndarray, after: _Gains) -> list[int]:
    """A sentence that leans is worth the mean of itself and those that it brings along."""
    taken = np.zeros(len(gains), dtype=bool)
    least = (1 - FULL_SHARE) * passage.limit if passage.in_words else 0
    if passage.picks:
        taken[passage.picks] = True
        gains = after(taken)
    while passage.room > least:
        before, bundles = len(passage.picks), list[tuple[float, int, list[int]]]()
        wanted = _picks_at_once(passage.picks)
        ranked = (-gains).argsort(kind="stable")
        for index in ranked[~taken[ranked]][: PATIENCE + wanted].tolist():
            if len(bundles) >= wanted and gains[index] <= -bundles[wanted - 1][0]:
                break
            if len(bundle := passage.bundle(index)) == 1:
                insort(bundles, (-gains[index], index, bundle))
            elif bundle:
                costs = list(map(passage.cost, bundle))
                insort(bundles, (-sum(map(mul, gains[bundle].tolist(), costs)) / sum(costs), index, bundle))
        for place, (_, index, bundle) in enumerate(bundles[:wanted]):
            passage.add(passage.bundle(index) if place else bundle)
        if len(passage.picks) == before:
            break
        taken[passage.picks[before:]] = True
        gains = after(taken) if passage.room > least else gains
    rest = np.argsort(-gains, kind="stable")
    return passage.picks + rest[~taken[rest]].tolist()


def _picks_at_once(picks: Sequence[int]) -> int:
    return 1 + len(picks) // _SINGLE_PICKS * 8


def _rates(table: TermCounts, words: int, position_weight: float, relevance: np.ndarray) -> np.ndarray:
    """How often a summary of this many words is expected to have each term."""
    weights = (1 + np.arange(len(table.lengths)) / _OPENING_SENTENCES) ** (-_MENTION_DECAY * position_weight)
    counts = table.by_term(table.counts * (weights * relevance)[table.sentences])
    return words * counts / (counts.sum() or 1)


def _costs(document: Document, table: TermCounts, tuning: _Tuning) -> np.ndarray:
    """In words of the document's mean length."""
    if not tuning.letters_share:
        return table.lengths
    letters = np.array([end - start for start, end in document.spans])
    return table.lengths + tuning.letters_share * (letters * table.lengths.sum() / letters.sum() - table.lengths)


def _priors(document: Document, table: TermCounts, decay: float) -> np.ndarray:
    """Lower for later sentences, and for headings and other fragments."""
    is_closed = document.is_closed if isinstance(document, Body) else document.language._is_closed
    closed = np.array(list(map(is_closed, document.sentences)))
    whole = closed & (table.lengths >= _FEWEST_WORDS)
    places = np.cumsum(whole) - whole
    return (1 + places) ** -decay * np.where(whole, 1, _FRAGMENT_WORTH)


def _first_copies(sentences: Sequence[str]) -> np.ndarray:
    seen: dict[str, int] = {}
    return np.array([seen.setdefault(" ".join(each.lower().split()), n) == n for n, each in enumerate(sentences)])
