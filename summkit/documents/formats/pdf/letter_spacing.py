"""Finding the words of letter-spaced text, in which PDFium takes some or all of the gaps for spaces."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from summkit.documents.formats.pdf.right_to_left import RIGHT_TO_LEFT, Glyph
from summkit.documents.formats.pdf.words import LOOSE, TextLayer, Word, cleaned

_SPACE = 0.14  # In ems, the least by which the gap between words is wider than that between letters.
_WIDE = tuple("mwDGHMNOQUW")
_FOUR_LETTERS = re.compile(r"[^\W\d]{4}")
_OPERATOR = re.compile("[=+<>×\u2190-\u22ff]")


class _Stretch(NamedTuple):
    """Pieces of one line that may be spaced out alike."""

    pieces: list[Word]
    glyphs: list[list[Glyph]]
    spacing: float  # In ems.


def rejoined(layer: TextLayer) -> list[Word]:
    """Return the page's words, with those of letter-spaced text cut anew at the gaps that are wider than the rest."""
    letters = "".join(word.text if word.is_loose else " " for word in layer.words)
    if not _FOUR_LETTERS.search(letters):
        return layer.words
    stretches = [each for line in _loose_lines(layer.words) for each in _stretches(line, layer)]
    # Too little to judge by, such as a paragraph's last word, counts if it is spaced as other text is.
    known = {(each.pieces[0].size, round(each.spacing * 50)) for each in stretches if _is_words(each)}
    replaced: dict[int, list[Word]] = {}
    for each in stretches:
        if any((each.pieces[0].size, round(each.spacing * 50) + step) in known for step in (-1, 0, 1)):
            replaced |= {piece.source.start: [] for piece in each.pieces}
            replaced[each.pieces[0].source.start] = list(_words(each, layer))
    return [new for word in layer.words for new in replaced.get(word.source.start, [word])] if replaced else layer.words


def mended(words: list[Word], layer: TextLayer) -> list[Word]:
    """Join the halves of words that PDFium cut after a letter that is wider than its font says, as in "m eans"."""
    sample = words[1 :: len(words) // 20 + 1]
    has_spaces = 2 * sum(layer.has_space(word.source.start - 1) for word in sample) > len(sample)
    whole = words[:1]
    for before, word in pairwise(words):
        is_close = has_spaces and before.text.endswith(_WIDE) and 0 <= word.left - before.right < 2 * LOOSE * word.size
        if (is_close or before.text.endswith("ffi")) and _are_halves(before, word, layer):
            source = range(whole[-1].source.start, word.source.stop)
            whole[-1] = whole[-1]._replace(text=whole[-1].text + word.text, right=word.right, source=source)
        else:
            whole.append(word)
    return whole


def _are_halves(word: Word, following: Word, layer: TextLayer) -> bool:
    is_alike = (word.y, word.size, word.font) == (following.y, following.size, following.font)
    return is_alike and following.text[:1].islower() and not layer.has_space(following.source.start - 1)


def _loose_lines(words: list[Word]) -> Iterator[list[Word]]:
    """Yield each line that has a word with gaps in it, or three single letters in a row."""
    end = in_a_row = 0
    for index, word in enumerate(words):
        in_a_row = in_a_row + len(word.source) if word.is_loose else 0
        if in_a_row > 2 and index >= end:
            start, earliest, end = index, end, index + 1
            while start > earliest and _follows(words[start - 1], words[start]):
                start -= 1
            while end < len(words) and _follows(words[end - 1], words[end]):
                end += 1
            yield words[start:end]


def _follows(word: Word, following: Word) -> bool:
    # Small capitals are often capitals of a smaller size.
    return abs(word.y - following.y) < 1 and word.left < following.left and 0.6 < word.size / following.size < 1.6


def _stretches(line: list[Word], layer: TextLayer) -> Iterator[_Stretch]:
    if any(RIGHT_TO_LEFT.search(word.text) for word in line):
        return
    glyphs, size = [layer.glyphs(word) for word in line], line[0].size
    is_slight = LOOSE < median_low(_gaps(glyphs, size) or [0]) < LOOSE + _SPACE

    def is_loose(index: int) -> bool:
        gaps = _gaps([glyphs[index]], size)
        return not gaps or max(gaps) > LOOSE or (is_slight and len(gaps) == 1)  # Kerning closes a pair such as "To".

    for loose, group in groupby(range(len(line)), is_loose):
        start, *rest = group
        end = start + len(rest) + 1
        if loose and (gaps := sorted(_gaps(glyphs[start:end], size))):
            spacing = gaps[len(gaps) * 2 // 5]
            # Words of one letter, as in "x y z", are no further from their neighbours than from each other.
            outer = [(line[n].left - line[n - 1].right) / size for n in (start, end) if 0 < n < len(line)]
            is_even = 2 * sum(abs(gap - spacing) < 0.03 for gap in gaps) >= len(gaps)
            is_formula = any(_OPERATOR.search(word.text) for word in line[start:end]) and len(gaps) < 30
            if spacing > LOOSE and is_even and not is_formula and (not outer or max(outer) > spacing + _SPACE / 2):
                yield _Stretch(line[start:end], glyphs[start:end], spacing)


def _gaps(glyphs: list[list[Glyph]], size: float) -> list[float]:
    """Return the gaps in ems. The letters of a ligature have none."""
    pairs = pairwise(glyph for each in glyphs for glyph in each)
    return [(after.left - before.right) / size for before, after in pairs if after.left != before.left]


def _is_words(stretch: _Stretch) -> bool:
    """Tell words from a row of digits, marks, or labels such as "A B C D". Wide gaps take more letters to be sure."""
    text = "".join(piece.text for piece in stretch.pieces).lower()
    letters = list(filter(str.isalpha, text))
    if len(set(letters)) < (3 if stretch.spacing < 0.7 else 5) or len(letters) < max(4, 0.6 * len(text)):
        return False
    return letters != sorted(letters) and any(each in "aeiouy" or not each.isascii() for each in letters)


def _words(stretch: _Stretch, layer: TextLayer) -> Iterator[Word]:
    size = stretch.pieces[0].size
    placed = [
        (piece, index, glyph)
        for piece, glyphs in zip(stretch.pieces, stretch.glyphs, strict=True)
        for index, glyph in zip(piece.source, glyphs, strict=True)
    ]
    gaps = [after.left - before.right for (*_, before), (*_, after) in pairwise(placed)]
    cuts = {n for n, gap in enumerate(gaps, start=1) if gap > (stretch.spacing + _SPACE) * size}
    typed = {n for n in range(1, len(placed)) if layer.has_space(placed[n][1] - 1)}
    if 2 * len(typed) < len(gaps):  # Otherwise its author spaced the letters out with the space bar.
        cuts |= typed
    for start, end in pairwise([0, *sorted(cuts), len(placed)]):
        pieces, places, glyphs = zip(*placed[start:end], strict=True)
        # With the spacing counted to the word, the gap after it is an ordinary space and no gutter.
        extra = min(2 * stretch.spacing * size, gaps[end - 1] - size / 4) if end < len(placed) else 0
        yield pieces[0]._replace(
            text=cleaned("".join(glyph.text for glyph in glyphs)),
            left=glyphs[0].left,
            right=glyphs[-1].right + max(extra, 0),
            source=range(places[0], places[-1] + 1),
            glyphs=glyphs if pieces[0].glyphs else (),
        )
