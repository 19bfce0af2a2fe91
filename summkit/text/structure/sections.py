"""Finding a document's own main divisions: its chapters, its top-level headings, its slides or its mails.

Each series of numbers and each level of headings is one way to divide it. The first that divides it evenly is taken.
"""

import re
import statistics
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, islice, pairwise
from typing import NamedTuple

from summkit.text.candidates import Candidates
from summkit.text.document import PROSE, Document
from summkit.text.structure.headings import NO_LEVEL, HeadingLine, heading_lines, numbered_lines
from summkit.text.structure.numbering import numbers, without_number
from summkit.text.structure.titles import MATTER

_CONTENT = PROSE | {"table", "code"}
_OUTLINE_SLIDE = re.compile(r"(?i)outline|agenda|plan|roadmap")
APPENDIX = re.compile(r"(?i)(?:appendix|annexe?|anhang|anexo|glossary)\b")
_WORDED = re.compile(
    r"(?![IVX]+\Z)(?!.*(?:://|\w@\w|[=√∑∫]|\d[:,]\d{3})|\w+[™®]\Z).*?[^\W\d_]{2}"
)  # Not an address, a figure or a formula.
_SUBSECTION = re.compile(r"\d|[A-Z]\.\d")
_DOTTED = re.compile(r"\d\d?\.\d\d?\.? +[^\W\d]")
_FEWEST = 3
_MOST_WAYS = 12
_SHORTEST = 150  # In characters. With less under most of them, headings are the labels of a form.
_MOST_LINES = 3000  # A longer document has headings, and its prose isn't searched for numbers.
# As shares of the content.
_SHORT_OPENING, _LONG_OPENING = 0.05, 0.2
_LEAST_SERIES = 0.3
_LARGEST_OF_FEW, _LARGEST_OF_MANY, _LARGEST = 0.6, 0.8, 0.9

_Headings = list[HeadingLine]
_Series = list[tuple[int | None, HeadingLine]]


class Section(NamedTuple):
    """`document[start:end]` is the section, with its heading. An opening that has no heading has an empty one."""

    heading: str
    start: int
    end: int
    joined: tuple[str, ...] = ()
    """The headings of the sections after it that it takes in."""
    heading_end: int = 0
    """Where its heading ends, if that has lines of its own."""


def sections(candidates: Candidates, most: int) -> list[Section]:
    """Return at most that many sections, without front and back matter, or none if the document has no divisions."""
    document, outline, headings = candidates.document, candidates.outline, heading_lines(candidates)
    assert outline
    is_short = len(outline.starts) <= _MOST_LINES and not (outline.turns or document.is_slides)
    lines = list(numbered_lines(outline)) if is_short else []
    if len(headings) + len(lines) < 2:
        return []
    pairs = zip(outline.roles, outline.sentences, strict=True)
    sizes = list(accumulate([len(text) if role in _CONTENT else 0 for role, text in pairs], initial=0))
    divider = _Divider(sizes, document.is_slides, has_markup=bool(document.blocks) and not document.marks)
    mails = _mails(document, headings)
    if not (parts := divider.parts(chosen := mails or divider.best(headings, lines, most))):
        return []
    if sizes[chosen[0].first] > max(_LONG_OPENING * sizes[-1], _SHORTEST):
        parts.insert(0, (HeadingLine(0, outline.spans[0][0], ""), chosen[0].first))
    found = [  # A section ends with its content, before any references or notices.
        Section(
            line.text, line.start, outline.spans[max(bisect_left(sizes, sizes[after]) - 1, line.first)][1], (), line.end
        )
        for line, after in parts
    ]
    found = found if mails else _without_repeats(found)
    return _joined(found, most) if len(found) > 1 else []


def _mails(document: Document, headings: _Headings) -> _Headings:
    """Return a thread's headings, which are "sender, date, subject", with only their subjects."""
    if not document.place(0, 1).date:
        return []
    dated = ((each, document.place(each.start, each.start + 1).date) for each in headings)
    return [each._replace(text=each.text.partition(date)[2][2:]) for each, date in dated if date and date in each.text]


