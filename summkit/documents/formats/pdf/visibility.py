"""Leaving out the words that nobody sees, and setting apart watermarks, which nobody reads as part of the text."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from statistics import median
from typing import Any

from pypdfium2 import raw

from summkit.documents.formats.pdf.drawing import IMAGE, PATH, TEXT, Box, drawn_on, ink_of, is_ground, picture_of
from summkit.documents.formats.pdf.words import TextLayer, Word

_PIXELS = 1000  # Along the longer side of a page that is rendered to see what shows.
_MOST_GROUNDS, _MOST_LAYERS, _MOST_COMPARED = 200, 20, 2000


def seen(words: list[Word], page: Any, layer: TextLayer) -> list[Word]:
    """Leave out words that are microscopic, in a hidden layer, or white or unpainted with nothing behind them.

    Unpainted words over an image are a scan's OCR. A page is rendered only to make sure before words are left out.
    """
    words = [word for word in words if word.size >= 1]
    if all(ink.paint in ("plain", "faint") and not ink.layer for ink in {word.ink for word in words}):
        return words
    unseen = {word.source.start for word in (*_unpainted(words, page, layer), *_in_hidden_layers(words, page, layer))}
    return [word for word in words if word.source.start not in unseen]


def _unpainted(words: list[Word], page: Any, layer: TextLayer) -> Iterator[Word]:
    """Yield the white or unpainted words where nothing shows, or only other text."""
    plain = _ByHeight(word for word in words if word.ink.paint == "plain")
    doubted = [word for word in words if word.ink.paint in ("white", "none")]
    yield from (word for word in doubted if word.ink.paint == "none" and plain.words and plain.under(word))
    for each in islice(drawn_on(page, IMAGE, PATH), _MOST_GROUNDS):
        if not doubted:
            return
        if each.kind == IMAGE or is_ground(each.raw):
            left, top, right, bottom = layer.box_of(*each.box)
            shown = ("white", "none") if each.kind == IMAGE else ("white",)
            doubted = [
                w for w in doubted if not (left < w.left < right and top < _middle(w) < bottom and w.ink.paint in shown)
            ]
    if not doubted:
        return
    picture, scale, (x, y) = _picture_around(doubted, page, layer)
    for word in doubted:
        left, top, right, bottom = _box(word)
        pixels = [min(max(scale * each, 0), _PIXELS) for each in (left - x, top - y, right - x, bottom - y)]
        darkest, lightest = picture.crop(pixels).getextrema() or (0, 255)
        if lightest - darkest < 12 or plain.under(word, 0.1):
            yield word


def _in_hidden_layers(words: list[Word], page: Any, layer: TextLayer) -> Iterator[Word]:
    """Yield the words of layers that are off. PDFium doesn't name those, but taking one away changes nothing."""
    layers = defaultdict[str, list[Word]](list)
    for word in words:
        if word.ink.layer and word.ink.paint != "none":
            layers[word.ink.layer].append(word)
    texts = [(each.raw, ink_of(each.raw).layer) for each in drawn_on(page, TEXT)] if layers else []

    def shows(name: str, members: list[Word]) -> bool:
        pictures = []
        for is_active in (False, True):
            for each in (each for each, its_name in texts if its_name == name):
                raw.FPDFPageObj_SetIsActive(each, is_active)
            pictures.append(_picture_around(members, page, layer))
        return pictures[0] != pictures[1]

    for name, members in islice(layers.items(), _MOST_LAYERS):
        if not (shows(name, members[:1]) or shows(name, members)):
            yield from members


def _picture_around(words: list[Word], page: Any, layer: TextLayer) -> tuple[Any, float, tuple[float, float]]:
    """Render the part of the page that holds the words. Return it with its scale and its top left corner."""
    left, top, right, bottom = layer.box
    scale = _PIXELS / max(right - left, bottom - top, 1)
    lefts, tops, rights, bottoms = zip(*map(_box, words), strict=True)
    room = min(lefts) - left, bottom - max(bottoms), right - max(rights), min(tops) - top
    one, two, three, four = (max(each - 4 / scale, 0) for each in room)
    return picture_of(page, layer.turn, scale, (one, two, three, four)), scale, (left + one, top + four)


def without_watermarks(words: list[Word], layer: TextLayer) -> tuple[list[Word], list[str]]:
    """Return the other words, and the watermarks that stand level.

    A watermark lies across other words, and is fainter or far larger than they are. Where it misses them, it is known
    by being faint, huge, in capitals and in the middle of a page of text.
    """
    sizes = [word.size for word in words if word.ink.paint != "faint"]
    usual, rows = median(sizes or [0]), defaultdict[Any, list[Word]](list)
    for word in words:
        if word.ink.paint == "faint" or (word.size > 1.8 * usual and word.ink.paint != "none"):
            rows[word.size, word.ink, round(word.y)].append(word)
    if not rows:
        return words, []
    _, top, _, bottom = layer.box
    others = _ByHeight(word for word in words if word.text[0].isalnum())

    def is_watermark(row: list[Word]) -> bool:
        first, text = row[0], "".join(word.text for word in row)
        if sum(map(str.isalnum, text)) < 2:  # A dropped capital, a large quotation mark or a formula's bracket.
            return False
        crossed = [others.under(word) for word in row]
        if sum(1.8 * other.size < first.size for each in crossed for other in each) > 1:
            return True
        if first.ink.paint != "faint":
            return False
        is_central = 0.25 < (first.y - top) / (bottom - top or 1) < 0.75
        is_huge = first.size > 3 * usual and len(sizes) >= 20 and text.isupper()
        over_text = sum(any(other.ink.paint != "faint" for other in each) for each in crossed)
        return (is_central and is_huge) or 4 * over_text >= len(row)

    # Of one that is repeated all over the page, only some copies may cross the text.
    found = {(word.size, word.ink, word.text) for row in rows.values() if is_watermark(row) for word in row}
    marks = [row for row in rows.values() if all((word.size, word.ink, word.text) in found for word in row)]
    places = {word.source.start for row in marks for word in row}
    texts = dict.fromkeys(" ".join(word.text for word in row) for row in marks)
    return [word for word in words if word.source.start not in places], list(texts)


class _ByHeight:
    """Words, sorted so that those at one place are found quickly."""

    def __init__(self, words: Iterable[Word]) -> None:
        self.words = sorted(words, key=_middle)
        self.heights = list(map(_middle, self.words))

    def under(self, word: Word, ems: float = 0.8) -> list[Word]:
        """Return those that the word covers for more than that width."""
        left, top, right, bottom = _box(word)
        start = bisect_left(self.heights, top)
        level = self.words[start : min(bisect_right(self.heights, bottom), start + _MOST_COMPARED)]
        return [each for each in level if min(right, each.right) - max(left, each.left) > ems * each.size]


def _middle(word: Word) -> float:
    return word.y - 0.3 * word.size


def _box(word: Word) -> Box:
    return word.left, word.y - 0.7 * word.size, word.right, word.y
