"""Choosing a file's format, and joining the blocks that it yields into a `Document`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from summkit.config.builtins import FORMAT_SUFFIXES
from summkit.documents.decoding import codec_for, decoded
from summkit.documents.formats.base import DOCUMENT_SUFFIXES, FileFormat, FirstCell, Heading, InputFile, Pieces
from summkit.documents.formats.cues import is_transcript
from summkit.documents.formats.formatting import type_level
from summkit.documents.formats.kinds import (
    UNREAD_DOCUMENTS,
    is_unread,
    suffix_by_opening,
    suffix_by_signature,
    unread_kind,
)
from summkit.documents.opening import (
    EmptyFile,
    Uploaded,
    damaged,
    format_suffix,
    name_of,
    read_start,
    spoken_name,
    stored_size,
    too_large,
)
from summkit.runtime.errors import SummkitError, suggest
from summkit.runtime.packages import naming_missing_packages
from summkit.runtime.plugins import described
from summkit.text.document import HEADINGS, MAX_CHARACTERS, PROSE, ROLES, Block, Document, Mark, Place, Role
from summkit.text.languages.choosing import found_code
from summkit.text.letters import encodable
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.structure.titles import guessed_title

_MOST_TEXT_BYTES = 4 * MAX_CHARACTERS + 4  # No encoding takes more than four for a character, or for its mark.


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
    return Document(re.sub(r"\r(?!\n)", "\n", text))  # An old Mac's line ends. No offset moves.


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
    title = (
        reader.title or next(titles, "")
        if reader.stored_title is None
        else guessed_title(document, reader.stored_title)
    )
    title = " ".join((title or "").split())
    facts = {name: getattr(reader, name) for name in ("is_slides", "is_book", "sender", "date")}
    return replace(document, title=title or None, **facts)


def _checked(block: Any, name: str) -> tuple[Role, Pieces]:
    match block:
        case (role, *_) if role not in ROLES:
            raise SummkitError(f"The format '{name}' gave the unknown role {role!r:.60}. {suggest(str(role), ROLES)}")
        case (role, list(pieces)):
            return role, pieces
        case (role, str(text)):
            return _checked((role, text, None), name)
        case (role, str(text), Place() | None as place):
            return role, [(text if isinstance(text, Heading | FirstCell) else text.strip(), place)]
    raise SummkitError(f"The format '{name}' gave {block!r:.60}, but a block is (role, text) or (role, text, Place).")


def _joined(parts: Iterable[tuple[Role, Pieces]], path: Path) -> Document:
    """Join blocks by blank lines, so that no sentence crosses from one to the next."""
    texts, blocks, marks = list[str](), list[Block](), list[Mark]()
    levels, styled = dict[int, int](), dict[int, int]()
    rows = set[int]()
    for role, pieces in parts:
        start = offset = blocks[-1].end + 2 if blocks else 0
        if pieces and isinstance(pieces[0][0], FirstCell):
            rows.add(start)
        if not (text := "".join(piece for piece, _ in pieces)):
            continue
        if start + len(text) > MAX_CHARACTERS:
            raise too_large(path)
        if role == "body" and not marks and text[0].islower() and _ends_in_inline_code(blocks, texts):
            role, start, text = blocks[-2].role, blocks[-2].start, " ".join([*texts[-2:], text])
            del blocks[-2:], texts[-2:]
        for piece, place in pieces:
            if place and not (marks and marks[-1].place == place):
                marks.append(Mark(offset, place))
            offset += len(piece)
        if role in HEADINGS and isinstance(first := pieces[0][0], Heading) and first.level:
            levels[start] = first.level
            styled[first.look] = min(first.level, styled.get(first.look, first.level))
        texts.append(text)
        blocks.append(Block(role, start, start + len(text)))
    # A heading that is made by hand and stands over prose is no subsection of a later one with a style.
    first_styled = min((at for at, each in levels.items() if each < type_level(1000)), default=0)
    for (_, at, _), following in zip(blocks, texts[1:], strict=False):
        if at < first_styled and at in levels and len(following) > 50:
            levels[at] = styled.get(levels[at], levels[at])
    ranks = {level: rank for rank, level in enumerate(sorted(set(levels.values())), start=1)}
    levels = {at: ranks[each] for at, each in levels.items()}
    return Document("\n\n".join(texts), blocks, marks=marks, levels=levels, rows=tuple(sorted(rows)))


def _ends_in_inline_code(blocks: list[Block], texts: list[str]) -> bool:
    """Tell whether the last block is a command set apart within a sentence, as between "Running" and "prints it"."""
    is_code_after_prose = len(blocks) > 1 and blocks[-1].role == "code" and blocks[-2].role in PROSE
    return is_code_after_prose and not ends_on_stop(texts[-2]) and "\n" not in texts[-1] and len(texts[-1]) <= 80
