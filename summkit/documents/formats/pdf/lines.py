"""Joining a page's words into lines, none of which crosses from one column or cell into the next."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from summkit.documents.formats.formatting import raised
from summkit.documents.formats.pdf.right_to_left import RIGHT_TO_LEFT, in_reading_order, is_mostly_right_to_left
from summkit.documents.formats.pdf.words import Font, Word, cleaned

_BLANK = re.compile("__+")
_LABEL = re.compile(r"\W{1,2}|\(?(?:[A-Z]?\d{1,3}(?:\.\d+)*|[A-Za-z]|[ivxIVX]{2,4})[.)]?|\[\w{1,12}\]")


@dataclass(slots=True, eq=False)
class Line:
    text: str
    left: float
    right: float
    y: float
    size: float
    font: Font  # What nearly all of its words have.
    drawn: int  # Its place in the order of drawing.
    in_row: bool = False  # Whether it was drawn in one go with another beside it, as cells are.
    spaces: tuple[bool, bool] = (False, False)  # Whether the file has a space before it, and after it.

    @property
    def ems(self) -> float:
        return (self.right - self.left) / self.size


@dataclass
class Page:
    """A page's lines, from the top down. A right-to-left page is mirrored, so that every line starts at its `left`."""

    number: int
    lines: list[Line]
    top: float
    bottom: float
    boilerplate: list[str]

    def set_apart(self, lines: list[Line]) -> None:
        """Move lines to the boilerplate."""
        self.boilerplate += [line.text for line in lines]
        self.lines = sorted(set(self.lines).difference(lines), key=lambda line: (line.y, line.left, line.drawn))

    def depth(self, y: float) -> float:
        """Return 0 at the top, and 1 at the bottom."""
        return (y - self.top) / (self.bottom - self.top or 1)


def page_of(number: int, words: list[Word], asides: list[str], top: float, bottom: float) -> Page:
    text = "".join(word.text for word in words if word.glyphs)
    if mirrored := is_mostly_right_to_left(text):
        words = [word._replace(left=-word.right, right=-word.left) for word in words]
    words = _with_blanks_filled(words)
    numbers = _line_numbers(words)
    runs = _runs(_with_initials([word for index, word in enumerate(words) if index not in numbers]))
    lines = [_line(run, drawn, mirrored) for drawn, run in _rejoined(_across_wide_spaces(runs))]
    lines = [line for line in lines if line.text]
    for line, following in pairwise(sorted(lines, key=lambda line: line.drawn)):
        if abs(line.y - following.y) < line.size / 2:
            line.in_row = following.in_row = True
    lines.sort(key=lambda line: (line.y, line.left))
    boilerplate = filter(None, (*asides, " ".join(words[index].text for index in sorted(numbers))))
    return Page(number, lines, top, bottom, list(boilerplate))


def _with_blanks_filled(words: list[Word]) -> list[Word]:
    """Put what is typed over a form's row of underscores in the place of that row."""
    for blank in [word for word in words if "__" in word.text][:100]:
        level = (word for word in words if abs(blank.y - 0.2 * blank.size - word.y) < 0.5 * blank.size)
        over = [w for w in level if blank.left < (w.left + w.right) / 2 < blank.right and "__" not in w.text]
        if over and (gap := _BLANK.search(blank.text)):
            pieces = blank.text[: gap.start()], *(word.text for word in sorted(over, key=lambda word: word.left))
            filled = blank._replace(text=" ".join(filter(None, pieces)) + blank.text[gap.end() :])
            words = [filled if word is blank else word for word in words if word not in over]
    return words


