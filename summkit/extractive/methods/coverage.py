"""The default method, which needs no training."""

from bisect import insort
from collections.abc import Callable, Sequence
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from summkit.config import NonNegative
from summkit.extractive.methods.emphasis import emphasis, titles
from summkit.summarizer import Length, Ranker
from summkit.summarizer.model import Traits
from summkit.summarizer.narrowing import with_answer, without_unrelated
from summkit.summarizer.options import DEFAULT_SENTENCES
from summkit.summarizer.ranking import Ranking
from summkit.summarizer.selection import FULL_SHARE, PATIENCE, Selection
from summkit.text import Candidates
from summkit.text.digests.search import RELEVANCE_POWER, SENTENCE_WORDS, best_sentences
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


_TUNINGS = {"en": _Tuning(0.07, 0.5, 5, 0)}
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


@Ranker.register("coverage")
class Coverage(Ranker):
    """Takes the sentences that best cover the words which a summary is likely to have, and favours early ones."""

    traits = Traits(ranks=True, readable=True, reads_all_sources=True, reads_wordless=True)

    def __init__(self, *, position_weight: NonNegative = 1.0, **common: Any) -> None:
        super().__init__(**common)
        self.position_weight = position_weight

    def score(self, candidates: Candidates) -> Sequence[float]:
        return self._rank(candidates, Length()).scores

    def rank(self, documents: Sequence[Candidates], length: Length) -> list[Ranking]:
        return [self._rank(candidates, length) for candidates in documents]

    def narrow(self, candidates: Candidates, length: Length) -> Candidates:
        """It weighs the whole document by relevance, and so also knows what is said outside the passages."""
        return with_answer(candidates if length.sentences else without_unrelated(candidates), length)

    def _rank(self, candidates: Candidates, length: Length) -> Ranking:
        budget = length.budget(candidates)
        room, in_words = (length.sentences or DEFAULT_SENTENCES, False) if budget is None else (budget, True)
        if len(candidates.members) > 1:
            return _digest(candidates, room, in_words)
        table = candidates.table
        tuning = _TUNINGS.get(candidates.language.for_text("").code, _ELSEWHERE)
        # A book doesn't say the most at its start, and of its thousands of sentences some are all stop words.
        book = candidates.is_book
        position_weight = 0 if book else self.position_weight
        relevance = np.ones(1)
        if candidates.relevance is not None:
            relevance = candidates.relevance
            # The more a request tells the sentences apart, the less their places matter.
            position_weight *= _POSITION_IF_FLAT * relevance.min() / (relevance.max() or 1)
        elif candidates.request:
            position_weight *= _POSITION_IF_GENERAL
        rates = _rates(table, room if in_words else room * SENTENCE_WORDS, position_weight, relevance)
        if candidates.request:
            rates[table.terms_of(candidates.language.filler_words)] = 0
        if named := titles(candidates):
            counts = table.by_term(np.isin(table.sentences, named)) * table.is_content
            rates += _TITLE_SHARE * rates.sum() * counts / max(counts.sum(), _TITLE_WORDS)
        # If a summary's count of a term is geometric with that mean, it has a k-th copy with chance again^k.
        again = rates / (1 + rates)
        worth = (rates * np.where(table.is_content, 1, 0 if book else tuning.stop_word_worth))[table.terms]
        worth *= 1 - again[table.terms] ** table.counts
        priors = _priors(candidates, table, tuning.sentence_decay * position_weight)
        merit = priors * relevance**RELEVANCE_POWER / (_costs(candidates, table, tuning) + tuning.overhead_words)
        content = table.is_content[table.terms]
        content_words = np.maximum(table.by_sentence(content), 1)
        if candidates.outline:
            merit *= emphasis(candidates) ** min(self.position_weight, 1) * np.minimum(
                content_words / _TELLING_WORDS, 1
            )

        def gains_after(taken: np.ndarray) -> np.ndarray:
            covered = table.by_term(table.counts * taken[table.sentences])
            new = table.by_sentence(content & (covered == 0)[table.terms]) / content_words
            left = np.power(again, covered, out=np.ones(len(again)), where=covered > 0)
            return (
                merit * table.by_sentence(worth * left[table.terms]) * np.minimum(np.maximum(new / _NEW_SHARE, 0.01), 1)
            )

        alone = merit * table.by_sentence(worth)
        if candidates.outline:
            order = _best_passage(Selection(candidates, room, in_words), alone, gains_after)
        else:
            order = _best_of_plain_text(candidates, room, in_words, alone, gains_after)
        return Ranking(order, (alone / (alone.max() or 1)).tolist())


