"""Stacking a page's lines into boxes, putting those in reading order, and cutting them into paragraphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from summkit.documents.formats.pdf.lines import Line, Page
from summkit.documents.formats.pdf.words import HYPHEN, Font
from summkit.text.document import Role
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.splitting.line_breaks import DANGLING
from summkit.text.structure.line_roles import BULLET, CAPTION, is_contents_entry

SYMBOL = re.compile(
    r"(?:[•‣◦▪●■□➢➤►▶▸▷✓❖◆○\x88\ue000-\uf8ff]|·(?= ))\s*"
)  # Word's bullets are in a font's private codes.
_NOTE_MARK = re.compile(r"[¹²³⁴-⁹†‡∗*]")
_FIELD = re.compile(r"[A-Z][\w/]+(?: \w+)?: ")
_PROSE_EMS = 12
TINY = 0.78  # As a share of the ordinary size.


@dataclass(frozen=True)
class BodyType:
    """How a document's ordinary text is set, against which the rest stands out."""

    size: float
    font: Font
    pitches: dict[int, float]  # For each size in whole points, the usual distance between lines, in ems.
    small_print: float = 0  # Type below this size is for asides. There is none such if much of the text is in it.

    @classmethod
    def of(cls, pages: list[Page]) -> "BodyType":
        if not (lines := [line for page in pages for line in page.lines]):
            return cls(10, Font(), {})
        sizes, fonts = Counter[float](), Counter[Font]()
        for line in [line for line in lines if line.ems > _PROSE_EMS] or lines:
            sizes[line.size] += len(line.text)
            fonts[line.font] += len(line.text)
        # A short paper may have more text in its references, which are smaller.
        size = max(size for size, count in sizes.items() if 2 * count >= max(sizes.values()))
        steps: dict[int, Counter[float]] = defaultdict(Counter)
        for line, below in (pair for page in pages for pair in _stacked(page.lines)):
            if line.ems > _PROSE_EMS and not ends_on_stop(line.text):
                steps[round(line.size)][round((below.y - line.y) / line.size, 1)] += 1 + 3 * below.text[0].islower()
        pitches = {size: each.most_common(1)[0][0] for size, each in steps.items()}
        rare = sum(count for each, count in sizes.items() if each < TINY * size) < 0.15 * sizes.total()
        return cls(size, fonts.most_common(1)[0][0], pitches, TINY * size if rare else 0)

    def pitch(self, line: Line) -> float:
        """Return the usual distance from such a line to the next of its paragraph, in points."""
        return self.pitches.get(round(line.size), 1.3) * line.size


@dataclass(eq=False)
class Paragraph:
    lines: list[Line]
    page: int
    full: bool = False  # Whether its last line fills the column, as that of an unfinished paragraph does.
    role: Role = "body"
    level: int = 0

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @cached_property
    def finished(self) -> bool:
        return ends_on_stop(self.text)

    @cached_property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.text)).size

    @cached_property
    def edges(self) -> tuple[float, float]:
        return min(line.left for line in self.lines), max(line.right for line in self.lines)

    def is_over(self, other: "Paragraph") -> bool:
        """Tell whether the other is further down the same column."""
        beside = other.edges[0] >= self.edges[1] or self.edges[0] >= other.edges[1]
        return self.page == other.page and not beside and other.lines[0].y > self.lines[-1].y


class _Box(NamedTuple):
    lines: list[Line]
    left: float
    right: float
    top: float
    bottom: float


def paragraphs_of(page: Page, usual: BodyType) -> list[Paragraph]:
    """Return a page's paragraphs in reading order, and then its boilerplate."""
    found = [each for box in _boxes_in_order(page.lines) for each in _cut(box, page.number, usual)]
    lines = (Line(text, 0, 0, page.bottom, usual.size, Font(), 0) for text in page.boilerplate)
    return found + [Paragraph([line], page.number, role="boilerplate") for line in lines]


def same_size(one: float, other: float) -> bool:
    return abs(one - other) < 0.07 * max(one, other)


def _stacked(lines: list[Line]) -> list[tuple[Line, Line]]:
    """Pair each line with one of its size below it, where each is the other's only neighbour on that side."""
    pairs = []
    for index, line in enumerate(lines):
        above: list[Line] = []
        for other in map(lines.__getitem__, range(index - 1, -1, -1)):
            if line.y - other.y > 2.7 * line.size or (above and above[0].y - other.y > line.size / 2):
                break  # Double spacing is 2.3 ems.
            beside = other.right <= line.left or line.right <= other.left
            # The raised and lowered parts of a formula make lines of their own.
            if not beside and line.y - other.y > 0.7 * line.size and not _is_scrap(other, line):
                above.append(other)
        if len(above) == 1 and not _is_scrap(line, above[0]):
            pairs.append((above[0], line))
    # Past a paragraph's short last line, what comes next also sees the line before that one.
    nearest = {upper: lower.y for upper, lower in reversed(pairs)}
    pairs = [(upper, lower) for upper, lower in pairs if lower.y - nearest[upper] < lower.size / 2]
    followers = Counter(upper for upper, _ in pairs)
    return [(upper, lower) for upper, lower in pairs if followers[upper] == 1 and same_size(upper.size, lower.size)]


