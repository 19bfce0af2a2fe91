"""What a writer is asked for, and what it gives."""

from collections.abc import Sequence
from dataclasses import dataclass

from summkit.summarizer.summary import Usage
from summkit.text import Document
from summkit.text.body import spoken


@dataclass(frozen=True)
class Job:
    document: Document
    part: Sequence[int] | None = None
    """The sentences to write about. None is the whole document, or as much of it as the writer reads."""
    words: int | None = None
    """How long the draft should be, for a writer that can be told."""

    @property
    def sentences(self) -> list[str]:
        return spoken(self.document, self.part)


@dataclass(frozen=True)
class Draft:
    text: str
    read: int
    """How many of the document's words went into it."""
    limit: str | None = None
    """The setting whose limit of tokens ended it, if one did."""
    warnings: Sequence[str] = ()
    usage: Usage | None = None
