"""Cutting a page's boxes into paragraphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from summkit.documents.formats.pdf.boxes import boxes_in_order, stacked
from summkit.documents.formats.pdf.lines import Line, Page
from summkit.documents.formats.pdf.words import HYPHEN, Font
from summkit.text.document import Role
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.splitting.line_breaks import DANGLING
from summkit.text.structure.line_roles import BULLET, CAPTION, is_contents_entry

SYMBOL = re.compile(r"(?:[•‣◦▪●■□➢►✓❖◆○\x88\ue000-\uf8ff]|·(?= ))\s*")  # Word's bullets are in a font's private codes.
_NOTE_MARK = re.compile(r"[¹²³⁴-⁹†‡∗*]")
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
        for line, below in (pair for page in pages for pair in stacked(page.lines)):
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


def paragraphs_of(page: Page, usual: BodyType) -> list[Paragraph]:
    """Return a page's paragraphs in reading order, and then its boilerplate."""
    found = [each for box in boxes_in_order(page.lines) for each in _cut(box, page.number, usual)]
    lines = (Line(text, 0, 0, page.bottom, usual.size, Font(), 0) for text in page.boilerplate)
    return found + [Paragraph([line], page.number, role="boilerplate") for line in lines]


def _cut(lines: list[Line], page: int, usual: BodyType) -> Iterator[Paragraph]:
    spaced = [below.y - line.y > 1.2 * usual.pitch(line) + 0.5 for line, below in pairwise(lines)]
    starts = [0, *(index + 1 for index, gap in enumerate(spaced) if gap), len(lines)]
    for first, after in pairwise(starts):
        start = first
        for index in range(first, after):
            line, alone = lines[index], after - first == 1
            around = lines[max(index - 3, 0 if alone else first) : index + 4 if alone else min(index + 4, after)]
            left, right = min(each.left for each in around), max(each.right for each in around)
            overflows = line.right + (_first_word_width(lines[index + 1]) if index + 1 < after else 0) > right
            full = (line.right - left > 0.72 * (right - left) or overflows) and line.ems > 7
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