class _Divider(NamedTuple):
    sizes: Sequence[int]
    """How many characters of content come before each sentence, and before the end."""
    is_slides: bool
    has_markup: bool
    """Whether its headings are known, and not guessed from their type or their length."""

    def best(self, headings: _Headings, lines: _Headings, most: int) -> _Headings:
        fallback, least = list[HeadingLine](), _LARGEST
        for division in self._divisions(headings, lines, most):
            parts = self.parts(division)
            sizes = [self.sizes[after] - self.sizes[heading.first] for heading, after in parts]
            if len(parts) < 2 or not sum(sizes):
                continue
            is_sure = self.is_slides or self.has_markup or numbers(parts[1][0].text)
            if not is_sure and (
                len({each.text for each, _ in parts}) < _FEWEST or statistics.median(sizes) < _SHORTEST
            ):
                continue
            if statistics.median(sizes) < _SHORTEST and not any(map(str.isalpha, parts[1][0].text)):
                continue  # Bare numbers with nothing under them are a list of figures.
            opening = self.sizes[division[0].first]
            if opening > _LARGEST_OF_FEW * (whole := opening + sum(sizes)):
                continue
            largest = max(sizes) / whole
            if len(sizes) >= _FEWEST and largest <= (_LARGEST_OF_MANY if len(sizes) > _FEWEST else _LARGEST_OF_FEW):
                return division
            if largest < least - 0.05:
                fallback, least = division, largest
        return fallback

    def parts(self, headings: _Headings) -> list[tuple[HeadingLine, int]]:
        """Pair each heading with the sentence after its section. An agenda's numbered item needs no text under it."""
        return [
            (heading, after)
            for heading, after in zip(headings, self._ends(headings), strict=False)
            if (self.sizes[after] > self.sizes[heading.first] or numbers(heading.text)) and not self._is_matter(heading)
        ]

    def _ends(self, headings: _Headings) -> list[int]:
        return [*(each.first for each in headings[1:]), len(self.sizes) - 1]

    def _is_matter(self, heading: HeadingLine) -> bool:
        name = without_number(heading.text).rstrip("!?")
        if name != heading.text.rstrip("!?") and 0 < self.sizes[heading.first] < _LARGEST_OF_MANY * self.sizes[-1]:
            return False  # A contract's "6. Trademarks" is among its terms.
        return bool(MATTER.fullmatch(name) or (self.is_slides and _OUTLINE_SLIDE.fullmatch(name)))

    def _divisions(self, headings: _Headings, lines: _Headings, most: int) -> Iterator[_Headings]:
        """Yield the ways to divide the document, the most telling first."""
        worded = [each for each in headings if _WORDED.match(each.text)]
        if self.is_slides and len({each.text for each in worded}) <= most:
            yield worded
        # A heading such as "Bug fixes" that comes again and again divides something else.
        copies = Counter(text for text, _ in groupby(each.text for each in headings))
        own = [each for each in worded if copies[each.text] < _FEWEST or numbers(each.text)]
        later = {each.level for each in own if self.sizes[each.first]}
        # A cover's names and date are in a type of their own.
        own = [each for each in own if self.has_markup or each.level in later or numbers(each.text)]
        inner: list[_Headings] = []
        named = [each for each in sorted(headings + lines) if _WORDED.match(each.text) or not without_number(each.text)]
        for series in islice(self._series(named), _MOST_WAYS):
            level = statistics.mode([each.level for each in series if not each.is_prose] or [NO_LEVEL])
            outer = [each for each in own if each.level < level and self.sizes[each.first]]
            division = self._with_peers(series, level, own)
            is_doubtful = self.has_markup or numbers(series[0].text)[0].value is not None
            if self.is_slides or (is_doubtful and len(self.parts(outer)) >= _FEWEST):
                inner.append(division)
            else:
                yield division
        for level in sorted({each.level for each in own})[:_MOST_WAYS]:
            division = [each for each in own if each.level <= level]
            # Among numbered headings, what has no number is most likely a table's head or a sign in a story.
            counted = [each for each in division if _DOTTED.match(each.text) or numbers(each.text)]
            is_mixed = 2 * len(counted) > len(division) or sum(bool(_DOTTED.match(each.text)) for each in counted) > 2
            yield counted if is_mixed and not (self.has_markup or self.is_slides) else division
        yield from inner

    def _series(self, lines: _Headings) -> Iterator[_Headings]:
        """Yield each series of numbered lines that runs through the document, in the order in which they begin."""
        series: dict[tuple[str, bool], _Series] = defaultdict(list)
        for line in lines:
            for name, value in numbers(line.text):
                series[name, line.is_indented and value is not None].append((value, line))
        for members in series.values():
            is_named, own = members[0][0] is None, [line for _, line in members]
            # The lines of a table of contents have nothing between them.
            sizes = (
                self.sizes[after] - self.sizes[line.first] for line, after in zip(own, self._ends(own), strict=True)
            )
            filled = [line for line, size in zip(own, sizes, strict=True) if size > is_named * len(line.text)]
            headed = [line for line in filled if not line.is_prose]
            filled = headed if len(headed) > (len(filled) / 2 if is_named else 1) else filled
            run = filled if is_named else _counting(members)
            # Numbers that keep starting again are those of subsections, or of lists.
            if len(run) < 2 or 2 * len(set(run).intersection(filled)) <= len(filled):
                continue
            marked = [n for n, line in enumerate(run) if not line.is_prose]
            reach = self.sizes[run[-1].first] - self.sizes[run[0].first]
            if 2 * len(marked) > len(run):
                yield run[: marked[-1] + 1]
            elif len(run) >= _FEWEST and (is_named or reach > _LEAST_SERIES * self.sizes[-1]):
                yield run

    def _with_peers(self, series: _Headings, level: int, headings: _Headings) -> _Headings:
        """Add the headings without a number that rank with a series, and the back matter that ends its last section."""
        own = [each for each in headings if each.level <= level < NO_LEVEL and not _SUBSECTION.match(each.text)]
        has_opening = self.sizes[series[0].first] > _SHORT_OPENING * self.sizes[-1]
        peers = [each for each in own if each > series[0] or (has_opening and each.level == level)]
        peers = [each for each in peers if not numbers(each.text)]
        peers = peers if len(peers) <= len(series) else [each for each in peers if each.level < level]
        later = headings[bisect_left(headings, series[-1]) :]
        return sorted(
            {*series, *peers, *(each for each in later if self._is_matter(each) or APPENDIX.match(each.text))}
        )


