"""Narrowing the candidates to the passages that bear on a request."""

from collections.abc import Callable, Sequence

import numpy as np

from summkit.summarizer.options import DEFAULT_SENTENCES, Length
from summkit.summarizer.selection import PATIENCE
from summkit.text import Candidates
from summkit.text.checks import LONGEST_CHAIN
from summkit.text.rules.completeness import Grade

CHOICE = 3
"""A ranker gets this many times the summary's length to choose from."""
_RELEVANT = 0.5
"""From this share of the best sentence's relevance, a sentence is on the subject."""
_STANDS_OUT = 0.85
_UNRELATED = 0.2
_ANSWERS = 20
_MISSES = 8


def passages_to_rank(candidates: Candidates, length: Length) -> Candidates:
    candidates, budget = with_answer(candidates, length), length.budget(candidates)
    if budget is None:
        return passages(candidates, length.sentences or 1, CHOICE * (length.sentences or DEFAULT_SENTENCES))
    return passages(without_unrelated(candidates), budget, CHOICE * budget, candidates.language.count_words)


def with_answer(candidates: Candidates, length: Length) -> Candidates:
    """Name a sentence that must be picked: one that stands out, or the best if none would fit with its antecedents."""
    (relevance, order), checks, budget = _ranked(candidates, _ANSWERS), candidates.checks, length.budget(candidates)
    usable = [n for n in order if relevance[n] >= _RELEVANT * relevance[order[0]] and checks.grade(n) != Grade.BROKEN]
    usable = [index for index in usable if checks.grade(index) == Grade.WHOLE] or usable

    def fits(sentences: Sequence[int]) -> bool:
        if budget is None:
            return len(sentences) <= (length.sentences or DEFAULT_SENTENCES)
        return sum(map(candidates.word_count, sentences)) <= budget

    if candidates.answer is not None or not (usable := [index for index in usable if fits([index])] or usable):
        return candidates
    stands_out = all(relevance[index] < _STANDS_OUT * relevance[usable[0]] for index in usable[1:])
    if stands_out or not any(map(fits, filter(None, map(checks.with_antecedents, usable)))):
        return candidates.but(answer=usable[0])
    return candidates


def without_unrelated(candidates: Candidates) -> Candidates:
    """Bar the sentences on other subjects, so that a limit in words is not filled up with them."""
    assert candidates.relevance is not None
    relevance = candidates.relevance * candidates.eligible
    return candidates.without(set(np.flatnonzero(relevance < _UNRELATED * relevance.max()).tolist()))


def passages(candidates: Candidates, least: int, most: int, cost: Callable[[str], int] = lambda _: 1) -> Candidates:
    """Keep the most relevant sentences, with their antecedents. Others are kept only to reach a cost of `least`."""
    (relevance, order), least = _ranked(candidates, most + PATIENCE), max(least, 1)
    order = [*candidates.answers, *order]
    kept: set[int] = set()
    size = misses = 0
    for index in order:
        if size >= least and (misses >= _MISSES or relevance[index] < _RELEVANT * relevance[order[0]]):
            break
        usable = index in (order[0], *candidates.answers) or candidates.checks.grade(index) == Grade.WHOLE
        new = set(candidates.checks.with_antecedents(index) or [index] * usable) - kept
        more = sum(cost(candidates.sentences[each]) for each in new)
        if size < least or size + more <= most:
            kept |= new
            size += more
        else:
            misses += 1
    if size < least:  # Too few sentences are whole.
        kept.update(order[:least])
    return candidates.only(sorted(kept))


def most_relevant(candidates: Candidates, count: int) -> Candidates:
    """Keep as many sentences as a model can read."""
    return candidates if len(candidates.spans) <= count else passages(candidates, count - LONGEST_CHAIN, count)


def _ranked(candidates: Candidates, count: int) -> tuple[np.ndarray, list[int]]:
    """Return the relevance, and that many of the sentences that can be picked, the best first."""
    assert candidates.relevance is not None
    relevance = np.where(candidates.eligible, candidates.relevance, -1)
    return relevance, np.argsort(-relevance, kind="stable")[: min(sum(candidates.eligible), count)].tolist()
