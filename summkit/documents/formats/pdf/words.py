"""Getting a page's words, with their places and fonts, from PDFium."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from pypdfium2 import raw

from summkit.documents.formats.pdf.drawing import Box, Ink, ink_of
from summkit.documents.formats.pdf.right_to_left import RIGHT_TO_LEFT, Glyph

HYPHEN = "\x02"  # PDFium's mark for a hyphen at the end of a line.
LOOSE = 0.05  # In ems, the gap between letters from which on they may be spaced out.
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
# Scientific Word's fonts claim the Macintosh's encoding, but have that of Windows, with ligatures in spare slots.
_MISNAMED_FONT = re.compile(rb"Dc[a-z]+\d+\Z")
_MISNAMED = {ord(bytes([n]).decode("mac_roman")): bytes([n]).decode("cp1252", "replace") for n in range(128, 256)}
_MISNAMED |= str.maketrans({"Ö": "fi", "á": "fl", "§": "ff", "¢": "ffi"})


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
    font: Font = Font()
    ink: Ink = Ink()
    source: range = range(0)  # Its characters' places in the page's text.
    is_loose: bool = False  # Whether it is a single letter, or its first two stand apart.
    glyphs: Sequence[Glyph] = ()  # Only of right-to-left text, which has to be put in order anew.
    spaces: tuple[bool, bool] = (False, False)  # Only of Korean: whether the file has a space before it, and after it.


class _Style(NamedTuple):
    """What the characters of one text object share."""

    turn: int
    is_slanted: bool
    size: float
    font: Font
    ink: Ink
    is_misnamed: bool


class TextLayer:
    """Asks PDFium where a page's words are. A call costs a microsecond, so most are measured only at their ends.

    Attributes:
        words: Those that stand level and within the page's edges, in the order of drawing.
        at_an_angle: The other words on the page.
        box: The page's left, top, right and bottom.
        turn: The quarter turns, clockwise, by which the page is read.
    """

    def __init__(self, page: Any, layer: Any) -> None:
        self.layer = layer.raw
        self.text = _text_of(layer)
        self._with_glyphs = bool(RIGHT_TO_LEFT.search(self.text))
        self._matrix, self._box = raw.FS_MATRIX(), raw.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._name, self._styles = ctypes.create_string_buffer(128), dict[bytes, _Style]()
        found = [each for match in _WORD.finditer(self.text) for each in self._words(match[0], match.start())]
        turns = Counter({page.get_rotation() // 90: 0})
        for turn, word in found:
            if turn is not None:
                turns[turn] += len(word.text)
        self.turn = max(turns, key=turns.__getitem__)
        self.box = left, top, right, bottom = self.box_of(*page.get_bbox())
        level = (word for turn, word in found if turn == self.turn and word.text)
        # A page that was cut from a spread keeps the other half's text, out of sight.
        self.words = [w for w in level if left < w.right and w.left < right and top < w.y < bottom + w.size]
        self.at_an_angle = [word for turn, word in found if turn != self.turn and word.text]

    def box_of(self, left: float, bottom: float, right: float, top: float) -> Box:
        """Convert a box from the file's coordinates to those of the words."""
        (x, y), (other_x, other_y) = _turned(left, top, self.turn), _turned(right, bottom, self.turn)
        return min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y)

    def glyphs(self, word: Word) -> list[Glyph]:
        return [Glyph(self.text[index], *self._edges(index, self.turn)) for index in word.source]

    def has_space(self, index: int) -> bool:
        """Tell whether the file itself has a space at this place in the text. PDFium adds others, at gaps."""
        return self.text[index : index + 1] in (" ", "\xa0") and not raw.FPDFText_IsGenerated(self.layer, index)

    def _words(self, text: str, first: int) -> list[tuple[int | None, Word]]:
        """Return the words between two spaces, with their rotation in quarter turns. None is a watermark's slant."""
        style = self._style(first)
        turn, y, starts = style.turn, self._baseline(first, style.turn), set[int]()
        if style.is_slanted:
            return [(None, self._word(text, first, y, style))]
        if len(text) > 1 and (abs(self._baseline(first + len(text) - 1, turn) - y) > 1 or _INNER_DIGIT.search(text)):
            # PDFium puts no space before a superscript, and not always one before another line.
            ys = [self._baseline(first + n, turn) for n in range(len(text))]
            starts.update(n for n in range(1, len(text)) if abs(ys[n] - ys[n - 1]) > 1)
        if not self._with_glyphs and _INNER_MARK.search(text):
            # Nor does it see a space that is made by moving on, as troff's are.
            edges = [self._edges(first + n, turn) for n in range(len(text))]
            gaps = [after[0] - before[1] for before, after in pairwise(edges)]
            starts.update(n for n, gap in enumerate(gaps, start=1) if gap > 0.17 * style.size + max(min(gaps), 0))
        if not starts:
            return [(turn, self._word(text, first, y, style))]
        found = list[tuple[int | None, Word]]()
        for start, end in pairwise([0, *sorted(starts), len(text)]):
            if start:
                style, y = self._style(first + start)._replace(turn=turn), self._baseline(first + start, turn)
            found.append((turn, self._word(text[start:end], first + start, y, style)))
        return found

    def _word(self, text: str, first: int, y: float, style: _Style) -> Word:
        (turn, _, size, font, ink, is_misnamed), source, glyphs = style, range(first, first + len(text)), []
        left, right = self._edges(first, turn)
        is_loose = len(text) == 1
        if not is_loose:
            second, end = self._edges(first + 1, turn)
            is_loose = second - right > LOOSE * size or (second == left and len(text) < 4)  # Or it is a ligature.
            right = end if len(text) == 2 else self._edges(source[-1], turn)[1]
        if self._with_glyphs:
            glyphs = [Glyph(each, *self._edges(first + n, turn)) for n, each in enumerate(text)]
            left, right = min(each.left for each in glyphs), max(each.right for each in glyphs)
        text = cleaned(text.translate(_MISNAMED) if is_misnamed else text)
        return Word(text, left, max(left, right), y, size, font, ink, source, is_loose, glyphs)

    def _edges(self, index: int, turn: int) -> tuple[float, float]:
        box = self._box
        raw.FPDFText_GetLooseCharBox(self.layer, index, box)
        if not turn:
            return box.left, box.right
        one, other = _turned(box.left, box.top, turn)[0], _turned(box.right, box.bottom, turn)[0]
        return min(one, other), max(one, other)

    def _baseline(self, index: int, turn: int) -> float:
        raw.FPDFText_GetCharOrigin(self.layer, index, self._x, self._y)
        return _turned(self._x.value, self._y.value, turn)[1] if turn else -self._y.value

    def _style(self, index: int) -> _Style:
        drawn = raw.FPDFText_GetTextObject(self.layer, index)
        if style := self._styles.get(address := bytes(drawn)):
            return style
        raw.FPDFText_GetMatrix(self.layer, index, matrix := self._matrix)
        raw.FPDFText_GetFontInfo(self.layer, index, self._name, len(self._name), None)
        quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        size = abs(raw.FPDFText_GetFontSize(self.layer, index)) * math.hypot(matrix.c, matrix.d)
        turn, is_slanted = round(quarters) % 4, abs(quarters - round(quarters)) > 0.1
        name = self._name.value
        style = _Style(turn, is_slanted, size, _font(name), ink_of(drawn), bool(_MISNAMED_FONT.search(name)))
        if size < 2:  # A font that draws its own glyphs may have any scale.
            raw.FPDFText_GetLooseCharBox(self.layer, index, self._box)
            height, width = self._box.top - self._box.bottom, self._box.right - self._box.left
            return style._replace(size=max(height, 2) if max(height, width) > 1 else 0.5)
        self._styles[address] = style
        return style