def _with_initials(words: list[Word]) -> list[Word]:
    """Give a dropped capital back to its word."""
    sizes = sorted(word.size for word in words)
    initials = [w for w in words if len(w.text) == 1 and w.text.isupper() and w.size > 1.8 * sizes[len(sizes) // 2]]
    for initial in initials[:10]:
        near = (w for w in words if abs(w.left - initial.right) < w.size < initial.size / 1.8)
        if beside := [word for word in near if -word.size < initial.y - word.y < initial.size]:
            first = min(beside, key=lambda word: word.y)
            whole = first._replace(text=initial.text + first.text, left=initial.left)
            words = [whole if word is first else word for word in words if word is not initial]
    return words


def _gap(word: Word, following: Word) -> float:
    """Return the gap between two words in ems. It is infinite unless they stand on one line, in this order."""
    size = max(word.size, following.size)
    if abs(word.y - following.y) > 0.55 * size or following.right < word.left:
        return math.inf
    return (following.left - word.right) / size


def _runs(words: list[Word]) -> list[list[Word]]:
    """Cut at every gap that is wide enough to be a gutter."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and _gap(runs[-1][-1], word) < 0.75:
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _line_numbers(words: list[Word]) -> set[int]:
    """Find the line numbers of drafts and court papers. They count in equal steps, in a nearly empty margin."""
    numbers = [index for index, word in enumerate(words) if word.text.isdecimal() and len(word.text) < 6]
    if len(numbers) < 3:
        return set()
    texts = [word for word in words if not word.text.isdecimal()] or words
    odd = len(texts) // 50
    left, right = sorted(word.left for word in texts)[odd], sorted(word.right for word in texts)[-1 - odd]
    usual, found = median(word.size for word in texts), set[int]()
    for side in ([n for n in numbers if words[n].right < left], [n for n in numbers if words[n].left > right]):
        steps = Counter(int(words[after].text) - int(words[before].text) for before, after in pairwise(side))
        small = all(words[index].size < 0.8 * usual for index in side)
        if max(steps[1], steps[5]) + 1 >= max(3 if small else 12, 0.8 * len(side)):
            found.update(side)
    return found


def _across_wide_spaces(runs: list[list[Word]]) -> list[list[Word]]:
    """Join runs across the wide spaces of justified text, which unlike a gutter don't line up from row to row."""
    starts = sorted((run[0].y, run[0].left) for run in runs)
    lines: list[list[Word]] = []
    for run in runs:
        if lines and _gap(lines[-1][-1], run[0]) < 4:
            labelled = len(lines[-1]) == 1 and _LABEL.fullmatch(lines[-1][0].text)
            side_note = len(run) > 2 and run[-1].size < 0.9 * lines[-1][0].size
            if labelled or not (side_note or _is_gutter(lines[-1][-1], run[0], starts)):
                lines[-1] += run
                continue
        lines.append(run)
    return lines


def _is_gutter(word: Word, following: Word, starts: list[tuple[float, float]]) -> bool:
    height = 4.5 * word.size
    near = starts[bisect_left(starts, (word.y - height,)) : bisect_right(starts, (word.y + height,))]
    edges = sorted(x for y, x in near if word.right < x < following.left + 0.5 and abs(y - word.y) > word.size / 2)
    return any(other - one < 0.3 for one, other in pairwise(edges))


def _rejoined(runs: list[list[Word]]) -> list[tuple[int, list[Word]]]:
    """Join runs that touch. Some programs draw a line's links, or its words in another font, at another time."""
    lines: list[tuple[int, list[Word]]] = []
    by_height: dict[int, list[list[Word]]] = defaultdict(list)
    for drawn, run in sorted(enumerate(runs), key=lambda each: each[1][0].left):
        word, row = run[0], int(run[0].y // 8)
        for line in (line for height in (row, row - 1, row + 1) for line in by_height[height][-3:]):
            inside = word.left < line[-1].right and abs(line[-1].y - word.y) < word.size / 3
            if inside or abs(_gap(line[-1], word)) < 0.5:
                line += run
                line.sort(key=lambda each: each.left)
                break
        else:
            by_height[row].append(run)
            lines.append((drawn, run))
    return lines


def _line(words: list[Word], drawn: int, mirrored: bool) -> Line:
    weights: dict[float, int] = defaultdict(int)
    for word in words:
        weights[word.size] += len(word.text)
    size = max(weights, key=weights.__getitem__)
    y = next(word.y for word in words if word.size == size)
    if _is_lettered_bullet(words):
        words = [words[0]._replace(text="•"), *words[1:]]
    if words[0].glyphs and (mirrored or any(RIGHT_TO_LEFT.search(word.text) for word in words)):
        text = cleaned(in_reading_order((glyph for word in words for glyph in word.glyphs), size, mirrored))
    else:
        text = _text(words, size, y)
    letters = [word for word in words if len(word.text) > 2] or words
    font = Font(*(sum(traits) > 0.9 * len(letters) for traits in zip(*(word.font for word in letters), strict=True)))
    left, right, spaces = words[0].left, max(word.right for word in words), (words[0].spaces[0], words[-1].spaces[1])
    return Line(text, left, right, y, round(size, 1), font, drawn, spaces=spaces)


def _is_lettered_bullet(words: list[Word]) -> bool:
    """Tell a bullet that is the letter "o", or a symbol font's "§", from a word: it stands further off than others."""
    if len(words) < 2 or words[0].text not in ("o", "Ø", "ü", "§") or not words[1].text[:1].isalpha():
        return False
    gaps = [_gap(*pair) for pair in pairwise(words)]
    return gaps[0] > max(gaps[1:], default=0.3) + 0.1 or words[0].font.fixed > words[1].font.fixed


def _text(words: list[Word], size: float, y: float) -> str:
    pieces = []
    for before, word in zip([None, *words], words, strict=False):
        above = word.size < 0.9 * size and word.y < y - 0.2 * size
        if before:
            if word.text == before.text and word.left - before.left < 0.2 * (word.right - word.left):
                continue  # Drawn twice, to look bold.
            # PDFium puts a break around whatever is raised or lowered.
            may_join = abs(before.y - word.y) > 1 or before.size != word.size or word.text[0] in ",.;:)]"
            if not (may_join and -size < word.left - before.right < (0.3 if above else 0.12) * size):
                pieces.append(" ")
        pieces.append(raised(word.text) if above else word.text)
    return "".join(pieces)
