"""The base class of file formats, and reading a file into a `Document` with one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from summkit.config.builtins import FORMAT_SUFFIXES
from summkit.config.registry import Component
from summkit.documents.decoding import codec_for, decoded
from summkit.documents.formats.cues import is_transcript
from summkit.documents.formats.kinds import (
    UNREAD_DOCUMENTS,
    is_unread,
    suffix_by_opening,
    suffix_by_signature,
    unread_kind,
)
from summkit.documents.opening import (
    MOST_BYTES,
    EmptyFile,
    Uploaded,
    damaged,
    format_suffix,
    name_of,
    read_bytes,
    read_start,
    read_text,
    spoken_name,
    stored_size,
    too_large,
)
from summkit.runtime.errors import SummkitError, suggest
from summkit.runtime.packages import naming_missing_packages
from summkit.runtime.plugins import described
from summkit.text.document import MAX_CHARACTERS, PROSE, ROLES, Block, Document, Mark, Place, Role
from summkit.text.languages.choosing import found_code
from summkit.text.letters import encodable
from summkit.text.rules.completeness import ends_on_stop

Pieces = list[tuple[str, Place | None]]
Blocks = Iterable[tuple[Role, str | Pieces] | tuple[Role, str, Place]]

DOCUMENT_SUFFIXES: dict[str, str | None] = dict.fromkeys((".txt", ".text"))
"""The name of each suffix's format, or None for plain text. Registering a format adds its suffixes."""
DOCUMENT_SUFFIXES |= {suffix: name for name, suffixes in FORMAT_SUFFIXES.items() for suffix in suffixes}
_MOST_TEXT_BYTES = 4 * MAX_CHARACTERS + 4  # No encoding takes more than four for a character, or for its mark.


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
        title: The file's title, if `read` sets it. Otherwise the first block with the role "title" is that.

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
    title: str | None = None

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


def is_document(path: Path) -> bool:
    """Tell whether the name is that of a document, also of one that can't be read."""
    return format_suffix(path) in ("", *DOCUMENT_SUFFIXES, *UNREAD_DOCUMENTS)


def read_document(path: Path, encoding: str = "utf-8", with_notes: bool = False) -> Document:
    """Read a file by its format, and find its language. A file of no known kind is plain text."""
    file, suffix = InputFile(path, encoding, with_notes), format_suffix(path)
    if suffix not in DOCUMENT_SUFFIXES and is_unread(suffix):
        raise unread_kind(path, suffix)
    with naming_missing_packages(str(path)):
        document = _read_as(name, file) if (name := DOCUMENT_SUFFIXES.get(suffix)) else _read_by_content(file)
    if name in (None, "docx", "odt") and not document.marks and is_transcript(document.text):
        document = _read_as("subtitles", InputFile(Uploaded.of(path.name, encodable(document.text).encode())))
    return replace(document, language=found_code(document.text), source=name_of(path))


def _read_by_content(file: InputFile) -> Document:
    """Read a file whose name tells no format. It is plain text unless it begins as another kind of file does."""
    path, content = file.path, read_start(file.path, _MOST_TEXT_BYTES)
    opening = content[:8000].decode(codec_for(content, file.encoding), "replace").removeprefix("\ufeff")
    # Some signatures are two letters, with which a text may begin too. But no text has a zero.
    suffix = suffix_by_opening(opening) or (suffix_by_signature(content) if "\0" in opening else None)
    if suffix and not DOCUMENT_SUFFIXES.get(suffix):
        raise unread_kind(spoken_name(path), suffix)
    if len(content) > _MOST_TEXT_BYTES and not (suffix and stored_size(path)):
        raise too_large(path, _MOST_TEXT_BYTES, "bytes without its format") if suffix else too_large(path)
    if suffix:  # A pipe can't be read twice.
        again = path if stored_size(path) else Uploaded.of(f"{path.stem.strip('-') or 'stdin'}{suffix}", content)
        return _read_as(str(DOCUMENT_SUFFIXES[suffix]), replace(file, path=again))
    if len(text := decoded(content, spoken_name(path), file.encoding)) > MAX_CHARACTERS:
        raise too_large(path)
    return Document(text)


def _read_as(name: str, file: InputFile) -> Document:
    reader_class = FileFormat.by_name(name)
    try:
        reader = reader_class()
        document = _joined((_checked(block, name) for block in reader.read(file)), file.path)
    except EmptyFile:
        return Document("")
    except SummkitError:
        raise
    except Exception as error:  # The parsers, and the libraries below them, share no base class.
        if name in FORMAT_SUFFIXES:
            raise damaged(file.path, error) from error
        raise SummkitError(f"The format '{name}' failed on {file.path}: {described(error)}") from error
    titles = (document[start:end] for role, start, end in document.blocks if role == "title")
    title = " ".join((reader.title or next(titles, "")).split())
    return replace(document, title=title or None, is_book=reader.is_book)


def _checked(block: Any, name: str) -> tuple[Role, Pieces]:
    match block:
        case (role, *_) if role not in ROLES:
            raise SummkitError(f"The format '{name}' gave the unknown role {role!r:.60}. {suggest(str(role), ROLES)}")
        case (role, list(pieces)):
            return role, pieces
        case (role, str(text)):
            return role, [(text.strip(), None)]
        case (role, str(text), Place() | None as place):
            return role, [(text.strip(), place)]
    raise SummkitError(f"The format '{name}' gave {block!r:.60}, but a block is (role, text) or (role, text, Place).")


def _joined(parts: Iterable[tuple[Role, Pieces]], path: Path) -> Document:
    """Join blocks by blank lines, so that no sentence crosses from one to the next."""
    texts, blocks, marks = list[str](), list[Block](), list[Mark]()
    for role, pieces in parts:
        if not (text := "".join(piece for piece, _ in pieces)):
            continue
        start = offset = blocks[-1].end + 2 if blocks else 0
        if start + len(text) > MAX_CHARACTERS:
            raise too_large(path)
        if role == "body" and not marks and text[0].islower() and _ends_in_inline_code(blocks, texts):
            role, start, text = blocks[-2].role, blocks[-2].start, " ".join([*texts[-2:], text])
            del blocks[-2:], texts[-2:]
        for piece, place in pieces:
            if place and not (marks and marks[-1].place == place):
                marks.append(Mark(offset, place))
            offset += len(piece)
        texts.append(text)
        blocks.append(Block(role, start, start + len(text)))
    return Document("\n\n".join(texts), blocks, marks=marks)


def _ends_in_inline_code(blocks: list[Block], texts: list[str]) -> bool:
    """Tell whether the last block is a command set apart within a sentence, as between "Running" and "prints it"."""
    is_code_after_prose = len(blocks) > 1 and blocks[-1].role == "code" and blocks[-2].role in PROSE
    return is_code_after_prose and not ends_on_stop(texts[-2]) and "\n" not in texts[-1] and len(texts[-1]) <= 80
