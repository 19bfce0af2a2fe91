"""What the server hands to a worker, and what it gets back."""

import sys
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from summkit.summarizer import Length
from summkit.text import Request

MOST_DOCUMENTS = 10_000
LONG_SIZE = 100_000
"""In characters of text, or in bytes of a body."""
_LONG_WORDS = 500
_LONG_SENTENCES = 20


class Upload(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Job:
    inputs: list[str] | list[Upload]
    together: bool
    length: Length
    request: Request = Request()
    verify: bool = False
    encoding: str = "utf-8"
    for_page: bool = False
    found_length: int | None = None
    """What a worker's `Longer` said of it."""

    @cached_property
    def size(self) -> int:
        return sum(len(each if isinstance(each, str) else each.content) for each in self.inputs)

    @property
    def characters(self) -> int | None:
        """None for files that are still unread. Their bytes say little of their text, or of the time to read it."""
        return self.found_length or (self.size if isinstance(self.inputs[0], str) else None)

    @property
    def is_long(self) -> bool:
        """A writer's time grows with the summary too."""
        wordy = (self.length.words or 0) > _LONG_WORDS or (self.length.sentences or 0) > _LONG_SENTENCES
        return wordy or (self.characters or 0) > LONG_SIZE

    def goes_with(self, other: "Job") -> bool:
        """Whether they can share a batch. Their requests may differ, since those travel with the documents."""
        one, two = ((job.length, job.verify, job.is_long, job.characters is None) for job in (self, other))
        return one == two


class Reply(NamedTuple):
    status: int
    content: str
    """JSON if the status is 200, and otherwise the cause."""


class Longer(NamedTuple):
    """The job was taken for a short one. It is to wait again, among the long."""

    characters: int = sys.maxsize
    """The default is for one that ran out of time."""
