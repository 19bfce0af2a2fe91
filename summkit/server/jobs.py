"""What the server hands to a worker, and what it gets back."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from summkit.summarizer import Length
from summkit.text import Request

MOST_DOCUMENTS = 10_000
LONG_SIZE = 100_000
"""In characters of text, or in bytes of a file."""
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
    unpacks_long: bool = False
    """Whether a worker has found that its small files hold a long text."""

    @cached_property
    def size(self) -> int:
        return sum(len(each if isinstance(each, str) else each.content) for each in self.inputs)

    @property
    def is_long(self) -> bool:
        """A writer's time grows with the summary too."""
        wordy = (self.length.words or 0) > _LONG_WORDS or (self.length.sentences or 0) > _LONG_SENTENCES
        return wordy or self.unpacks_long or self.size > LONG_SIZE

    def goes_with(self, other: "Job") -> bool:
        """Whether they can share a batch. Their requests may differ, since those travel with the documents."""
        return (self.length, self.verify, self.is_long) == (other.length, other.verify, other.is_long)


class Reply(NamedTuple):
    status: int
    content: str
    """JSON if the status is 200, and otherwise the cause."""


TOO_LONG_FOR_ITS_TURN = Reply(0, "")
"""The job was taken for a short one. It is to wait again, among the long."""
