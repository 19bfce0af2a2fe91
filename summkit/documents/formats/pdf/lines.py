"""From a page's words to its lines, none of which crosses from one column or cell into the next."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from summkit.documents.formats.pdf.right_to_left import RIGHT_TO_LEFT, in_reading_order, is_mostly_right_to_left
from summkit.documents.formats.pdf.words import Font, Word, cleaned
from summkit.documents.formats.superscripts import raised

# Gaps, in ems: a wider one than the first may be a gutter, and a wider one than the last is.
_WORD_GAP, _TOUCHING, _WIDEST_GAP = 0.75, 0.5, 4.0
_MOST_INITIALS = 10
_ROWS_AROUND = 4.5
_LABEL = re.compile(r"\W{1,2}|\(?(?:[A-Z]?\d{1,3}(?:\.\d+)*|[A-Za-z]|[ivxIVX]{2,4})[.)]?|\[\w{1,12}\]")
_FEWEST_LINE_NUMBERS = 3


@dataclass(slots=True, eq=False)
class Line:
    text: str
    left: float
    right: float
    y: float
    size: float
    font: Font
    """What nearly all of its words have."""
    drawn: int
    """Its place in the order of drawing."""
    in_row: bool = False
    """Whether it was drawn in one go with another beside it, as cells are."""

    @property
    def ems(self) -> float:
        return (self.right - self.left) / self.size


@dataclass
class Page:
    """Right-to-left pages are mirrored, so that every line starts at its `left`."""

    number: int
    lines: list[Line]
    """From the top down."""
    top: float
    bottom: float
    furniture: list[str] = field(default_factory=list)

    def depth(self, y: float) -> float:
        """0 at the top, and 1 at the bottom."""
        return (y - self.top) / (self.bottom - self.top or 1)


def page_of(number: int, words: list[Word], turned: str, top: float, bottom: float) -> Page:
    mirrored = bool(words and words[0].glyphs) and is_mostly_right_to_left("".join(word.text for word in words))
    if mirrored:
        words = [word._replace(left=-word.right, right=-word.left) for word in words]
    numbers = _line_numbers(words)
    runs = _runs(_with_initials([word for index, word in enumerate(words) if index not in numbers]))
    lines = [_line(run, drawn, mirrored) for drawn, run in _rejoined(_across_wide_spaces(runs))]
    lines = [line for line in lines if line.text]
    for line, following in pairwise(sorted(lines, key=lambda line: line.drawn)):
        if abs(line.y - following.y) < line.size / 2:
            line.in_row = following.in_row = True
    lines.sort(key=lambda line: (line.y, line.left))
    return Page(
        number, lines, top, bottom, list(filter(None, (turned, " ".join(words[n].text for n in sorted(numbers)))))
    )


def _with_initials(words: list[Word]) -> list[Word]:
    """Give a dropped capital back to its word."""
    sizes = sorted(word.size for word in words)
    initials = [w for w in words if len(w.text) == 1 and w.text.isupper() and w.size > 1.8 * sizes[len(sizes) // 2]]
    for initial in initials[:_MOST_INITIALS]:
        near = (w for w in words if abs(w.left - initial.right) < w.size < initial.size / 1.8)
        beside = [word for word in near if -word.size < initial.y - word.y < initial.size]
        if beside:
            first = min(beside, key=lambda word: word.y)
            whole = first._replace(text=initial.text + first.text, left=initial.left)
            words = [whole if word is first else word for word in words if word is not initial]
    return words


def _gap(word: Word, following: Word) -> float | None:
    """In ems. None unless they stand on one line, in this order."""
    size = max(word.size, following.size)
    if abs(word.y - following.y) > 0.55 * size or following.right < word.left:
        return None
    return (following.left - word.right) / size


def _runs(words: list[Word]) -> list[list[Word]]:
    runs: list[list[Word]] = []
    for word in words:
        if runs and (gap := _gap(runs[-1][-1], word)) is not None and gap < _WORD_GAP:
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _line_numbers(words: list[Word]) -> set[int]:
    """Those of drafts and court papers: they count in equal steps, in a margin that has nearly nothing else."""
    numbers = [index for index, word in enumerate(words) if word.text.isdecimal() and len(word.text) < 6]
    if len(numbers) < _FEWEST_LINE_NUMBERS:
        return set()
    texts = [word for word in words if not word.text.isdecimal()] or words
    odd = len(texts) // 50
    left, right = sorted(word.left for word in texts)[odd], sorted(word.right for word in texts)[-1 - odd]
    usual, found = median(word.size for word in texts), set[int]()
    for side in ([n for n in numbers if words[n].right < left], [n for n in numbers if words[n].left > right]):
        steps = Counter(int(words[after].text) - int(words[before].text) for before, after in pairwise(side))
        small = all(words[index].size < 0.8 * usual for index in side)
        if max(steps[1], steps[5]) + 1 >= max(_FEWEST_LINE_NUMBERS * (1 if small else 4), 0.8 * len(side)):
            found.update(side)
    return found


def _across_wide_spaces(runs: list[list[Word]]) -> list[list[Word]]:
    """Justified text has wide spaces too, but unlike a gutter they don't line up with those above and below."""
    starts = sorted((run[0].y, run[0].left) for run in runs)
    lines: list[list[Word]] = []
    for run in runs:
        gap = _gap(lines[-1][-1], run[0]) if lines else None
        if gap is not None and gap < _WIDEST_GAP:
            labelled = len(lines[-1]) == 1 and _LABEL.fullmatch(lines[-1][0].text)
            side_note = len(run) > 2 and run[-1].size < 0.9 * lines[-1][0].size
            if labelled or not (side_note or _is_gutter(lines[-1][-1], run[0], starts)):
                lines[-1] += run
                continue
        lines.append(run)
    return lines


