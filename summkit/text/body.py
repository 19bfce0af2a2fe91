"""The one place that decides which of a document's sentences may stand in a summary."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from summkit.text.blocks import HEADINGS, PROSE, Role, Structured
from summkit.text.citations import cut_after_marks
from summkit.text.document import Document
from summkit.text.labels import without_labels
from summkit.text.leaning import ANY, need_of
from summkit.text.line_roles import line_starts
from summkit.text.roles import sentence_roles, stock_role
from summkit.text.rule_splitter import SUMMARY_SPLITTER
from summkit.text.signposts import points_elsewhere
from summkit.text.stop_words import STOP_WORDS
from summkit.text.tokens import lowered_words
from summkit.text.wholeness import Grade, ends_on_stop, grade

# Where a document has next to nothing of one group of roles, the next group stands in.
_ASIDES: frozenset[Role] = frozenset({"table", "note", "caption"})
_STAND_INS = (PROSE, PROSE | _ASIDES, PROSE | _ASIDES | HEADINGS)
_LEAST_SHARE = 0.1
_ENOUGH_CHARACTERS = 200
_OUTWEIGHS = 4
_CLOSED_SHARE = 0.4
"""With less of its prose in sentences that end on a stop, a document is made of phrases."""
_ENOUGH_SENTENCES = 15
_PHRASE_WORDS = 4
_SAMPLE = 100
_EXAMINED = 5000
_LONGEST_CHAIN = 5
_OPENING_WORDS = 8
_MORE_WORDS = re.compile(r"(?<=\w) \w")
_SHARED = 0.75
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
        text, firsts = document.text, [document.text[start] for start, _ in document.spans[:_SAMPLE]]
        cased = sum(map(str.isupper, firsts)) >= sum(map(str.islower, firsts))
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
        return cls(document, roles, cased, starts)

    def body(self, with_headings: bool, whole_book: bool) -> "Body":
        """Headings tell a ranking what matters, so they can stay in, though not to be picked."""
        document, wanted = self.document, self._wanted_roles()
        shown = wanted | HEADINGS if with_headings else wanted
        kept = [index for index, role in enumerate(self.roles) if role in shown]
        spans = document.spans if len(kept) == len(self.roles) else [document.spans[index] for index in kept]
        candidates = [self.roles[index] in wanted for index in kept]
        book = whole_book and self._is_book()
        return Body(document.text, spans, document.references, document.warnings, self, kept, candidates, book)

    def _wanted_roles(self) -> frozenset[Role]:
        if PROSE.issuperset(self.roles):
            return PROSE
        sizes = dict.fromkeys(self.roles, 0)
        worded = [(r, s) for r, s in zip(self.roles, self.document.sentences, strict=True) if any(map(str.isalnum, s))]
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

    def _is_book(self) -> bool:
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


@dataclass(frozen=True)
class Body(Document):
    """What a summarizer reads: the whole text, so that offsets stay true, but only some of its sentences.

    Few sentences ever come up for a summary, so each is examined only when it does.
    """

    outline: Outline = field(default=None, repr=False)  # type: ignore[assignment]
    origins: list[int] = field(default_factory=list)
    """Each sentence's number in the outline."""
    candidates: Sequence[bool] = ()
    """Whether its role lets it be picked."""
    is_book: bool = False
    _grades: dict[int, Grade] = field(default_factory=dict, repr=False)
    _standing: dict[int, bool] = field(default_factory=dict, repr=False)
    _needs: dict[int, str | None] = field(default_factory=dict, repr=False)
    _words: dict[int, frozenset[str]] = field(default_factory=dict, repr=False)

    def grade(self, index: int) -> Grade:
        """In a document of bullets or turns, a phrase is as good as a sentence."""
        if (found := self._grades.get(index)) is None:
            sentence = self.sentences[index]
            usable = self.candidates[index] and not stock_role(sentence)
            found = grade(sentence, self.outline.cased) if usable else Grade.BROKEN
            if usable and self._is_piece(index):
                found = Grade.WHOLE
            elif found == Grade.WHOLE and self._goes_on(index):
                found = Grade.BROKEN
            elif found == Grade.LOOSE and self._stands_as_sentence(index):
                found = Grade.WHOLE
            self._grades[index] = found
        return found

    def chain(self, index: int) -> range | None:
        """The sentence, after those that it leans on. None if it can't stand in a passage even with them."""
        for first in range(index, max(index - _LONGEST_CHAIN, -1), -1):
            if not self.stands(first):
                break
            if self.needs(first) is None:
                chain = range(first, index + 1)
                return chain if all(self.is_supported(each, chain) for each in chain) else None
        return None

    def stands(self, index: int) -> bool:
        """Whether it is a whole sentence that points to nothing but other sentences."""
        if index not in self._standing:
            self._standing[index] = self.grade(index) == Grade.WHOLE and not points_elsewhere(self.sentences[index])
        return self._standing[index]

    def needs(self, index: int) -> str | None:
        """None if it stands alone. "" if it needs the sentence before it, or else a word that one before must have."""
        if index not in self._needs:
            self._needs[index] = None if index <= self._opening else need_of(self.text, *self.spans[index])
        return self._needs[index]

    def is_supported(self, index: int, taken: Collection[int]) -> bool:
        """Whether a summary of the `taken` sentences has what this one needs."""
        word = self.needs(index)
        if not word:
            return word is None or index - 1 in taken
        return any(word == ANY or word in self.content(each) for each in taken if each < index)

    def repeats(self, index: int, others: Iterable[int]) -> list[int]:
        """Those of the others that say little but what it says, or the other way round."""
        ours, found = self.content(index), []
        for other in others:
            theirs = self.content(other)
            shared = len(ours & theirs) / _SHARED
            if shared >= max(min(len(ours), len(theirs)), 1) and 2 * shared >= max(len(ours), len(theirs)):
                found.append(other)
        return found

    def soundest(self, order: Sequence[int]) -> list[int]:
        """Without the halves of sentences, unless there is nothing else."""
        wanted = [index for index in order if self.candidates[index]]
        worded = [index for index in wanted if any(map(str.isalnum, self.sentences[index]))]
        best, rest = wanted[:_EXAMINED], wanted[_EXAMINED:]
        return [index for index in best if self.grade(index) != Grade.BROKEN] + rest or worded or wanted

    def parts(self, sentences: int) -> list["Body"]:
        """For a model that reads only so many: a book in equal parts, and any other document as it is."""
        count = -(-len(self.spans) // sentences)
        if not self.is_book or count == 1:
            return [self]
        cuts = [slice(n * len(self.spans) // count, (n + 1) * len(self.spans) // count) for n in range(count)]
        return [
            Body(self.text, self.spans[cut], (), (), self.outline, self.origins[cut], self.candidates[cut])
            for cut in cuts
        ]

    def _is_piece(self, index: int) -> bool:
        """Of run-on text, which has nothing better. Nothing else ends in the middle of a line without a stop."""
        end = self.spans[index][1]
        return bool(_MORE_WORDS.match(self.text, end)) and not ends_on_stop(self.sentences[index])

    def _goes_on(self, index: int) -> bool:
        """Without capitals, the second half of a sentence shows only in that the first has no stop."""
        if self.outline.cased or not index or not self.candidates[index - 1] or self._of_phrases:
            return False
        before = self.sentences[index - 1]
        # After an opening phrase such as "in most cases", a whole clause follows.
        return not (ends_on_stop(before) or before.endswith(",") or len(before.split()) <= _OPENING_WORDS)

    def _stands_as_sentence(self, index: int) -> bool:
        """A phrase among phrases, or the sentence whose stop a typist left off at the very end."""
        sentence, origin = self.sentences[index], self.origins[index]
        if len(sentence.split()) < _PHRASE_WORDS and sentence.isascii():
            return False
        if origin == len(self.outline.roles) - 1 > self.outline.starts[-1] and sentence[-1].isalpha():
            return True
        listed = self.outline.roles[origin] in ("item", "turn") and self._closed_share < 1 - _CLOSED_SHARE
        return (listed or self._of_phrases) and not sentence.endswith(("…", "..."))

    def content(self, index: int) -> frozenset[str]:
        if index not in self._words:
            words = set(lowered_words(self.sentences[index])) - STOP_WORDS
            self._words[index] = frozenset([word.removesuffix("s") for word in words])
        return self._words[index]

    @cached_property
    def _opening(self) -> int:
        """The first sentence has nothing to lean on."""
        return next((index for index, wanted in enumerate(self.candidates) if wanted), 0)

    @property
    def _of_phrases(self) -> bool:
        return self._closed_share < _CLOSED_SHARE

    @cached_property
    def _closed_share(self) -> float:
        """How much of the prose ends on a stop. Where that makes sentences enough, it counts double."""
        sentences = [each for each, wanted in zip(self.sentences, self.candidates, strict=True) if wanted]
        closed = list(filter(ends_on_stop, sentences))
        return sum(map(len, closed)) / (sum(map(len, sentences)) or 1) * (1 + (len(closed) >= _ENOUGH_SENTENCES))


def body_of(document: Document, readable: bool, with_headings: bool) -> Document:
    """A file's structure counts for every summarizer. That of plain text is looked for only by a `readable` one."""
    if not document.spans or isinstance(document, Body) or not (readable or isinstance(document.text, Structured)):
        return document
    return Outline.of(document).body(with_headings, whole_book=readable)


def prose_of(document: Document) -> Document:
    """For a model that reads running text: a body's sentences as a text of their own."""
    if not isinstance(document, Body) or len(document.spans) == len(document.outline.roles):
        return document
    return Document.split(document.sentences, SUMMARY_SPLITTER, document.references)
