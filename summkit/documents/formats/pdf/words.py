"""Getting a page's words, with their places and fonts, from PDFium."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from pypdfium2 import raw

from summkit.documents.formats.pdf.right_to_left import RIGHT_TO_LEFT, Glyph

HYPHEN = "\x02"  # PDFium's mark for a hyphen at the end of a line.
_WORD = re.compile(f"[^ \t\r\n\xa0{HYPHEN}]+{HYPHEN}?")
_INNER_MARK = re.compile(r"[,.;:)][^\W\d]|[a-z][(A-Z]")
_INNER_DIGIT = re.compile(r".\d.")
_BOLD = re.compile(
    r"bold|black|heavy|demi|-medi(?!um)|cmbx|sfbx|cmb10|[-.+]b[io]?$|(?:libertine|biolinum)[to]b", re.IGNORECASE
)
_FIXED = re.compile(
    r"mono(?!type)|courier|consol|menlo|nimbusmon|typewriter|cm\w{0,2}tt|sftt|txtt|t1xtt", re.IGNORECASE
)
_ITALIC = re.compile(r"ital|oblique|cmti|sfti|-it$", re.IGNORECASE)
_UNPRINTED = dict.fromkeys([*range(32), 0x7F, 0xFEFF, 0xFFFF, 0x200B]) | dict.fromkeys([ord(HYPHEN), 0xAD], HYPHEN)
# TeX's bitmap fonts name no characters, so their ligatures arrive as the control codes of their slots.
_SLOTS = dict(zip([*range(11, 16), *range(27, 32)], ["ff", "fi", "fl", "ffi", "ffl"] * 2, strict=True))
_SLOTS |= {16: "“", 17: "”", 21: "–", 22: "—"}
_LETTER = re.compile(r"[a-z\d]")
# Its older fonts also draw an accent before its letter.
_ACCENTS = dict(zip("´`¨ˆ˜ˇ¸", "\u0301\u0300\u0308\u0302\u0303\u030c\u0327", strict=True))
_ACCENTED = re.compile(r"(?:[´¨ˆ˜ˇ¸]|`(?![^`]*`))[aeiouyncszıAEIOU]")


class Font(NamedTuple):
    bold: bool = False
    italic: bool = False
    fixed: bool = False


class Word(NamedTuple):
    """A word, measured in points as the page is read: x grows to the right, and the baseline's y downwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    font: Font
    glyphs: list[Glyph]  # Only of right-to-left text, which has to be put in order anew.


