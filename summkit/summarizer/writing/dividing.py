"""Cutting a document's best sentences into the parts of an abstract."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

from summkit.summarizer.selection import choose
from summkit.text import Document
from summkit.text.blocks import HEADINGS
from summkit.text.body import Body

_CUTS_COMPARED = 4
# What a cut is worth, in shares of a part's length by which it may miss an even division.
_AT_A_HEADING = 0.4
_AT_A_GAP = 0.1
_BEFORE_ONE_THAT_LEANS = -0.5


def best_sentences(document: Document, order: Sequence[int], words: int) -> list[int]:
    """About that many words of `order`, in the document's order, each with the sentences that it leans on."""
    picks = choose(document, order, 0, words, exact=False) if isinstance(document, Body) else []
    if sum(document._size(index) for index in picks) < words / 2:
        sizes = list(accumulate(document._size(index) for index in order))
        picks = list(order[: bisect_left(sizes, words) + 1])
    return sorted(picks)


def spread_order(document: Document, parts: int) -> list[int]:
    """Without an extractor: the starts of that many equal stretches."""
    stretch = -(-len(document.spans) // parts)
    return sorted(range(len(document.spans)), key=lambda index: index % stretch)


def divided(document: Document, picks: Sequence[int], count: int) -> list[Sequence[int]]:
    """At most `count` runs of about equal length, which end with their sections where that is near."""
    ends = list(accumulate(document._size(index) for index in picks))
    worth, size, cuts = _worth_of_cuts(document, picks), ends[-1] / count, [0]
    for number in range(1, count):
        even = bisect_left(ends, number * size)
        near = range(max(even - _CUTS_COMPARED, cuts[-1] + 1), min(even + _CUTS_COMPARED + 1, len(picks)))
        if merits := {cut: worth[cut] - abs(ends[cut - 1] / size - number) for cut in near}:
            cuts.append(max(merits, key=merits.__getitem__))
    return [picks[start:end] for start, end in pairwise([*cuts, len(picks)])]


def _worth_of_cuts(document: Document, picks: Sequence[int]) -> list[float]:
    """Of a cut before each pick."""
    worth = [0.0, *(_AT_A_GAP * (after > before + 1) for before, after in pairwise(picks))]
    if isinstance(document, Body):
        sections = list(accumulate(role in HEADINGS for role in document.outline.roles))
        for place, (before, after) in enumerate(pairwise(picks), start=1):
            if sections[document.origins[before]] != sections[document.origins[after]]:
                worth[place] = _AT_A_HEADING
            elif document.needs(after) is not None:
                worth[place] = _BEFORE_ONE_THAT_LEANS
    return worth
