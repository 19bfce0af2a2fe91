"""Narrowing a document to the passages that a request chose."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from summkit.summarizer.length import Length
from summkit.summarizer.selection import PATIENCE
from summkit.text.body import LONGEST_CHAIN, Body
from summkit.text.rules.completeness import Grade

B = TypeVar("B", bound=Body)

_RELEVANT = 0.5
"""The share of the best sentence's relevance from which a sentence is on the subject."""
CHOICE = 3
"""How many times a summary's length a ranking gets to choose from."""
_USUAL_SENTENCES = 3
_STANDS_OUT = 0.85
_UNRELATED = 0.2
_ANSWERS = 20
_MISSES = 8


def passages_to_rank(body: Body, length: Length) -> Body:
    body, budget = with_answer(body, length), length._budget(body)
    if budget is None:
        return passages(body, length.sentences or 1, CHOICE * (length.sentences or _USUAL_SENTENCES), lambda _: 1)
    return passages(without_unrelated(body), budget, CHOICE * budget, body.language._length)


def with_answer(body: B, length: Length) -> B:
    """Name a sentence that must be picked: one that stands out, or the best if all on the subject lean or are long."""
    relevance, order = _ranked(body, _ANSWERS)
    usable = [n for n in order if relevance[n] >= _RELEVANT * relevance[order[0]] and body.grade(n) != Grade.BROKEN]
    usable = [index for index in usable if body.grade(index) == Grade.WHOLE] or usable
    budget = length._budget(body)

    def fits(sentences: Sequence[int]) -> bool:
        if budget is None:
            return len(sentences) <= (length.sentences or _USUAL_SENTENCES)
        return sum(body._size(each) for each in sentences) <= budget

    usable = [index for index in usable if fits([index])] or usable
    if not usable:
        return body
    stands_out = all(relevance[index] < _STANDS_OUT * relevance[usable[0]] for index in usable[1:])
    if stands_out or not any(map(fits, filter(None, map(body.chain, usable)))):
        return body.answered_by(usable[0])
    return body


def without_unrelated(body: Body) -> Body:
    """A limit that is only a ceiling is not filled up with other subjects."""
    assert body.relevance is not None
    relevance = body.relevance * body.candidates
    return body.without(set(np.flatnonzero(relevance < _UNRELATED * relevance.max()).tolist()))


def passages(body: Body, least: int, most: int, cost: Callable[[str], int]) -> Body:
    """The most relevant sentences, each with those that it leans on. Only to reach `least` does it take others."""
    (relevance, order), least = _ranked(body, most + PATIENCE), max(least, 1)
    order = order if body.answer is None else [body.answer, *order]
    kept: set[int] = set()
    size = misses = 0
    for index in order:
        if size >= least and (misses >= _MISSES or relevance[index] < _RELEVANT * relevance[order[0]]):
            break
        usable = index == order[0] or body.grade(index) == Grade.WHOLE
        new = set(body.chain(index) or [index] * usable) - kept
        more = sum(cost(body.sentences[each]) for each in new)
        if size < least or size + more <= most:
            kept |= new
            size += more
        else:
            misses += 1
    if size < least:  # Too few sentences are whole.
        kept.update(order[:least])
    return body.only(sorted(kept))


def most_relevant(body: Body, sentences: int) -> Body:
    """For a model that reads only so many."""
    return body if len(body.spans) <= sentences else passages(body, sentences - LONGEST_CHAIN, sentences, lambda _: 1)


def _ranked(body: Body, count: int) -> tuple[np.ndarray, list[int]]:
    """The relevance, and that many of the sentences that can be picked, the best first."""
    assert body.relevance is not None
    relevance = np.where(body.candidates, body.relevance, -1)
    return relevance, np.argsort(-relevance, kind="stable")[: min(sum(body.candidates), count)].tolist()
