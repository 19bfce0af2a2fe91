"""The one place that decides which of a document's sentences may stand in a summary."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from summkit.text.blocks import HEADINGS, Structured
from summkit.text.contradiction import contradict
from summkit.text.document import Document
from summkit.text.rules.completeness import Grade, ends_on_stop, grade, grade_by_look
from summkit.text.rules.cross_references import points_elsewhere
from summkit.text.rules.dangling_references import ANY, need_of
from summkit.text.splitting.rules import SUMMARY_SPLITTER
from summkit.text.structure.outline import Outline
from summkit.text.structure.roles import stock_role
from summkit.text.term_counts import TermCounts
from summkit.text.tokens import has_words

_CLOSED_SHARE = 0.4
"""With less of its prose in sentences that end on a stop, a document is made of phrases."""
_ENOUGH_SENTENCES = 15
_PHRASE_WORDS = 4
_EXAMINED = 5000
LONGEST_CHAIN = 5
_OPENING_WORDS = 8
_MORE_WORDS = re.compile(r"(?<=\w) \w")
_CITED_AUTHORS = re.compile(r"\bet al ?\.\Z")
_SHARED = 0.75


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
    relevance: np.ndarray | None = field(default=None, repr=False, compare=False)
    """How much each sentence has to do with the request, from 0 to 1."""
    answer: int | None = None
    """A sentence that the request needs, and so is picked first."""
    _grades: dict[int, Grade] = field(default_factory=dict, repr=False)
    _standing: dict[int, bool] = field(default_factory=dict, repr=False)
    _needs: dict[int, str | None] = field(default_factory=dict, repr=False)
    _words: dict[int, frozenset[str]] = field(default_factory=dict, repr=False)

    def grade(self, index: int) -> Grade:
        """In a document of bullets or turns, a phrase is as good as a sentence."""
        if (found := self._grades.get(index)) is None:
            sentence = self.sentences[index]
            usable = self.candidates[index] and not stock_role(sentence)
            found = self._own_grade(index) if usable else Grade.BROKEN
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
        for first in range(index, max(index - LONGEST_CHAIN, -1), -1):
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
            self._needs[index] = (
                None if index <= self._opening else need_of(self.text, *self.spans[index], self.language)
            )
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
            theirs = self._words.get(other) or self.content(other)
            if shared := len(ours & theirs) / _SHARED:
                fewer, more = (len(ours), len(theirs)) if len(ours) < len(theirs) else (len(theirs), len(ours))
                if shared >= fewer and 2 * shared >= more and not self._contradicts(index, other):
                    found.append(other)
        return found

    def _contradicts(self, index: int, other: int) -> bool:
        return contradict(self.sentences[index], self.sentences[other], self.language)

    def soundest(self, order: Sequence[int]) -> list[int]:
        """Without the halves of sentences, unless there is nothing else."""
        wanted = [index for index in order if self.candidates[index]]
        worded = [index for index in wanted if has_words(self.sentences[index])]
        best, rest = wanted[:_EXAMINED], wanted[_EXAMINED:]
        return [index for index in best if self.grade(index) != Grade.BROKEN] + rest or worded or wanted

    def parts(self, sentences: int) -> list["Body"]:
        """For a model that reads only so many: the body in equal parts."""
        count = -(-len(self.spans) // sentences)
        if count == 1:
            return [self]
        ends = [number * len(self.spans) // count for number in range(count + 1)]
        return [self._of(range(start, end)) for start, end in pairwise(ends)]

    def weighed(self, relevance: np.ndarray) -> "Body":
        """A summary on one subject need not draw on the whole of a book."""
        return self._but(relevance=relevance if self.relevance is None else relevance * self.relevance, is_book=False)

    def without(self, barred: Collection[int]) -> "Body":
        """Those sentences are still read, but can't be picked, and so nothing can lean on them."""
        candidates = [wanted and index not in barred for index, wanted in enumerate(self.candidates)]
        grades = self._grades | dict.fromkeys(barred, Grade.BROKEN)
        return self._but(candidates=candidates, _grades=grades, _standing={}, _opening=self._opening)

    def answered_by(self, index: int) -> Self:
        return self._but(answer=index)

    def _but(self, **changes: object) -> Self:
        """Unlike `replace`, this keeps what is known of it so far."""
        body = copy(self)
        vars(body).update(changes)
        return body

    def only(self, kept: Sequence[int]) -> "Body":
        """Some of its sentences, each still judged by the neighbours that it had."""
        body = self._of(kept)
        for place, index in enumerate(kept[:_EXAMINED]):
            body._grades[place], body._needs[place] = self.grade(index), self.needs(index)
            if body._needs[place] == "" and (not place or kept[place - 1] != index - 1):
                body._standing[place] = False
        return body

    def _of(self, kept: Sequence[int]) -> "Body":
        return Body(
            self.text,
            [self.spans[index] for index in kept],
            self.references,
            outline=self.outline,
            origins=[self.origins[index] for index in kept],
            candidates=[self.candidates[index] for index in kept],
            relevance=None if self.relevance is None else self.relevance[list(kept)],
            answer=kept.index(self.answer) if self.answer is not None and self.answer in kept else None,
            request=self.request,
            language=self.language,
            _turns=self._turns,
        )

    def _own_grade(self, index: int) -> Grade:
        sentence, cased = self.sentences[index], self.outline.cased
        if self.language._of(sentence).is_english:
            return grade(sentence, cased)
        return grade_by_look(sentence, cased, self.is_closed(sentence), self.language._length(sentence))

    @property
    def is_closed(self) -> Callable[[str], bool]:
        return ends_on_stop if self.language.is_english else self.language._is_closed

    def _is_piece(self, index: int) -> bool:
        """Of run-on text, which has nothing better. Nothing else ends in the middle of a line without a stop."""
        end = self.spans[index][1]
        return bool(_MORE_WORDS.match(self.text, end)) and not self.is_closed(self.sentences[index])

    def _goes_on(self, index: int) -> bool:
        """Without capitals, the second half of a sentence shows only in that the first has no stop."""
        if self.outline.cased or not index or not self.candidates[index - 1] or self._of_phrases:
            return False
        if self._speaker(self.spans[index][0]) != self._speaker(self.spans[index - 1][0]):
            return False
        before = self.sentences[index - 1]
        if _CITED_AUTHORS.search(before[-10:]):
            return True
        # After an opening phrase such as "in most cases", a whole clause follows.
        return not (self.is_closed(before) or before.endswith(",") or self._size(index - 1) <= _OPENING_WORDS)

    def _stands_as_sentence(self, index: int) -> bool:
        """A phrase among phrases, or the sentence whose stop a typist left off at the very end."""
        sentence, origin = self.sentences[index], self.origins[index]
        if self.language._length(sentence) < _PHRASE_WORDS and (sentence.isascii() or not self.language.is_english):
            return False
        if origin == len(self.outline.roles) - 1 > self.outline.starts[-1] and sentence[-1].isalpha():
            return True
        listed = self.outline.roles[origin] in ("item", "turn") and self._closed_share < 1 - _CLOSED_SHARE
        return (listed or self._of_phrases) and not sentence.endswith(("…", "..."))

    def content(self, index: int) -> frozenset[str]:
        if index not in self._words:
            self._words[index] = self.language._content(self.sentences[index])
        return self._words[index]

    @cached_property
    def table(self) -> TermCounts:
        return TermCounts.of(self)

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
        closed = list(filter(self.is_closed, sentences))
        return sum(map(len, closed)) / (sum(map(len, sentences)) or 1) * (1 + (len(closed) >= _ENOUGH_SENTENCES))


