"""The document: a text, with what its file says about it."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from numbers import Integral, Real
from operator import attrgetter
from typing import Literal, NamedTuple, get_args

from summkit.runtime.errors import SummkitError

MAX_CHARACTERS = 10_000_000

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
    "boilerplate",
]
ROLES: tuple[Role, ...] = get_args(Role)
PROSE: frozenset[Role] = frozenset({"body", "item", "turn"})
HEADINGS: frozenset[Role] = frozenset({"title", "heading"})
EQUATION = "[equation]"
"""Stands in the text for a formula that a reader leaves out."""


class TooLarge(SummkitError):
    """A document or a file passes a stated limit."""


class Block(NamedTuple):
    """A paragraph, heading, list item or table row, which is `document[start:end]`."""

    role: Role
    start: int
    end: int


class Place(NamedTuple):
    """Where a piece of text is in its file. Pages count from 1, and times are in seconds.

    A mail's date is written as in "2026-03-02 09:15", in its sender's time zone.
    """

    page: int | None = None
    start_time: float | None = None
    end_time: float | None = None
    speaker: str | None = None
    date: str | None = None


_PLACE_TYPES = (Integral, Real, Real, str, str)


class Mark(NamedTuple):
    """The text from `offset` up to the next mark is at `place`."""

    offset: int
    place: Place


@dataclass(frozen=True)
class Document:
    """A text to summarize, with its structure. `summkit.read` returns one, and a summary's offsets count in its text.

    `str()`, `len()`, `in` and slices act on the text.

    Attributes:
        text: The whole text.
        blocks: The paragraphs, headings and so on, in order. Plain text has none.
        title: The title, if the file has one.
        language: A code such as "de". With None, it is detected when the document is summarized.
        source: The name of the file, or the id of the table row, that it came from.
        marks: The offsets at which the page, the time, the speaker or the mail changes.
        levels: The level of each heading whose markup or type shows one, by its block's start. The outermost is 1.
        rows: The offsets at which the rows of tables begin, where the file marks them. Each cell is a block.
        is_slides: Whether its pages are the slides of a talk.
        is_book: Whether it is a book, whose summary should draw on every part.
        sender: For a single mail, who sent it.
        date: For a single mail, when it was sent, with its time zone.
        given_sentences: The sentences, if the text came already split.

    Examples:
        >>> document = Document("The pump failed. It was old.", source="log 7")
        >>> document[:16], len(document)
        ('The pump failed.', 28)
    """

    text: str
    blocks: Sequence[Block] = field(default=(), repr=False)
    title: str | None = None
    language: str | None = None
    source: str | int | None = None
    _: KW_ONLY
    marks: Sequence[Mark] = field(default=(), repr=False)
    levels: Mapping[int, int] = field(default_factory=dict, repr=False, hash=False)
    rows: Sequence[int] = field(default=(), repr=False)
    is_slides: bool = field(default=False, repr=False)
    is_book: bool = field(default=False, repr=False)
    sender: str | None = field(default=None, repr=False)
    date: datetime | None = field(default=None, repr=False)
    given_sentences: Sequence[str] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise SummkitError(f"A document's text is a string, not {self.text!r:.60}.")
        object.__setattr__(self, "blocks", tuple(Block(*each) for each in self.blocks))
        object.__setattr__(self, "marks", tuple(self.marks))
        for block in self.blocks:
            if block.role not in ROLES or not 0 <= block.start < block.end <= len(self.text):
                raise SummkitError(f"{block} is no block of this text. The roles are {', '.join(ROLES)}.")
        for _, place in self.marks:
            if not all(
                value is None or isinstance(value, kind) for value, kind in zip(place, _PLACE_TYPES, strict=True)
            ):
                raise SummkitError(f"In {place}, a page is a whole number, times are in seconds, and a name is text.")

    def __str__(self) -> str:
        return self.text

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, index: int | slice) -> str:
        return self.text[index]

    def __contains__(self, part: str) -> bool:
        return part in self.text

    def place(self, start: int, end: int) -> Place:
        """Return the page, times, speaker and date of `document[start:end]`, as far as the file has them."""
        if not self.marks:
            return Place()
        first, last = (max(bisect_right(self.marks, at, key=attrgetter("offset")) - 1, 0) for at in (start, end - 1))
        return self.marks[first].place._replace(end_time=self.marks[last].place.end_time)


Text = Document | str | Sequence[str]
"""What a caller may give as one document: a `Document`, running text, or a list of sentences."""


def as_document(text: Text) -> Document:
    if isinstance(text, Document):
        return text
    if isinstance(text, str):
        return Document(text)
    if not isinstance(text, Sequence) or not all(isinstance(each, str) for each in text):
        raise SummkitError(f"A document is text or a list of sentences, not {text!r:.60}.")
    return Document("\n".join(text), given_sentences=tuple(text))


def as_json(text: Text) -> str | Sequence[str]:
    """Return the text or the list of sentences, without any structure. Digests and the cache store this."""
    document = as_document(text)
    return document.text if document.given_sentences is None else document.given_sentences


def check_size(text: Text, what: str) -> None:
    if (size := len(as_document(text))) > MAX_CHARACTERS:
        raise TooLarge(f"{what} has {size:,} characters, and the limit is {MAX_CHARACTERS:,}. Split it into parts.")


def written_date(date: datetime | None) -> str | None:
    """Write a mail's date as a `Place` holds it."""
    return f"{date:%Y-%m-%d %H:%M}" if date else None
