"""The default method, which needs no training."""

from bisect import insort
from collections.abc import Sequence
from operator import mul
from typing import Any

import numpy as np

from summkit.config import NonNegative
from summkit.extractive.methods.conversation import ending
from summkit.extractive.methods.emphasis import statement_of_purpose
from summkit.extractive.methods.framing import frame_of
from summkit.extractive.methods.gains import Gains, gains
from summkit.summarizer import Length, Ranker
from summkit.summarizer.model import Traits
from summkit.summarizer.narrowing import with_answer, without_unrelated
from summkit.summarizer.options import DEFAULT_SENTENCES
from summkit.summarizer.ranking import Ranking
from summkit.summarizer.selection import FULL_SHARE, PATIENCE, Selection, extract
from summkit.summarizer.summary import Summary
from summkit.text import Candidates
from summkit.text.digests.search import SENTENCE_WORDS, best_sentences
from summkit.text.structure.lists import as_list, is_list

_ITEM_WORDS = 10
_SHORT_SUMMARY = 150
"""In words. A longer summary has room for what leads up to the statement of purpose."""


@Ranker.register("coverage")
class Coverage(Ranker):
    """Takes the sentences that best cover the words which a summary is likely to have, and favours early ones."""

    traits = Traits(ranks=True, readable=True, reads_all_sources=True, reads_wordless=True)

    def __init__(self, *, position_weight: NonNegative = 1.0, **common: Any) -> None:
        super().__init__(**common)
        self.position_weight = position_weight

    def is_default_method(self) -> bool:
        return type(self) is Coverage

    def score(self, candidates: Candidates) -> Sequence[float]:
        return self._rank(candidates, Length()).scores

    def rank(self, documents: Sequence[Candidates], length: Length) -> list[Ranking]:
        """Rank by what each sentence adds to the ones before it, unless a subclass has scores of its own."""
        if type(self).score is not Coverage.score:
            return super().rank(documents, length)
        return [self._rank(candidates, length) for candidates in documents]

    def summarize_batch(self, documents: Sequence[Candidates], length: Length) -> list[Summary]:
        if type(self).score is not Coverage.score or not self.position_weight:
            return super().summarize_batch(documents, length)
        return [self._extract(each, length) for each in documents]

    def _extract(self, candidates: Candidates, length: Length) -> Summary:
        """Open with the title and the statement of purpose, or end on a thread's decision, and pick the rest."""
        if not candidates.outline or candidates.request or (candidates.members and not candidates.is_thread):
            return self._picked(candidates, length)
        if candidates.is_thread:
            last = ending(candidates, gains(candidates, SENTENCE_WORDS, self.position_weight)[0])
            return self._picked(candidates.but(answer=_if_it_fits(last, candidates, length)), length)
        if is_list(candidates) and (length == Length() or _has_more_than(candidates, length, 1)):
            candidates = as_list(candidates, length.sentences or (length.budget(candidates) or 0) // _ITEM_WORDS)
        frame = frame_of(candidates, length, (purpose := statement_of_purpose(candidates)) is not None)
        if (purpose := _if_it_fits(purpose, candidates, frame.length)) is not None:
            words = frame.length.budget(candidates) or SENTENCE_WORDS * (frame.length.sentences or DEFAULT_SENTENCES)
            opens = words <= _SHORT_SUMMARY and _has_more_than(candidates, frame.length, 2, purpose)
            candidates = candidates.without(range(purpose * opens)).but(answer=purpose)
        return frame.around(self._picked(frame.rest_of(candidates), frame.length), candidates)

    def _picked(self, candidates: Candidates, length: Length) -> Summary:
        return extract(candidates, self.rank([candidates], length)[0], length)

    def narrow(self, candidates: Candidates, length: Length) -> Candidates:
        """Keep the whole document, which it weighs by relevance, so as to know what is said outside the passages."""
        return with_answer(candidates if length.sentences else without_unrelated(candidates), length)

    def _rank(self, candidates: Candidates, length: Length) -> Ranking:
        budget = length.budget(candidates)
        room, in_words = (length.sentences or DEFAULT_SENTENCES, False) if budget is None else (budget, True)
        if len(candidates.members) > 1 and not candidates.is_thread:
            return _digest(candidates, room, in_words)
        alone, gains_after = gains(candidates, room if in_words else room * SENTENCE_WORDS, self.position_weight)
        if candidates.outline:
            order = _best_with_antecedents(Selection(candidates, room, in_words), alone, gains_after)
        else:
            order = _best_of_plain_text(candidates, room, in_words, alone, gains_after)
        return Ranking(order, (alone / (alone.max() or 1)).tolist())


def _has_more_than(candidates: Candidates, length: Length, times: int, first: int = 0) -> bool:
    """Tell whether the prose from that sentence on is so many times the length, so that some of it can be spared."""
    if (budget := length.budget(candidates)) is None:
        return sum(candidates.eligible[first:]) > times * (length.sentences or DEFAULT_SENTENCES)
    return bool(candidates.term_counts.lengths[first:][candidates.eligible[first:]].sum() > times * budget)


def _if_it_fits(index: int | None, candidates: Candidates, length: Length) -> int | None:
    budget = length.budget(candidates)
    return index if index is None or budget is None or candidates.word_count(index) <= budget else None


def _digest(pool: Candidates, room: int, in_words: bool) -> Ranking:
    choice = best_sentences(pool, room, in_words)
    order = list(dict.fromkeys([*choice.picks, *np.argsort(-choice.scores, kind="stable").tolist()]))
    scores = choice.scores.tolist()
    return Ranking(order, scores, len(choice.picks), is_final=True) if choice.picks else Ranking(order, scores)


def _best_of_plain_text(
    candidates: Candidates, room: int, in_words: bool, worth: np.ndarray, after: Gains
) -> list[int]:
    costs = np.array([candidates.word_count(index) if in_words else 1 for index in range(len(worth))])
    seen: dict[str, int] = {}
    fresh = np.array([seen.setdefault(" ".join(s.lower().split()), n) == n for n, s in enumerate(candidates.sentences)])
    taken, order = np.zeros(len(worth), dtype=bool), list[int]()
    while len(fitting := np.flatnonzero(fresh & ~taken & (costs <= room))):
        best = fitting[np.argsort(-worth[fitting], kind="stable")[: _picks_at_once(order)]]
        best = best[costs[best].cumsum() <= room]
        taken[best], room = True, room - costs[best].sum()
        order += best.tolist()
        worth = after(taken)
    rest = np.lexsort((-worth, ~fresh))
    return order + rest[~taken[rest]].tolist()


def _best_with_antecedents(selection: Selection, worth: np.ndarray, after: Gains) -> list[int]:
    """Pick greedily. A sentence is worth the mean of itself and the antecedents that it brings along."""
    taken = np.zeros(len(worth), dtype=bool)
    least = (1 - FULL_SHARE) * selection.limit if selection.in_words else 0
    if selection.picks:
        taken[selection.picks] = True
        worth = after(taken)
    while selection.room > least:
        before, bundles = len(selection.picks), list[tuple[float, int, list[int]]]()
        wanted = _picks_at_once(selection.picks)
        ranked = (-worth).argsort(kind="stable")
        for index in ranked[~taken[ranked]][: PATIENCE + wanted].tolist():
            if len(bundles) >= wanted and worth[index] <= -bundles[wanted - 1][0]:
                break
            if len(bundle := selection.bundle(index)) == 1:
                insort(bundles, (-worth[index], index, bundle))
            elif bundle:
                costs = list(map(selection.cost, bundle))
                insort(bundles, (-sum(map(mul, worth[bundle].tolist(), costs)) / sum(costs), index, bundle))
        for place, (_, index, bundle) in enumerate(bundles[:wanted]):
            selection.add(selection.bundle(index) if place else bundle)
        if len(selection.picks) == before:
            break
        taken[selection.picks[before:]] = True
        worth = after(taken) if selection.room > least else worth
    rest = np.argsort(-worth, kind="stable")
    return selection.picks + rest[~taken[rest]].tolist()


def _picks_at_once(picks: Sequence[int]) -> int:
    """Return one at first and then a share of the picks so far, which keeps long summaries cheap."""
    return 1 + len(picks) // 32 * 8
