"""Cutting a page's boxes into paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from summkit.documents.formats.pdf.boxes import boxes_in_order
from summkit.documents.formats.pdf.lines import Line, Page
from summkit.documents.formats.pdf.type_area import Type
from summkit.documents.formats.pdf.words import HYPHEN, Font
from summkit.text.document import Role
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.splitting.line_breaks import DANGLING
from summkit.text.structure.line_roles import BULLET, CAPTION, is_contents_entry

SYMBOL = re.compile(r"(?:[•‣◦▪●■□➢►✓❖◆○\x88\ue000-\uf8ff]|·(?= ))\s*")
"""A bullet. Word's are in a font's private codes."""
_NOTE_MARK = re.compile(r"[¹²³⁴-⁹†‡∗*]")
_FULL_SHARE = 0.72
_SPACED = 1.2
"""Times the usual distance between lines."""


@dataclass(eq=False)
class Paragraph:
    lines: list[Line]
    page: int
    full: bool = False
    """Whether its last line fills the measure, as that of an unfinished paragraph does."""
    role: Role = "body"

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @cached_property
    def closed(self) -> bool:
        return ends_on_stop(self.text)

    @cached_property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.text)).size

    @cached_property
    def edges(self) -> tuple[float, float]:
        return min(line.left for line in self.lines), max(line.right for line in self.lines)

    def is_over(self, other: "Paragraph") -> bool:
        """Whether the other is further down the same column."""
        beside = other.edges[0] >= self.edges[1] or self.edges[0] >= other.edges[1]
        return self.page == other.page and not beside and other.lines[0].y > self.lines[-1].y


def paragraphs_of(page: Page, usual: Type) -> list[Paragraph]:
    """In reading order, and then the page's furniture."""
    found = [each for box in boxes_in_order(page.lines) for each in _cut(box.lines, page.number, usual)]
    lines = (Line(text, 0, 0, page.bottom, usual.size, Font(False, False, False), 0) for text in page.furniture)
    return found + [Paragraph([line], page.number, role="boilerplate") for line in lines]


def _cut(lines: list[Line], page: int, usual: Type) -> Iterator[Paragraph]:
    spaced = [below.y - line.y > _SPACED * usual.pitch(line) + 0.5 for line, below in pairwise(lines)]
    starts = [0, *(index + 1 for index, gap in enumerate(spaced) if gap), len(lines)]
    for first, after in pairwise(starts):
        start = first
        for index in range(first, after):
            line, alone = lines[index], after - first == 1
            around = lines[max(index - 3, 0 if alone else first) : index + 4 if alone else min(index + 4, after)]
            left, right = min(each.left for each in around), max(each.right for each in around)
            reach = line.right + (_first_word_width(lines[index + 1]) if index + 1 < after else 0)
            full = (line.right - left > _FULL_SHARE * (right - left) or reach > right) and line.ems > 7
            if index + 1 == after or _ends_paragraph(line, lines[index + 1], full, right):
                yield Paragraph(lines[start : index + 1], page, full)
                start = index + 1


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
    if BULLET.match(following) and (short or BULLET.match(text)):
        return True
    return not (full or text[-1] == "," or text.rpartition(" ")[2] in DANGLING)
