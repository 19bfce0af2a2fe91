"""Finding running heads, feet and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from summkit.documents.formats.pdf.lines import Line, Page
from summkit.documents.formats.pdf.paragraphs import BodyType
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.structure.line_roles import CAPTION

_NUMBER = re.compile(r"\d+|\b[ivxl]{1,6}\b")
_PAGE_NUMBER = re.compile(r"\W*(?:(?:page|p\.|seite|página)\s*)?#(?:\s*(?:of|/|von|de|sur)\s*#)?\W*")
_OUTER_NUMBER = re.compile(r"\A\d{1,5}\b|\b\d{1,5}\Z")
_ROWS = 3


class _Row(NamedTuple):
    """The lines at one height near a page's top or bottom."""

    page: Page
    lines: list[Line]
    text: str
    outermost: bool
    apart: bool  # Whether space parts it, with any rows outside it, from the rest of the page.
    inner: str  # The pattern of the next row.

    @property
    def y(self) -> int:
        return round((self.lines[0].y - self.page.top) / 3)


def set_boilerplate_apart(pages: Sequence[Page], usual: BodyType) -> None:
    """Move running heads, feet and page numbers from each page's lines to its boilerplate."""
    _set_watermarks_apart(pages, usual)
    edges = [list(_rows(page, lines, usual)) for page in pages for lines in (page.lines, page.lines[::-1])]
    rows = [row for edge in edges for row in edge]
    heights: dict[str, Counter[int]] = defaultdict(Counter)
    for pattern, y, _ in {(_pattern(row.text), row.y, row.page.number) for row in rows}:
        heights[pattern][y] += 1
    count = len({page.number for page in pages})  # A scan and the real text on it are laid out apart.
    offsets = Counter(offset for row in rows if row.outermost for offset in _offsets(row))

    def repeats(pattern: str, y: int) -> int:
        return sum(heights[pattern][y + step] for step in (-1, 0, 1))

    def is_boilerplate(row: _Row) -> bool:
        pattern, size = _pattern(row.text), max(line.size for line in row.lines)
        in_step = row.outermost and any(offset == 0 or offsets[offset] > 1 for offset in _offsets(row))
        if _PAGE_NUMBER.fullmatch(pattern) and size < 1.5 * usual.size:
            return in_step or (row.apart and row.outermost) or (row.apart and repeats(pattern, row.y) > 1)
        if CAPTION.match(row.text):
            return False
        times, finished = repeats(pattern, row.y), ends_on_stop(row.text)
        if times > 1 and not row.apart:
            return 2 * times > count and heights[row.inner].total() < 2
        # Footnotes and "Chapter 2" repeat too, but for their numbers.
        if times > 1 and (2 * times > count or in_step or not (size > 1.15 * usual.size or finished)):
            return True
        depth = row.page.depth(row.lines[0].y)
        marginal = min(depth, 1 - depth) < 0.075 and size < 0.95 * usual.size
        return row.apart and size < 1.1 * usual.size and (marginal or (in_step and (depth < 0.5 or not finished)))

    found = []
    for edge in edges:
        # What stands outside a running head is boilerplate too, unless it is text of its own.
        edge = list(takewhile(lambda row: is_boilerplate(row) or not _is_text(row), edge))
        found += edge[: max((n + 1 for n, row in enumerate(edge) if is_boilerplate(row)), default=0)]
    # A head that names its section may occur once, but it stands where the others do.
    places = Counter(row.y for row in found if row.apart)
    taken = {line for row in found for line in row.lines}
    found += [row for row in rows if row.apart and row.outermost and places[row.y] > 1 and row.lines[0] not in taken]
    for row in found:
        is_heading = row.lines[0].size > 1.5 * usual.size and heights[_pattern(row.text)].total() == 1
        if row.lines[0] in row.page.lines and not is_heading:
            row.page.boilerplate.append(row.text)
            row.page.lines = [line for line in row.page.lines if line not in row.lines]


def _set_watermarks_apart(pages: Sequence[Page], usual: BodyType) -> None:
    """On a page with little text a watermark may cross none. It is known from the other pages."""
    known = {text for page in pages for text in page.boilerplate}
    for page in pages:
        large = [line for line in page.lines if line.size > 1.8 * usual.size and 0.25 < page.depth(line.y) < 0.75]
        if marks := [line for line in large if line.text in known]:
            page.set_apart(marks)


def _rows(page: Page, lines: Sequence[Line], usual: BodyType) -> Iterator[_Row]:
    """Yield the rows near the edge at which `lines` begin."""
    rows: list[list[Line]] = []
    for line in lines:
        if rows and abs(line.y - rows[-1][0].y) < line.size / 2:
            rows[-1].append(line)
        elif len(rows) > _ROWS:
            break
        else:
            rows.append([line])
    texts = [" ".join(line.text for line in sorted(row, key=lambda line: line.left)) for row in rows] + [""]
    gaps = [abs(one[0].y - other[0].y) > 1.35 * usual.pitch(other[0]) for one, other in pairwise(rows)]
    for number, row in enumerate(rows[:_ROWS]):
        depth = page.depth(row[0].y)
        if (depth if lines is page.lines else 1 - depth) > 0.25 and (number or not texts[0].isdecimal()):
            return
        apart = any(gaps[number : number + 1 + (row[0].size < 0.95 * usual.size)]) or len(rows) == 1
        yield _Row(page, row, texts[number], not number, apart, _pattern(texts[number + 1]))


def _is_text(row: _Row) -> bool:
    return bool(CAPTION.match(row.text)) or (ends_on_stop(row.text) and not row.apart) or len(row.text.split()) > 12


def _pattern(text: str) -> str:
    """Blank out the numbers, so that the heads of left and right pages look the same."""
    pattern = _NUMBER.sub("#", text.lower())
    return pattern if _PAGE_NUMBER.fullmatch(pattern) else pattern.strip("# ")


def _offsets(row: _Row) -> set[int]:
    """Return how far each number at an end of the row is from the page's place in the file."""
    return {int(number) - row.page.number for line in row.lines for number in _OUTER_NUMBER.findall(line.text)}