def body_of(document: Document, readable: bool, with_headings: bool) -> Document:
    """A file's structure counts for every summarizer. That of plain text is looked for only by a `readable` one,
    or for a request.

    Headings tell a ranking what matters, so they can stay in, though not to be picked.
    """
    readable = readable or bool(document.request)
    if not document.spans or isinstance(document, Body) or not (readable or isinstance(document.text, Structured)):
        return document
    outline = Outline.of(document)
    wanted, spans = outline.pickable_roles(), outline.document.spans
    shown = wanted | HEADINGS if with_headings else wanted
    kept = [index for index, role in enumerate(outline.roles) if role in shown]
    spans = spans if len(kept) == len(spans) else [spans[index] for index in kept]
    candidates, book = [outline.roles[index] in wanted for index in kept], readable and outline.is_book()
    about = document.references, document.warnings
    body = Body(
        document.text,
        spans,
        *about,
        outline,
        kept,
        candidates,
        book,
        request=document.request,
        language=document.language,
        _turns=document._turns,
    )
    vars(body)["sentences"] = list(map(outline.document.sentences.__getitem__, kept))  # They are cut out already.
    return body


def spoken(document: Document, indexes: Sequence[int] | None = None) -> list[str]:
    """Return those sentences, or all, for a model to read, with the speaker's name wherever the speaker changes."""
    indexes = range(len(document.spans)) if indexes is None else indexes
    speakers = [document._speaker(document.spans[index][0]) for index in indexes]
    return [
        document.sentences[index] if speaker == before else document._spoken(index)
        for index, speaker, before in zip(indexes, speakers, [None, *speakers], strict=False)
    ]


def prose_of(document: Document) -> Document:
    """For a model that reads running text: a body's sentences as a text of their own."""
    if not isinstance(document, Body) or len(document.spans) == len(document.outline.roles):
        return document
    prose = Document.split(spoken(document), SUMMARY_SPLITTER, document.references, language=document.language)
    return replace(prose, request=document.request)
