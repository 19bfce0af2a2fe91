"""The base class of file formats, and the file that one is given."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

from summkit.config.builtins import FORMAT_SUFFIXES
from summkit.config.registry import Component
from summkit.documents.opening import MOST_BYTES, read_bytes, read_text
from summkit.runtime.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS, Place, Role

Pieces = list[tuple[str, Place | None]]
Blocks = Iterable[tuple[Role, str | Pieces] | tuple[Role, str, Place]]

DOCUMENT_SUFFIXES: dict[str, str | None] = dict.fromkeys((".txt", ".text"))
"""The name of each suffix's format, or None for plain text. Registering a format adds its suffixes."""
DOCUMENT_SUFFIXES |= {suffix: name for name, suffixes in FORMAT_SUFFIXES.items() for suffix in suffixes}
TAG_LEVELS = {f"h{level}": level for level in range(1, 7)}


class Heading(str):
    """A heading's text, with its level, which is lower for a chapter than for its sections. With 0 it has none."""

    level: int
    look: int
    """The level that its type alone would give it. Earlier headings made by hand in that type take its level."""

    def __new__(cls, text: str, level: int = 0, look: int = 0) -> "Heading":
        heading = super().__new__(cls, text.strip())
        heading.level, heading.look = level, look
        return heading


class FirstCell(str):
    """Text with which a table's row begins. If it is empty, the row begins with the next block."""


NEW_ROW: tuple[Role, str] = ("table", FirstCell())


@dataclass(frozen=True)
class InputFile:
    """A file for a `FileFormat` to read, with the caller's options.

    Attributes:
        path: Its name. Don't open this: the file may be compressed, piped or uploaded.
        encoding: The encoding of its text.
        with_notes: Whether to read what its audience doesn't see, such as speaker notes.
    """

    path: Path
    encoding: str = "utf-8"
    with_notes: bool = False

    def read_text(self) -> str:
        """Return its text, unpacked and decoded, with the line ends that it has."""
        return read_text(self.path, self.encoding, MAX_CHARACTERS)

    def read_bytes(self, limit: int = MOST_BYTES) -> bytes:
        """Return its unpacked content, or refuse a file of more than `limit` bytes."""
        return read_bytes(self.path, limit)


class FileFormat(Component):
    """Reads one kind of file as blocks of text with roles. Each file gets an instance of its own.

    Attributes:
        suffixes: The endings of its files' names, in lower case. They may be those of a built-in format.
        is_book: Whether its files are books, whose summaries should draw on every part.
        is_slides: Whether its pages are the slides of a talk. `read` may set this.
        title: The file's title, if `read` sets it. Otherwise the first block with the role "title" is that.
        sender: Who sent the file, if it is a mail. `read` may set this.
        date: When it was sent, with its time zone. `read` may set this.

    Examples:
        >>> @FileFormat.register("fountain")
        ... class Fountain(FileFormat):
        ...     suffixes = (".fountain",)
        ...     def read(self, file):
        ...         for line in file.read_text().splitlines():
        ...             yield "heading" if line.startswith(("INT.", "EXT.")) else "body", line
    """

    kind = "format"
    suffixes: ClassVar[tuple[str, ...]] = ()
    is_book: ClassVar[bool] = False
    is_slides: bool = False
    title: str | None = None
    stored_title: str | None = None  # A format that marks no title for sure sets this, to its metadata's or to "".
    sender: str | None = None
    date: datetime | None = None

    def __init_subclass__(cls) -> None:
        if not cls.suffixes or any(Path(f"name{each}").suffix.lower() != each for each in cls.suffixes):
            raise SummkitError(f'{cls.__name__}.suffixes must be a tuple such as (".fountain",), not {cls.suffixes!r}')

    def read(self, file: InputFile) -> Blocks:
        """Yield the file's blocks in order. A `SummkitError` that this raises reaches the user as it is.

        Args:
            file: The file, and the options for reading it.

        Yields:
            `(role, text)`, or `(role, text, place)` to give a page, times or a speaker. A block that runs over several
            places is `(role, [(text, place), ...])`. Only "body", "item" and "turn" can be picked for a summary.
        """
        raise NotImplementedError("it has no method read(self, file)")


@FileFormat.hook
def _add_suffixes(reader: Any, name: str) -> None:
    if not reader.__module__.startswith("summkit."):  # A built-in that is imported late must not displace a plugin.
        DOCUMENT_SUFFIXES.update(dict.fromkeys(reader.suffixes, name))
