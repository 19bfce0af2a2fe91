"""A file's text with what its reader knows of it: the role of each block, and its pages, times and speakers."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple, cast

Role = Literal[
    "title",
    "heading",
    "body",
    "item",
    "turn",
    "caption",
    "table",
    "contents",
    "reference",
    "acknowledgement",
    "note",
    "code",
    "quoted",
    "furniture",
]
PROSE: frozenset[Role] = frozenset({"body", "item", "turn"})
HEADINGS: frozenset[Role] = frozenset({"title", "heading"})
EQUATION = "[equation]"
"""What stands in the text for a formula that a reader leaves out."""


def any_of(patterns: Mapping[Role, str]) -> str:
    """One pattern, whose match `matched_role` reads."""
    return "|".join(f"(?P<{role}>{pattern})" for role, pattern in patterns.items())


def matched_role(found: re.Match[str] | None) -> Role | None:
    return cast(Role, found.lastgroup) if found else None


class Block(NamedTuple):
    role: Role
    start: int
    end: int


class Place(NamedTuple):
    """Where a piece of text is in its file. Pages count from 1, and times are in seconds."""

    page: int | None = None
    start_time: float | None = None
    end_time: float | None = None
    speaker: str | None = None


class Mark(NamedTuple):
    """The text from `offset` up to the next mark is at `place`."""

    offset: int
    place: Place


class Structured(str):
    """It is a string, so it goes wherever a document's text goes, also to other processes."""

    blocks: Sequence[Block] = ()
    marks: Sequence[Mark] = ()
    is_book = False

    def place(self, start: int, end: int) -> Place:
        """A sentence has the page and the speaker of its start, and lasts until the cue in which it ends."""
        if not self.marks:
            return Place()
        first, last = (max(bisect_right(self.marks, at, key=attrgetter("offset")) - 1, 0) for at in (start, end - 1))
        return self.marks[first].place._replace(end_time=self.marks[last].place.end_time)