def _counting(members: _Series) -> _Headings:
    """Return the best run that counts up. It may skip two numbers, and a heading counts more in it than prose does."""
    best, before = dict[int, tuple[int, int]](), list[int | None]()
    for n, (value, line) in enumerate(members):
        value = value or 0
        worth, last = max((best[value - step] for step in (1, 2, 3) if value - step in best), default=(0, None))
        before.append(last)
        best[value] = max(best.get(value, (0, 0)), (worth + (1 if line.is_prose else 3), n))
    run: _Headings = []
    at: int | None = max(best.values())[1]
    while at is not None:
        run.append(members[at][1])
        at = before[at]
    return run[::-1]


def _without_repeats(found: Sequence[Section]) -> list[Section]:
    """Join a section to the one that it goes on with. Leave out a copy, which has an earlier one's number and name."""
    kept, seen = list[Section](), set[str]()
    for before, each in zip([None, *found], found, strict=False):
        letters = re.sub(r"\W", "", each.heading)
        if before and before.heading == each.heading == kept[-1].heading:
            kept[-1] = kept[-1]._replace(end=each.end)
        elif not (letters in seen and "" != without_number(each.heading) != each.heading):
            kept.append(each)
        seen.add(letters)
    return kept


def _joined(found: list[Section], most: int) -> list[Section]:
    """Join appendices, and then the shortest neighbours, until few enough are left."""
    step = -(-len(found) // (4 * most))
    groups = [found[first : first + step] for first in range(0, len(found), step)]
    while len(groups) > most:
        sizes = [(not APPENDIX.match(one[0].heading), two[-1].end - one[0].start) for one, two in pairwise(groups)]
        first = sizes.index(min(sizes))
        groups[first : first + 2] = [groups[first] + groups[first + 1]]
    return [each[0]._replace(end=each[-1].end, joined=tuple(one.heading for one in each[1:])) for each in groups]
