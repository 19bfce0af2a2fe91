"""A set of documents as one body of sentences, each still judged within its own document."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, chain
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np

from summkit.text import Document, Language, Request, Span, Splitter
from summkit.text.body import Body, body_of
from summkit.text.digests.copies import distinct
from summkit.text.languages.base import language_of
from summkit.text.languages.choosing import Expectation
from summkit.text.languages.codes import JOINER, name_of
from summkit.text.languages.detection import is_latin
from summkit.text.languages.letters import is_spaceless
from summkit.text.rules.completeness import Grade
from summkit.text.sources import BETWEEN, Sources
from summkit.text.splitting.run_on import in_pieces, runs_on
from summkit.text.structure.outline import Outline
from summkit.text.tokens import has_words

_STRAY_SHARE = 0.1
_NAMED = 5


class Member(NamedTuple):
    place: int
    """In the set as it was given."""
    body: Body
    offset: int
    first: int
    first_origin: int
    """Where its text, its body's sentences and its outline's begin in the pool's."""


@dataclass(frozen=True)
class Pool(Body):
    """Its members' order comes from their content, so nothing that is made of it depends on the order given."""

    members: Sequence[Member] = field(default=(), repr=False)

    def grade(self, index: int) -> Grade:
        member = self.members[self.owners[index]]
        return self._grades[index] if index in self._grades else member.body.grade(index - member.first)

    def needs(self, index: int) -> str | None:
        member = self.members[self.owners[index]]
        return member.body.needs(index - member.first)

    def content(self, index: int) -> frozenset[str]:
        member = self.members[self.owners[index]]
        return member.body.content(index - member.first)

    def member_at(self, offset: int) -> Member:
        return self.members[bisect_right(self.members, offset, key=attrgetter("offset")) - 1]

    def sentence_at(self, offset: int) -> int:
        return bisect_right(self.spans, offset, key=itemgetter(0)) - 1

    def member(self, place: int) -> Member:
        return self._by_place[place]

    def in_turn(self) -> list[int]:
        """The sentences that can be picked: every document's first, then every document's second, and so on."""
        return [index for index in self.depths.argsort(kind="stable").tolist() if self.candidates[index]]

    @cached_property
    def owners(self) -> np.ndarray:
        """Each sentence's member."""
        return np.arange(len(self.members)).repeat([len(each.body.spans) for each in self.members])

    @cached_property
    def depths(self) -> np.ndarray:
        """For each sentence, how many of its own document's come before it, headings aside."""
        prose = np.fromiter(chain.from_iterable(each.body.candidates for each in self.members), bool)
        before = prose.cumsum() - prose
        return before - before[[each.first for each in self.members]][self.owners]

    @cached_property
    def _by_place(self) -> dict[int, Member]:
        return {each.place: each for each in self.members}


def pool_of(
    sources: Sources, splitter: Splitter, references: Sequence[str], request: Request, language: Language | Expectation
) -> Document:
    """A set without any words is an empty document."""
    reading = Request(language=request.language)
    read = (Document.split(text, splitter, request=reading, language=language) for text in sources.texts)
    documents = {place: each for place, each in enumerate(read) if has_words(each.text)}
    if not documents:
        return Document("", [], references, request=request)
    places, near_copies = distinct(documents)
    whole = [_without_run_on(documents[place], splitter) for place in places]
    bodies = [body for each in whole if isinstance(body := body_of(each, readable=True, with_headings=True), Body)]
    sizes = ((len(each.text) + len(BETWEEN), len(each.spans), len(each.outline.roles)) for each in bodies)
    starts = zip(*(accumulate(column, initial=0) for column in zip(*sizes, strict=True)), strict=True)
    members = [Member(place, body, *start) for place, body, start in zip(places, bodies, starts, strict=False)]

    codes = _languages(bodies)
    notes = _notes(sources, documents, near_copies, codes)
    warnings = list(dict.fromkeys(chain(notes, *(each.warnings for each in bodies))))
    text = "".join(each.text + BETWEEN for each in bodies)
    turns = [turn.moved(each.offset) for each in members for turn in each.body._turns]
    all_spans = [span for each in members for span in _moved(each.body.outline.document.spans, each.offset)]
    outline = Outline(
        Document(text, all_spans, _turns=turns),
        [role for each in bodies for role in each.outline.roles],
        all(each.outline.cased for each in bodies),
        [each.first_origin + start for each in members for start in each.body.outline.starts],
    )
    origins = [each.first_origin + origin for each in members for origin in each.body.origins]
    spans = list(map(outline.document.spans.__getitem__, origins))
    candidates = [wanted for each in bodies for wanted in each.candidates]
    rules = language_of(JOINER.join(codes))
    pool = Pool(
        text,
        spans,
        references,
        warnings,
        outline,
        origins,
        candidates,
        members=members,
        request=request,
        language=rules,
        _turns=turns,
    )
    vars(pool)["sentences"] = [sentence for each in bodies for sentence in each.sentences]
    return pool


def _without_run_on(document: Document, splitter: Splitter) -> Document:
    if not runs_on(document, max(end - start for start, end in document.spans)):
        return document
    warning = "Some text runs on without a sentence end, so it was cut into pieces to choose from."
    return replace(in_pieces(document, splitter), warnings=[*document.warnings, warning])


def _languages(documents: Sequence[Document]) -> list[str]:
    """The commonest first. A stray one in Latin letters is read well enough by the others' rules."""
    counts = Counter(code for each in documents for code in each.language.code.split(JOINER))
    codes = [code for code, count in counts.most_common() if count >= _STRAY_SHARE * len(documents)]
    others = (each for each in documents if each.language.code not in codes)
    kept = (each.language.code for each in others if not codes or is_spaceless(each.text) or not is_latin(each.text))
    return list(dict.fromkeys(JOINER.join([*codes, *kept]).split(JOINER)))


def _moved(spans: Sequence[Span], offset: int) -> Iterator[Span]:
    return ((start + offset, end + offset) for start, end in spans)


def _notes(sources: Sources, worded: Container[int], near_copies: Sequence[int], codes: Sequence[str]) -> Iterator[str]:
    empty = [place for place in range(len(sources.texts)) if place not in worded]
    for reason, places in (("for having no words", empty), ("as nearly the same as a longer one", near_copies)):
        if places:
            more = f" and {len(places) - _NAMED:,} more" * (len(places) > _NAMED)
            yield f"Left out {reason}: {', '.join(map(sources.name, places[:_NAMED]))}{more}."
    if len(codes) > 1:
        yield f"The documents are in {name_of(JOINER.join(codes))}. What they share is found only within a language."
