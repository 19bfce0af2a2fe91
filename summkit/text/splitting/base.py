"""The interface of sentence splitters."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Literal

from summkit.config import Component

Span = tuple[int, int]
"""Start and end of a sentence, in characters."""

LineBreaks = Literal["auto", "always", "never"]
"""Whether a single newline ends a sentence. A blank line always does."""

_BLANK = frozenset(["\ufeff", *filter(str.isspace, map(chr, range(0x3001)))])  # No space comes later in Unicode.


class Splitter(Component, ABC):
    """Finds the sentences of a text.

    Examples:
        >>> class Lines(Splitter):
        ...     def split(self, text):
        ...         return [line.span() for line in re.finditer(r"\\S(.*\\S)?", text)]
    """

    kind = "splitter"
    default_implementation = "rules"

    @abstractmethod
    def split(self, text: str) -> list[Span]:
        """Return each sentence's start and end, in order, leaving out nothing but white space."""


def trimmed(text: str, spans: Iterable[Span]) -> list[Span]:
    """Take white space and byte-order marks off the edges of each span, and drop empty spans."""
    kept = []
    for start, end in spans:
        while start < end and text[start] in _BLANK:
            start += 1
        while start < end and text[end - 1] in _BLANK:
            end -= 1
        if start < end:
            kept.append((start, end))
    return kept


def within(spans: Sequence[Span], start: int, end: int) -> range:
    """Return the numbers of the spans that start between two offsets."""
    return range(*(bisect_left(spans, offset, key=itemgetter(0)) for offset in (start, end)))