def _text_of(layer: Any) -> str:
    """Return the page's text, with one character for each that PDFium counts."""

    def character(index: int) -> str:
        code = raw.FPDFText_GetUnicode(layer.raw, index)
        return HYPHEN if code == 0xFFFE else chr(code) if code < 0x110000 else "\ufffd"

    # Asking for all at once is far quicker, but it leaves out control codes and has one sign for several things.
    text = layer.get_text_range()
    if len(text) == layer.count_chars() and not RIGHT_TO_LEFT.search(text):
        return re.sub("\ufffe", lambda found: character(found.start()), text)
    return "".join(map(character, range(layer.count_chars())))


def _turned(x: float, y: float, turn: int) -> tuple[float, float]:
    return (x, -y) if turn == 0 else (y, x) if turn == 1 else (-x, y) if turn == 2 else (-y, -x)


@lru_cache(maxsize=1024)
def _font(name: bytes) -> Font:
    return Font(*(bool(pattern.search(name.decode("latin-1"))) for pattern in (_BOLD, _ITALIC, _FIXED)))


def cleaned(text: str) -> str:
    if text.isascii() and text.isprintable() and "`" not in text:
        return text
    if len(text) == 1 and unicodedata.category(text) == "Cc" and text != HYPHEN:
        return "–" if text in "\x15\x16" else "•"  # A symbol that its font doesn't name.
    # PDFium gives a character beyond the basic plane in two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = (text.translate(_SLOTS) if _LETTER.search(text) else text).translate(_UNPRINTED)
    return _ACCENTED.sub(lambda m: unicodedata.normalize("NFC", m[0][1].replace("ı", "i") + _ACCENTS[m[0][0]]), text)
