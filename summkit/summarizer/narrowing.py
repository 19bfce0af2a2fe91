"""Narrowing a document to the passages that a request chose."""

from collections.abc import Callable, Sequence

import numpy as np

from summkit.summarizer.length import Length
from summkit.summarizer.passage import PATIENCE
from summkit.text.body import LONGEST_CHAIN, Body

_RELEVANT = 0.5
"""The share of the best sentence's relevance from which a sentence is on the subject."""
_CHOICE = 3
"""How many times a summary's length a ranking gets to choose from."""
_USUAL_SENTENCES = 3
_STANDS_OUT = 0.85
_MISSES = 8


def passages_to_rank(body: Body, length: Length) -> Body:
    budget = length.word_budget(body.text)
    if budget is None:
        most = _CHOICE * (length.sentences or _USUAL_SENTENCES)
        return with_answer(passages(body, length.sentences or 1, most, lambda _: 1))
    return with_answer(passages(body, budget, _CHOICE * budget, lambda sentence: len(sentence.split())))


def with_answer(body: Body) -> Body:
    assert body.relevance is not None
    relevance = body.relevance * body.candidates
    second, best = np.sort(np.append(relevance, 0))[-2:]
    return body.answered_by(int(relevance.argmax())) if second < _STANDS_OUT * best else body


def passages(body: Body, least: int, most: int, cost: Callable[[str], int]) -> Body:
    """The most relevant sentences, each with those that it leans on. Only to reach `least` does it take others."""
    assert body.relevance is not None
    relevance, least = np.where(body.candidates, body.relevance, -1), max(least, 1)
    order = np.argsort(-relevance, kind="stable")[: min(sum(body.candidates), most + PATIENCE)].tolist()
    kept: set[int] = set()
    size = misses = 0
    for index in order:
        if size >= least and (misses >= _MISSES or relevance[index] < _RELEVANT * relevance[order[0]]):
            break
        # The best sentence stays even if it can't stand in an extract. An abstractor can still read it.
        new = set(_with_support(body, index) or [index] * (index == order[0])) - kept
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


def _with_support(body: Body, index: int) -> Sequence[int]:
    """One that needs only some earlier word may find that among the others."""
    return body.chain(index) or ([index] if body.stands(index) and body.needs(index) else [])
