"""Ordering Arabic and Hebrew. A PDF has glyphs as they stand on the page, and PDFium reverses ligatures too."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f4\u0620-\u064a\u066e-\u06d5\u06fa-\u08a0\ufb1d-\ufdff\ufe70-\ufefc]")
_LAM_ALEF = re.compile("ل[اأإآ]\\Z")
# Of a line's kinds of glyph: words and numbers that run from left to right, with what lies between them.
_LEFT_TO_RIGHT_RUN = re.compile(r"L(?:[LDsp]*[LD])?|%?D(?:p?D)*")
_RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[RDsp]*R)?")


class Glyph(NamedTuple):
    text: str
    left: float
    right: float


def is_mostly_right_to_left(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def in_reading_order(glyphs: Iterable[Glyph], size: float, right_to_left: bool) -> str:
    """Return a line's text. `right_to_left` is its paragraph's direction."""
    shown = _from_the_left(glyphs, size)
    if right_to_left:
        shown.reverse()
    kinds = "".join(map(_kind, shown))
    for run in (_LEFT_TO_RIGHT_RUN if right_to_left else _RIGHT_TO_LEFT_RUN).finditer(kinds):
        shown[run.start() : run.end()] = reversed(shown[run.start() : run.end()])
    text = "".join(shown)
    # Programs differ in whether a bracket is stored as it is drawn. One that closes can't start a word.
    for opening, closing in (("(", ")"), ("[", "]"), ("«", "»")):
        if right_to_left and re.search(rf"(?:^|\s)\{closing}\w|\w\{opening}(?:[\s.,،]|$)", text):
            text = text.translate(str.maketrans(opening + closing, closing + opening))
    return text


def _from_the_left(glyphs: Iterable[Glyph], size: float) -> list[str]:
    """List what the line shows from the left. A ligature is one item, and so is a letter with its vowel marks."""
    letters, marks = list[Glyph](), list[Glyph]()
    for (left, right), same in groupby(glyphs, key=lambda glyph: glyph[1:]):
        text = "".join(glyph.text for glyph in same)
        if RIGHT_TO_LEFT.search(text) and not _LAM_ALEF.match(text):
            text = text[::-1]
        (marks if all(map(unicodedata.combining, text)) else letters).append(Glyph(text, left, right))
    letters.sort(key=lambda glyph: glyph.left + glyph.right)
    for mark in marks if letters else ():
        middle = mark.left + mark.right
        nearest = min(range(len(letters)), key=lambda n: abs(letters[n].left + letters[n].right - middle))
        letters[nearest] = letters[nearest]._replace(text=letters[nearest].text + mark.text)
    shown, reached = list[str](), letters[0].left if letters else 0
    for glyph in letters:
        shown += [" "] * (glyph.left - reached > 0.15 * size) + [glyph.text]
        reached = max(reached, glyph.right)
    return shown


def _kind(glyph: str) -> str:
    if RIGHT_TO_LEFT.search(glyph):
        return "R"
    if glyph in ("%", "٪"):
        return "%"
    return "L" if glyph[0].isalpha() else "D" if glyph[0].isdigit() else "s" if glyph == " " else "p"
