"""Choosing one rewrite of each sentence, so that the summary repeats itself least (Chen and Bansal 2018)."""

from collections.abc import Sequence
from heapq import nsmallest
from itertools import pairwise

from summkit.text import Language
from summkit.text.languages.english import ENGLISH

# Exact for five sentences of five rewrites each. Past that, only the best partial summaries go on.
_KEPT = 625


def least_repetitive(candidates: Sequence[Sequence[tuple[float, str]]], language: Language = ENGLISH) -> list[str]:
    """From each sentence's (score, text) pairs: the fewest repeated bigrams, then the highest total score."""
    partial: list[tuple[int, float, tuple[str, ...], frozenset[tuple[str, str]]]] = [(0, 0.0, (), frozenset())]
    for options in candidates:
        bigrams = [list(pairwise(language.words(text))) for _, text in options]
        extended = (
            (repeats + len(grams) - len(set(grams) - seen), cost - score, (*texts, text), seen, grams)
            for repeats, cost, texts, seen in partial
            for (score, text), grams in zip(options, bigrams, strict=True)
        )
        best = nsmallest(_KEPT, extended, key=lambda each: each[:2])
        partial = [(repeats, cost, texts, seen.union(grams)) for repeats, cost, texts, seen, grams in best]
    return list(partial[0][2])
