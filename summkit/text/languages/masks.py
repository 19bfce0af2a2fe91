"""A text as the libraries expect it, with every character in its place, so that their offsets stay true."""

import re
from collections.abc import Iterable, Iterator

from summkit.text.letters import encodable
from summkit.text.splitting.line_breaks import CLOSERS, STOPS, TYPED_STOPS

# Spaces without width and marks of direction, where they are not inside a word.
_INVISIBLE = re.compile(r"(?<![^\W\d])[\u061c\u200b\u200e\u200f\u2060]+|[\u200e\u200f]+(?=\s|\Z)")
_LINE_BREAK = re.compile("[\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")
_CITATIONS = re.compile(rf"(?<=[{STOPS}{CLOSERS}])(?: ?\[\d{{1,3}}\])+(?=\s|\w|\Z)")
_TYPED_STOP = re.compile(rf"(?:{TYPED_STOPS})(?=\s|\Z)")
_SPACES = re.compile(r"\s*")


def without_invisible(text: str) -> str:
    return _INVISIBLE.sub(_blank, text)


def as_plain(passage: str, wrap: str) -> str:
    """Without line breaks, and without the citations that would hide a stop."""
    passage = _CITATIONS.sub(_blank, _LINE_BREAK.sub(wrap, encodable(passage)))
    return _TYPED_STOP.sub(lambda stop: "।".ljust(len(stop[0])), passage)


def after_spaces(passage: str, cuts: Iterable[int]) -> Iterator[int]:
    """So that a citation stays with the sentence before it."""
    return (spaces.end() for cut in cuts if (spaces := _SPACES.match(passage, cut)))


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])