def _digest(pool: Candidates, room: int, in_words: bool) -> Ranking:
    choice = best_sentences(pool, room, in_words)
    order = list(dict.fromkeys([*choice.picks, *np.argsort(-choice.scores, kind="stable").tolist()]))
    scores = choice.scores.tolist()
    return Ranking(order, scores, len(choice.picks), is_final=True) if choice.picks else Ranking(order, scores)


def _best_of_plain_text(
    candidates: Candidates, room: int, in_words: bool, gains: np.ndarray, after: _Gains
) -> list[int]:
    costs = np.array([candidates.word_count(index) if in_words else 1 for index in range(len(gains))])
    fresh = _first_copies(candidates.sentences)
    taken, order = np.zeros(len(gains), dtype=bool), list[int]()
    while len(fitting := np.flatnonzero(fresh & ~taken & (costs <= room))):
        best = fitting[np.argsort(-gains[fitting], kind="stable")[: _picks_at_once(order)]]
        best = best[costs[best].cumsum() <= room]
        taken[best], room = True, room - costs[best].sum()
        order += best.tolist()
        gains = after(taken)
    rest = np.lexsort((-gains, ~fresh))
    return order + rest[~taken[rest]].tolist()


def _best_passage(selection: Selection, gains: np.ndarray, after: _Gains) -> list[int]:
    """Pick greedily. A sentence is worth the mean of itself and the antecedents that it brings along."""
    taken = np.zeros(len(gains), dtype=bool)
    least = (1 - FULL_SHARE) * selection.limit if selection.in_words else 0
    if selection.picks:
        taken[selection.picks] = True
        gains = after(taken)
    while selection.room > least:
        before, bundles = len(selection.picks), list[tuple[float, int, list[int]]]()
        wanted = _picks_at_once(selection.picks)
        ranked = (-gains).argsort(kind="stable")
        for index in ranked[~taken[ranked]][: PATIENCE + wanted].tolist():
            if len(bundles) >= wanted and gains[index] <= -bundles[wanted - 1][0]:
                break
            if len(bundle := selection.bundle(index)) == 1:
                insort(bundles, (-gains[index], index, bundle))
            elif bundle:
                costs = list(map(selection.cost, bundle))
                insort(bundles, (-sum(map(mul, gains[bundle].tolist(), costs)) / sum(costs), index, bundle))
        for place, (_, index, bundle) in enumerate(bundles[:wanted]):
            selection.add(selection.bundle(index) if place else bundle)
        if len(selection.picks) == before:
            break
        taken[selection.picks[before:]] = True
        gains = after(taken) if selection.room > least else gains
    rest = np.argsort(-gains, kind="stable")
    return selection.picks + rest[~taken[rest]].tolist()


def _picks_at_once(picks: Sequence[int]) -> int:
    return 1 + len(picks) // _SINGLE_PICKS * 8


def _rates(table: TermCounts, words: int, position_weight: float, relevance: np.ndarray) -> np.ndarray:
    """How often a summary of this many words is expected to have each term."""
    weights = (1 + np.arange(len(table.lengths)) / _OPENING_SENTENCES) ** (-_MENTION_DECAY * position_weight)
    counts = table.by_term(table.counts * (weights * relevance)[table.sentences])
    return words * counts / (counts.sum() or 1)


def _costs(candidates: Candidates, table: TermCounts, tuning: _Tuning) -> np.ndarray:
    """In words of the document's mean length."""
    if not tuning.letters_share:
        return table.lengths
    letters = np.array([end - start for start, end in candidates.spans])
    return table.lengths + tuning.letters_share * (letters * table.lengths.sum() / letters.sum() - table.lengths)


def _priors(candidates: Candidates, table: TermCounts, decay: float) -> np.ndarray:
    """Lower for later sentences, and for headings and other fragments."""
    is_closed = candidates.language.ends_sentence if candidates.outline else candidates.language.is_closed
    closed = np.array(list(map(is_closed, candidates.sentences)))
    whole = closed & (table.lengths >= _FEWEST_WORDS)
    places = np.cumsum(whole) - whole
    return (1 + places) ** -decay * np.where(whole, 1, _FRAGMENT_WORTH)


def _first_copies(sentences: Sequence[str]) -> np.ndarray:
    seen: dict[str, int] = {}
    return np.array([seen.setdefault(" ".join(each.lower().split()), n) == n for n, each in enumerate(sentences)])