def _is_scrap(line: Line, beside: Line) -> bool:
    return line.size < 0.85 * beside.size and line.ems < 4


def _boxes_in_order(lines: list[Line]) -> list[list[Line]]:
    above = {lower: upper for upper, lower in _stacked(lines)}
    stacks: dict[Line, list[Line]] = {}
    for line in lines:
        stacks[line] = stack = stacks.pop(above[line]) if line in above else []
        stack.append(line)
    return [box.lines for box in _ordered(list(map(_box, stacks.values())), 0)] if lines else []


def _box(lines: list[Line]) -> _Box:
    odd = len(lines) // 8  # An overfull line, which sticks out into the gutter, doesn't widen its box.
    left, right = sorted(line.left for line in lines)[odd], sorted(line.right for line in lines)[-1 - odd]
    return _Box(lines, left, right, lines[0].y - 0.7 * lines[0].size, lines[-1].y)


def _ordered(boxes: list[_Box], depth: int) -> list[_Box]:
    """Cut into columns where a gutter runs from top to bottom, and otherwise above and below what crosses it."""
    parts = _columns(boxes)
    if len(parts) == 1:
        parts = []
        for band in _groups(boxes, attrgetter("top", "bottom")):
            if parts and len(_columns(parts[-1] + band)) > 1:
                parts[-1] += band
            else:
                parts.append(band)
    if len(parts) == 1 or depth == 40:
        return sorted(boxes, key=lambda box: box.lines[0].drawn)
    return [box for part in parts for box in _ordered(part, depth + 1)]


def _columns(boxes: list[_Box]) -> list[list[_Box]]:
    """Cut into columns. Headings or labels in the margin are none: each belongs before the text beside it."""
    first, *rest = _groups(boxes, attrgetter("left", "right"))
    if rest and all(len(box.lines) < 3 and not ends_on_stop(box.lines[-1].text) for box in first):
        return [first + rest[0], *rest[1:]]
    return [first, *rest]


def _groups(boxes: list[_Box], extent: Callable[[_Box], tuple[float, float]]) -> list[list[_Box]]:
    """Group the boxes whose extents in one direction overlap."""
    groups, reached = list[list[_Box]](), 0.0
    for box in sorted(boxes, key=lambda box: extent(box)[0]):
        start, end = extent(box)
        if not groups or start > reached:
            groups.append([])
            reached = end
        groups[-1].append(box)
        reached = max(reached, end)
    return groups


def _cut(lines: list[Line], page: int, usual: BodyType) -> Iterator[Paragraph]:
    spaced = [below.y - line.y > 1.2 * usual.pitch(line) + 0.5 for line, below in pairwise(lines)]
    starts = [0, *(index + 1 for index, gap in enumerate(spaced) if gap), len(lines)]
    for first, after in pairwise(starts):
        start, is_list = first, _is_list(lines[first:after], usual)
        for index in range(first, after):
            line, alone = lines[index], after - first == 1
            around = lines[max(index - 3, 0 if alone else first) : index + 4 if alone else min(index + 4, after)]
            left, right = min(each.left for each in around), max(each.right for each in around)
            overflows = line.right + (_first_word_width(lines[index + 1]) if index + 1 < after else 0) > right
            full = (line.right - left > 0.72 * (right - left) or overflows) and line.ems > 7
            if index + 1 == after or is_list or _ends_paragraph(line, lines[index + 1], full, right):
                yield Paragraph(lines[start : index + 1], page, full and not is_list)
                start = index + 1


def _is_list(lines: list[Line], usual: BodyType) -> bool:
    """Tell a form's fields, or a list without bullets, from wrapped text: each line begins anew, and none runs on."""
    if len(lines) < 3 or lines[0].size > 1.12 * usual.size or lines[0].font != usual.font:
        return all(_FIELD.match(line.text) for line in lines) and len(lines) > 1 and not lines[0].font.fixed
    return all(
        line.text[0].isupper() and line.text[-1].isalnum() and line.text.rpartition(" ")[2] not in DANGLING
        for line in lines
    ) and not any(line.in_row or abs(line.left - lines[0].left) > 1 for line in lines)


def _first_word_width(line: Line) -> float:
    return (line.right - line.left) * (len(line.text.partition(" ")[0]) + 1) / len(line.text) if " " in line.text else 0


def _ends_paragraph(line: Line, below: Line, full: bool, right: float) -> bool:
    text, following = line.text, below.text
    if SYMBOL.match(following) or is_contents_entry(text):
        return True
    if not full and (line.font != below.font or text.isupper()):
        return True
    if text.endswith(HYPHEN) or (following[0].islower() and not BULLET.match(following)):
        return False
    short = line.right < right - 2 * line.size
    if ends_on_stop(text) or text[-1] in ":;":
        starts = BULLET.match(following) or CAPTION.match(following) or _NOTE_MARK.match(following)
        indented = below.left > line.left + line.size / 2
        # A ragged line is short too, and one may end on "Dr.".
        return bool(starts or not full or line.font != below.font or (short and indented))
    if line.font.bold != below.font.bold and (short or line.font.bold):
        return True
    if BULLET.match(following) and (short or BULLET.match(text) or below.left < line.left - line.size):
        return True
    return not (full or text[-1] == "," or text.rpartition(" ")[2] in DANGLING)