def _is_gutter(word: Word, following: Word, starts: Sequence[tuple[float, float]]) -> bool:
    reach = _ROWS_AROUND * word.size
    near = starts[bisect_left(starts, (word.y - reach,)) : bisect_right(starts, (word.y + reach,))]
    edges = sorted(x for y, x in near if word.right < x < following.left + 0.5 and abs(y - word.y) > word.size / 2)
    return any(other - one < 0.3 for one, other in pairwise(edges))


def _rejoined(runs: list[list[Word]]) -> list[tuple[int, list[Word]]]:
    """Some programs draw a line's links, or its words in another font or direction, at another time."""
    lines: list[tuple[int, list[Word]]] = []
    by_height: dict[int, list[list[Word]]] = defaultdict(list)
    for drawn, run in sorted(enumerate(runs), key=lambda each: each[1][0].left):
        word, row = run[0], int(run[0].y // 8)
        for line in (line for height in (row, row - 1, row + 1) for line in by_height[height][-3:]):
            gap = _gap(line[-1], word)
            inside = word.left < line[-1].right and abs(line[-1].y - word.y) < word.size / 3
            if inside or (gap is not None and abs(gap) < _TOUCHING):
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
    if words[0].glyphs and (mirrored or any(RIGHT_TO_LEFT.search(word.text) for word in words)):
        text = cleaned(in_reading_order((glyph for word in words for glyph in word.glyphs), size, mirrored))
    else:
        text = _text(words, size, y)
    letters = [word for word in words if len(word.text) > 2] or words
    font = Font(*(sum(traits) > 0.9 * len(letters) for traits in zip(*(word.font for word in letters), strict=True)))
    return Line(text, words[0].left, max(word.right for word in words), y, round(size, 1), font, drawn)


def _text(words: list[Word], size: float, y: float) -> str:
    pieces = []
    for before, word in zip([None, *words], words, strict=False):
        if before and word.text == before.text and word.left - before.left < 0.2 * (word.right - word.left):
            continue  # Drawn twice, to look bold.
        above = word.size < 0.9 * size and word.y < y - 0.2 * size
        # PDFium puts a break around whatever is raised or lowered.
        shifted = before and (abs(before.y - word.y) > 1 or before.size != word.size)
        glued = (
            before
            and (shifted or word.text[0] in ",.;:)]")
            and -size < word.left - before.right < (0.3 if above else 0.12) * size
        )
        pieces += [" " if before and not glued else "", raised(word.text) if above else word.text]
    return "".join(pieces)
