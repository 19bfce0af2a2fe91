"""A document's sentences with their roles, and what kind of document that makes it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice

from summkit.text.blocks import HEADINGS, PROSE, Role, Structured
from summkit.text.document import Document
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.splitting.base import Span
from summkit.text.splitting.citations import cut_after_marks
from summkit.text.structure.labels import without_labels
from summkit.text.structure.line_roles import line_starts
from summkit.text.structure.roles import sentence_roles
from summkit.text.tokens import has_words

# Where a document has next to nothing of one group of roles, the next group stands in.
_ASIDES: frozenset[Role] = frozenset({"table", "note", "caption"})
_STAND_INS = (PROSE, PROSE | _ASIDES, PROSE | _ASIDES | HEADINGS)
_LEAST_SHARE = 0.1
_ENOUGH_CHARACTERS = 200
_OUTWEIGHS = 4
_SAMPLE = 100
_CHAPTER = re.compile(r"\W*(?:(?:chapter|chapitre|kapitel|cap[ií]tulo|book|stave)\s+\w+|[IVX]+\.?\Z)", re.IGNORECASE)
_FEWEST_CHAPTERS = 3
# In characters. Patents and papers say the most at their start, also when they are as long as a short book.
_CHAPTERED_BOOK, _FILE_BOOK, _PLAIN_BOOK = 15_000, 100_000, 300_000


@dataclass(frozen=True)
class Outline:
    """A document, cut also after footnote marks, with a role for each sentence."""

    document: Document
    roles: Sequence[Role]
    cased: bool
    starts: list[int]
    """The sentences that start a line or a block."""

    @classmethod
    def of(cls, document: Document) -> "Outline":
        text, cased = document.text, _is_cased(document.text, document.spans)
        if (spans := cut_after_marks(text, document.spans, cased)) is not document.spans:
            document = replace(document, spans=spans)
        starts = line_starts(document)
        roles = sentence_roles(document, starts, cased)
        spans, headings = without_labels(
            text, document.spans, [n for n in starts if roles[n] in PROSE] if cased else ()
        )
        if spans is not document.spans:
            ends = [end for _, end in document.spans]
            roles = ["heading" if start in headings else roles[bisect_left(ends, end)] for start, end in spans]
            starts = line_starts(document := replace(document, spans=spans))
        if not PROSE.issuperset(roles):  # Headings and references have capitals also where the prose has none.
            cased = _is_cased(text, compress(document.spans, map(PROSE.__contains__, roles)))
        return cls(document, roles, cased, starts)

    def pickable_roles(self) -> frozenset[Role]:
        if PROSE.issuperset(self.roles):
            return PROSE
        sizes = dict.fromkeys(self.roles, 0)
        worded = [(r, s) for r, s in zip(self.roles, self.document.sentences, strict=True) if has_words(s)]
        for role, sentence in worded:
            sizes[role] += len(sentence)
        totals = [sum(sizes.get(role, 0) for role in group) for group in _STAND_INS]
        if totals[0] < _ENOUGH_CHARACTERS:
            closed = [(role, len(each)) for role, each in worded if ends_on_stop(each)]
            # A form's answers and a talk's notes outweigh one stray "Please fill this in."
            inside = sum(size for role, size in closed if role in ("table", "note"))
            if own := sum(role in PROSE for role, _ in closed):
                return _STAND_INS[1] if own == 1 and inside > _OUTWEIGHS * totals[0] else PROSE
        enough = max(min(_ENOUGH_CHARACTERS, _LEAST_SHARE * totals[-1]), 1)
        return next((group for group, size in zip(_STAND_INS, totals, strict=True) if size >= enough), frozenset(sizes))

    def is_book(self) -> bool:
        text = self.document.text
        if len(text) < _CHAPTERED_BOOK:
            return isinstance(text, Structured) and text.is_book
        if isinstance(text, Structured) and (text.is_book or len(text) > _FILE_BOOK):
            return True
        return len(text) > _PLAIN_BOOK or len(self.chapters()) >= _FEWEST_CHAPTERS

    def chapters(self) -> list[int]:
        """The headings that open one."""
        sentences = self.document.sentences
        return [index for index in self.starts if self.roles[index] in HEADINGS and _CHAPTER.match(sentences[index])]


def _is_cased(text: str, spans: Iterable[Span]) -> bool:
    firsts = [text[start] for start, _ in islice(spans, _SAMPLE)]
    return sum(map(str.isupper, firsts)) >= sum(map(str.islower, firsts))
