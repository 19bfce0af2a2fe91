"""Telling the newlines that end a sentence from those that only wrap a line."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from summkit.text.splitting.base import LineBreaks, Span

_SURE_BULLET = re.compile(r"(?:[•‣◦▪●·]|#{1,6}\s)")
_BULLET = re.compile(r"(?:[-*+–—]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)])\s")
_CLOSED = re.compile(r"[.!?:;…。！？][\"'”’)\]]*$")
_INNER_STOP = re.compile(r"[a-z]{3}[.!?] [A-Z]")
_CAPITALIZED = re.compile(r"[A-Z][a-z]")
STOPS = ".!?。！？।॥؟۔։።។။\u037e"
CLOSERS = "\"'”’“‘»«)」』）"
TYPED_STOPS = r"(?<=[\u0900-\u09ff])\ ?\||(?<=[ےہںیا])-|(?<=[\u1200-\u135a])(?:፡፡|::)"
"""What writers of Hindi, Urdu and Amharic type where their keyboard has no stop. A pattern."""
_ANY_CLOSED = re.compile(rf"(?:[{STOPS}:;…：]|{TYPED_STOPS})[{CLOSERS}\]\s]*$")
_ANY_INNER_STOP = re.compile(r"[^\W\d_]{3}[.!?] [A-ZÀ-ÞА-Я]|[。।۔，、]\s?\w")
_ANY_CAPITALIZED = re.compile("[A-ZÀ-ÞΑ-ΩА-Я][a-zß-ÿα-ωа-я]")
# No sentence or heading ends on one of these words.
DANGLING = frozenset("a an and as at but by for from in into nor of on or than that the to with".split())

_WRAP_WIDTHS = range(30, 171)
# Editors that wrap by pixels leave lines somewhat shorter than the longest, in characters.
_FULL_SHARE = 0.8


class Lines(NamedTuple):
    """How to read a line. The defaults are for English."""

    closed: re.Pattern[str] = _CLOSED
    inner_stop: re.Pattern[str] = _INNER_STOP
    capitalized: re.Pattern[str] = _CAPITALIZED
    first_word: Callable[[str], str] = lambda line: line.split(maxsplit=1)[0]
    columns: Callable[[str], int] = len

    @classmethod
    def of_any_script(cls, first_words: Callable[[str, int], str]) -> "Lines":
        return cls(_ANY_CLOSED, _ANY_INNER_STOP, _ANY_CAPITALIZED, lambda line: first_words(line, 1), _columns)


def passages(text: str, line_breaks: LineBreaks, how: Lines = Lines()) -> Iterator[Span]:
    """Cut `text` at each line break that no sentence crosses."""
    cased = how.capitalized.search(text) is not None
    for block in _blocks(text):
        if len(block) == 1:
            yield block[0]
            continue
        lines = [text[start:end].strip() for start, end in block]
        if line_breaks == "auto":
            breaks = _hard_breaks(lines, cased, how)
        else:
            breaks = [line_breaks == "always"] * (len(lines) - 1)
        start = block[0][0]
        for (line, following), hard in zip(pairwise(block), breaks, strict=True):
            if hard:
                yield start, line[1]
                start = following[0]
        yield start, block[-1][1]


def _blocks(text: str) -> Iterator[list[Span]]:
    """Yield runs of lines between blank lines."""
    block: list[Span] = []
    start = 0
    for line in text.splitlines(keepends=True):
        if not line.isspace():
            block.append((start, start + len(line.rstrip())))
        elif block:
            yield block
            block = []
        start += len(line)
    if block:
        yield block


def _hard_breaks(lines: list[str], cased: bool, how: Lines) -> list[bool]:
    width = max(map(len, lines))
    pairs = list(pairwise(lines))
    wrapped = _is_wrapped(lines, width, how)
    breaks: list[bool] = []
    in_list = False
    for line, following in pairs:
        if not wrapped and line[0].isupper() and following[0].isupper() and line[-1] == ".":
            breaks.append(True)  # As most are, and as the rules below would find.
            continue
        in_list = in_list or bool(_BULLET.match(line) and (not breaks or breaks[-1]))
        full = wrapped and _is_full(line, following, width, how)
        if _SURE_BULLET.match(following) or line.startswith("# ") or line.startswith("##"):
            hard = True
        elif _BULLET.match(following):
            # A dash or a number can also land at the start of a wrapped line.
            hard = in_list or not full or line.endswith(":")
        else:
            hard = not (full or (cased and _runs_on(line, following, how)))
        breaks.append(hard)
    return breaks


def _is_wrapped(lines: list[str], width: int, how: Lines) -> bool:
    """Tell whether full lines break off in mid-sentence. Headings of like length do not make a paragraph."""
    if width not in _WRAP_WIDTHS and how.columns(max(lines, key=len)) not in _WRAP_WIDTHS:
        return False
    broken = [pair for pair in pairwise(lines) if _is_full(*pair, width, how) and not how.closed.search(pair[0])]
    if any(_runs_on(line, following, how) or how.inner_stop.search(line) for line, following in broken):
        return True
    return len(broken) > 1 and (bool(how.closed.search(lines[-1])) or _is_filled_thai(lines, len(broken), how))


def _is_filled_thai(lines: list[str], full: int, how: Lines) -> bool:
    """Tell whether Thai is wrapped. It has no stops, so only the lines' lengths show that."""
    return how.columns is not len and full == len(lines) - 1 and "ก" <= lines[0][0] <= "๎"


def _columns(line: str) -> int:
    return len(line) + sum(unicodedata.east_asian_width(each) in "WF" for each in line[: _WRAP_WIDTHS.stop])


def _is_full(line: str, following: str, width: int, how: Lines) -> bool:
    """Tell whether the next line's first word would have had no room on this one."""
    return len(line) + 1 + len(how.first_word(following)) > _FULL_SHARE * width


def _runs_on(line: str, following: str, how: Lines) -> bool:
    """Tell whether the wording shows that a sentence goes on across the break."""
    if how.closed.search(line[-8:]):
        return False
    return following[0].islower() or line.endswith(",") or line.rsplit(maxsplit=1)[-1] in DANGLING
