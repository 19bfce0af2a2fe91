"""Telling the newlines that end a sentence from those that only wrap a line."""

import re
from collections.abc import Iterator
from itertools import pairwise

from summkit.text.splitter import LineBreaks, Span

_SURE_BULLET = re.compile(r"(?:[•‣◦▪●·]|#{1,6}\s)")
_BULLET = re.compile(r"(?:[-*+–—]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)])\s")
_CLOSED = re.compile(r"[.!?:;…。！？][\"'”’)\]]*$")
_INNER_STOP = re.compile(r"[a-z]{3}[.!?] [A-Z]")
_CAPITALIZED = re.compile(r"[A-Z][a-z]")
# No sentence or heading ends on one of these words.
DANGLING = frozenset("a an and as at but by for from in into nor of on or than that the to with".split())

_WRAP_WIDTHS = range(30, 171)
# Editors that wrap by pixels leave lines somewhat shorter than the longest, in characters.
_FULL_SHARE = 0.8


def passages(text: str, line_breaks: LineBreaks) -> Iterator[Span]:
    """Cut `text` at each line break that no sentence crosses."""
    cased = _CAPITALIZED.search(text) is not None
    for block in _blocks(text):
        if len(block) == 1:
            yield block[0]
            continue
        lines = [text[start:end].strip() for start, end in block]
        breaks = _hard_breaks(lines, cased) if line_breaks == "auto" else [line_breaks == "always"] * (len(lines) - 1)
        start = block[0][0]
        for (line, following), hard in zip(pairwise(block), breaks, strict=True):
            if hard:
                yield start, line[1]
                start = following[0]
        yield start, block[-1][1]


def _blocks(text: str) -> Iterator[list[Span]]:
    """Runs of lines between blank lines."""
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


def _hard_breaks(lines: list[str], cased: bool) -> list[bool]:
    width = max(map(len, lines))
    pairs = list(pairwise(lines))
    wrapped = _is_wrapped(lines, width)
    breaks: list[bool] = []
    in_list = False
    for line, following in pairs:
        if not wrapped and line[0].isupper() and following[0].isupper() and line[-1] == ".":
            breaks.append(True)  # As most are, and as the rules below would find.
            continue
        in_list = in_list or bool(_BULLET.match(line) and (not breaks or breaks[-1]))
        full = wrapped and _is_full(line, following, width)
        if _SURE_BULLET.match(following) or line.startswith("# ") or line.startswith("##"):
            hard = True
        elif _BULLET.match(following):
            # A dash or a number can also land at the start of a wrapped line.
            hard = in_list or not full or line.endswith(":")
        else:
            hard = not (full or (cased and _runs_on(line, following)))
        breaks.append(hard)
    return breaks


def _is_wrapped(lines: list[str], width: int) -> bool:
    """Whether full lines break off in mid-sentence. Headings of like length do not make a paragraph."""
    if width not in _WRAP_WIDTHS:
        return False
    broken = [pair for pair in pairwise(lines) if _is_full(*pair, width) and not _CLOSED.search(pair[0])]
    if any(_runs_on(line, following) or _INNER_STOP.search(line) for line, following in broken):
        return True
    return len(broken) > 1 and bool(_CLOSED.search(lines[-1]))


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the next line's first word would have had no room on this one."""
    return len(line) + 1 + len(following.split(maxsplit=1)[0]) > _FULL_SHARE * width


def _runs_on(line: str, following: str) -> bool:
    """Whether the wording shows that a sentence goes on across the break."""
    if _CLOSED.search(line[-8:]):
        return False
    return following[0].islower() or line.endswith(",") or line.rsplit(maxsplit=1)[-1] in DANGLING
