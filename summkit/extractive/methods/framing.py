"""The lines that tell a reader what a document is: its title, its date and the headings of its parts."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, compress, count, islice, takewhile
from operator import attrgetter

from summkit.summarizer.options import Length
from summkit.summarizer.summary import Sentence, Summary
from summkit.text import Candidates, Language, Span
from summkit.text.document import HEADINGS
from summkit.text.rules import cues
from summkit.text.rules.notices import is_notice
from summkit.text.splitting.base import within
from summkit.text.structure.headings import names_subject
from summkit.text.structure.lists import latest_release
from summkit.text.structure.numbering import numbers
from summkit.text.structure.outline import is_agenda
from summkit.text.structure.sections import APPENDIX, Section, sections
from summkit.text.structure.titles import COUNCIL, DATE, title_of

_NOTICE, _SHORT, _SHORT_PLAIN, _LONG = 400, 1000, 2500, 10_000  # In characters.
_ITEMS, _SENTENCES_BEFORE_PARTS = 5, 2
"""How much follows the title where the user sets no length."""
_FEW_WORDS, _OPENING_SENTENCES = 100, 15
_FRONT_LINES, _LINE_WORDS = 20, 16
_FEWEST_PARTS, _MOST_PARTS = 3, 10
_WHEN = re.compile(rf"{DATE.pattern}|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{{0,6}}\.? \d\d?\b")


@dataclass(frozen=True)
class Frame:
    """The lines that go around an extract's sentences, and the length that they leave for those."""

    lines: Sequence[Span]
    length: Length
    body_start: int | None = None
    """Where the text after the front matter begins, if the parts' headings are among the lines."""

    def rest_of(self, candidates: Candidates) -> Candidates:
        """Bar the lines from being picked. Where headings cover a book, its few sentences come from its opening."""
        if candidates.is_list:
            barred = {index for line in self.lines for index in within(candidates.spans, *line)}
            if candidates.is_headed and candidates.outline:
                barred |= {n for n, at in enumerate(candidates.origins) if candidates.outline.roles[at] in HEADINGS}
            return candidates.without(barred).but(answer=None if candidates.answer in barred else candidates.answer)
        if self.body_start is None or (self.length.words or 0) >= _FEW_WORDS:
            return candidates
        first = within(candidates.spans, 0, self.body_start).stop if candidates.answer is None else candidates.answer
        reach = _OPENING_SENTENCES if candidates.answer is None else _OPENING_SENTENCES // 2
        opening = set(islice(compress(count(first), candidates.eligible[first:]), reach))
        return candidates.without(set(range(len(candidates.spans))) - opening).but(is_book=False)

    def around(self, summary: Summary, candidates: Candidates) -> Summary:
        """Add the lines to the sentences that were picked."""
        lines = [
            Sentence(candidates.text[start:end], start, end, 1.0)
            for start, end in self.lines
            if not any(start < each.end and each.start < end for each in summary.sentences)
        ]
        return replace(summary, sentences=sorted([*lines, *summary.sentences], key=attrgetter("start")))


def frame_of(candidates: Candidates, length: Length, has_purpose: bool) -> Frame:
    """Choose the lines. A list or a book has them wherever they fit, and an article its title if no length is set."""
    document, is_list = candidates.document, candidates.is_list
    if candidates.is_headed and length != Length():
        return Frame([], length)
    by_parts = not is_list and (candidates.is_book or _is_reference_work(candidates, has_purpose))
    is_article = len(document) > (_SHORT if document.blocks else _SHORT_PLAIN)
    if not (by_parts or is_list or (is_article and length == Length())):
        return Frame([], length)
    found = title_of(candidates)
    title = [found.span] if found and found.span and (is_list or names_subject(found.text, candidates.language)) else []
    lines = _front_lines(candidates, title) if is_list else title
    if length.sentences:
        lines = lines[: (length.sentences - 1) // 2]
        return Frame(lines, Length(sentences=length.sentences - len(lines)))
    divisions = sections(candidates, 3 * _MOST_PARTS) if by_parts else []
    parts = _part_headings(divisions, title[0][1] if title else 0, candidates.language)
    body_start = None if not parts else divisions[0].start if candidates.is_book else 0
    if (budget := length.budget(candidates)) is None:
        items = len(candidates.spans) if len(document) < _NOTICE else _ITEMS
        rest = Length(sentences=items if is_list else _SENTENCES_BEFORE_PARTS) if is_list or parts else length
        return Frame([*lines, *parts], rest, body_start)
    sizes = list(accumulate(candidates.language.count_words(document[start:end]) for start, end in [*lines, *parts]))
    if (fitting := bisect_right(sizes, budget / 2)) < len(lines) + _FEWEST_PARTS:
        fitting = min(fitting, len(lines))
    rest = Length(words=budget - sizes[fitting - 1]) if fitting else length
    return Frame([*lines, *parts][:fitting], rest, body_start if fitting > len(lines) else None)


def _is_reference_work(candidates: Candidates, has_purpose: bool) -> bool:
    """Tell whether it is a long file with a table of contents, or one of numbered clauses, as a contract is."""
    assert candidates.outline
    roles = candidates.outline.roles
    if len(candidates.document) < _LONG or not candidates.document.blocks:
        return False
    if roles.count("contents") > _MOST_PARTS:
        return len(candidates.document) > 2 * _LONG
    if has_purpose or "reference" in roles:
        return False
    return sum(bool(numbers(part.heading)) for part in sections(candidates, 3 * _MOST_PARTS)) >= _MOST_PARTS


def _front_lines(candidates: Candidates, title: list[Span]) -> list[Span]:
    """Return a list's title, and the lines near it that give its release, or whose meeting it is for and when."""
    outline, lines = candidates.outline, list(title)
    assert outline
    if latest := latest_release(candidates):
        return [*(each for each in title if each[1] <= latest[0]), latest]
    front = zip(outline.spans[:_FRONT_LINES], outline.sentences, outline.roles, strict=False)
    short = [
        (span, text)
        for span, text, _ in takewhile(lambda line: line[2] != "item", front)
        if len(text.split()) <= _LINE_WORDS
    ]
    for pattern in (COUNCIL, _WHEN, cues.AGENDA) if is_agenda(candidates.document, outline) else ():
        if not any(pattern.search(candidates.text, *span) for span in lines):
            lines += [span for span, text in short if pattern.search(text) and not is_notice(text)][:1]
    return lines


def _part_headings(divisions: Sequence[Section], after: int, language: Language) -> list[Span]:
    """Return the headings of the largest main parts, the largest first, if enough of them name a subject."""
    found: dict[str, Span] = {}
    parts = [part for part in divisions if not APPENDIX.match(part.heading)]
    numbered = [part for part in parts if numbers(part.heading)]
    for part in sorted(numbered if 2 * len(numbered) > len(parts) else parts, key=lambda part: part.start - part.end):
        is_short = len(part.heading.split()) <= _LINE_WORDS
        if after <= part.start < part.heading_end and is_short and names_subject(part.heading, language):
            found.setdefault(part.heading.casefold(), (part.start, part.heading_end))
    return list(found.values())[:_MOST_PARTS] if len(found) >= _FEWEST_PARTS else []