def read_words(layer: Any, bounds: tuple[float, float, float, float]) -> tuple[list[Word], str, float, float]:
    """Return the words in the order of drawing, any text at another angle, and the page's top and bottom."""
    codes = (raw.FPDFText_GetUnicode(layer.raw, index) for index in range(layer.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes).replace("\ufffe", HYPHEN)
    measurer = _Measurer(layer.raw, with_glyphs=bool(RIGHT_TO_LEFT.search(text)))
    found = [each for match in _WORD.finditer(text) for each in measurer.words(match[0], match.start())]
    turns = Counter[int | None]()
    for turn, word in found:
        turns[turn] += len(word.text)
    usual = max((0, 1, 2, 3), key=turns.__getitem__)
    corners = _turned(*bounds[:2], usual), _turned(*bounds[2:], usual)
    (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
    words = [word for turn, word in found if turn == usual and word.text]
    # A page that was cut from a spread keeps the other half's text, out of sight.
    words = [word for word in words if left < word.right and word.left < right and top < word.y < bottom + word.size]
    return words, " ".join(word.text for turn, word in found if turn != usual and word.text), top, bottom


class _Measurer:
    """Asks PDFium where words are. A call costs a microsecond, so most are measured only at their two ends."""

    def __init__(self, layer: Any, with_glyphs: bool) -> None:
        self.layer, self.with_glyphs = layer, with_glyphs
        self.matrix, self.box = raw.FS_MATRIX(), raw.FS_RECTF()
        self.x, self.y = ctypes.c_double(), ctypes.c_double()
        self.name = ctypes.create_string_buffer(128)

    def words(self, text: str, first: int) -> Iterator[tuple[int | None, Word]]:
        """Yield the words between two spaces, with their rotation in quarter turns. None is a watermark's slant."""
        raw.FPDFText_GetMatrix(self.layer, first, self.matrix)
        quarters = math.atan2(self.matrix.b, self.matrix.a) / (math.pi / 2)
        turn = round(quarters) % 4
        if abs(quarters - round(quarters)) > 0.1:
            yield None, self._word(text, first, turn)
            return
        y, starts = self._baseline(first, turn), [0]
        if abs(self._baseline(first + len(text) - 1, turn) - y) > 1 or _INNER_DIGIT.search(text):
            # PDFium puts no space before a superscript, and not always one before another line.
            ys = [self._baseline(first + n, turn) for n in range(len(text))]
            starts += [n for n in range(1, len(text)) if abs(ys[n] - ys[n - 1]) > 1]
        if not self.with_glyphs and _INNER_MARK.search(text):
            # Nor does it see a space that is made by moving on, as troff's are.
            edges, space = [self._edges(first + n, turn) for n in range(len(text))], 0.17 * self._size(first)
            starts += [n for n in range(1, len(text)) if edges[n][0] - edges[n - 1][1] > space]
        for start, end in pairwise([*sorted(set(starts)), len(text)]):
            yield turn, self._word(text[start:end], first + start, turn)

    def _word(self, text: str, first: int, turn: int) -> Word:
        if self.with_glyphs:
            glyphs = [Glyph(each, *self._edges(first + n, turn)) for n, each in enumerate(text)]
            left, right = min(each.left for each in glyphs), max(each.right for each in glyphs)
        else:
            glyphs, left, right = [], self._edges(first, turn)[0], self._edges(first + len(text) - 1, turn)[1]
        raw.FPDFText_GetFontInfo(self.layer, first, self.name, len(self.name), None)
        y, font = self._baseline(first, turn), _font(self.name.value)
        return Word(cleaned(text), left, max(left, right), y, self._size(first), font, glyphs)

    def _edges(self, index: int, turn: int) -> tuple[float, float]:
        box = self.box
        raw.FPDFText_GetLooseCharBox(self.layer, index, box)
        if not turn:
            return box.left, box.right
        one, other = _turned(box.left, box.top, turn)[0], _turned(box.right, box.bottom, turn)[0]
        return min(one, other), max(one, other)

    def _baseline(self, index: int, turn: int) -> float:
        raw.FPDFText_GetCharOrigin(self.layer, index, self.x, self.y)
        return _turned(self.x.value, self.y.value, turn)[1]

    def _size(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self.layer, index, self.matrix)
        size = abs(raw.FPDFText_GetFontSize(self.layer, index)) * math.hypot(self.matrix.c, self.matrix.d)
        if size < 2:  # A font that draws its own glyphs may have any scale.
            raw.FPDFText_GetLooseCharBox(self.layer, index, self.box)
            return max(self.box.top - self.box.bottom, 2)
        return size


def _turned(x: float, y: float, turn: int) -> tuple[float, float]:
    return (x, -y) if turn == 0 else (y, x) if turn == 1 else (-x, y) if turn == 2 else (-y, -x)


@lru_cache(maxsize=1024)
def _font(name: bytes) -> Font:
    return Font(*(bool(pattern.search(name.decode("latin-1"))) for pattern in (_BOLD, _ITALIC, _FIXED)))


def cleaned(text: str) -> str:
    if text.isascii() and text.isalnum():
        return text
    if len(text) == 1 and unicodedata.category(text) == "Cc" and text != HYPHEN:
        return "–" if text in "\x15\x16" else "•"  # A symbol that its font doesn't name.
    # PDFium gives a character beyond the basic plane in two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = (text.translate(_SLOTS) if _LETTER.search(text) else text).translate(_UNPRINTED)
    return _ACCENTED.sub(lambda m: unicodedata.normalize("NFC", m[0][1].replace("ı", "i") + _ACCENTS[m[0][0]]), text)
