"""A multipart form, read in memory. Starlette's reader spools to the disk, guesses at encodings, and takes a form that
is cut short for a whole one.
"""

import math
import mimetypes
from collections.abc import AsyncGenerator
from pathlib import PurePosixPath
from typing import Any

from fastapi import HTTPException
from python_multipart import FormParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File, parse_options_header

from summkit.documents.formats.base import DOCUMENT_SUFFIXES
from summkit.documents.opening import checked_encoding
from summkit.documents.tables.reading import TABLE_SUFFIXES
from summkit.runtime.errors import SummkitError
from summkit.server.jobs import MOST_DOCUMENTS, Upload

_INPUTS = ("document", "documents")
_MOST_PARTS = MOST_DOCUMENTS + 100
_IN_MEMORY = dict.fromkeys(("MAX_MEMORY_FILE_SIZE", "MAX_FIELD_SIZE", "MAX_FIELDS"), math.inf)


async def read_form(
    content_type: str, body: AsyncGenerator[bytes, None]
) -> tuple[dict[str, Any], dict[str, list[Upload]]]:
    """The fields and the files, by their names."""
    parts = await _parts(content_type, body)
    # A browser sends an empty part for a box that was left blank, and where no file was chosen.
    fields = [(_text(each.field_name), each.value) for each in parts if isinstance(each, Field) and each.value]
    files: dict[str, list[Upload]] = {}
    for each in parts:
        if isinstance(each, File) and (each.file_name or each.size):
            if (name := _text(each.field_name)) not in _INPUTS:
                raise SummkitError(f"A file is sent as `document`, and several as `documents`, not as `{name[:40]}`.")
            each.file_object.seek(0)
            files.setdefault(name, []).append(Upload(_file_name(each), each.file_object.read()))
    return _values(fields), files


async def _parts(content_type: str, body: AsyncGenerator[bytes, None]) -> list[Field | File]:
    parts, ended = list[Field | File](), list[bool]()

    def add(part: Field | File) -> None:
        parts.append(part)
        if len(parts) > _MOST_PARTS:
            raise HTTPException(413, f"The form has too many parts. The limit is {MOST_DOCUMENTS:,} documents.")

    try:
        boundary = parse_options_header(content_type)[1].get(b"boundary")
        parser = FormParser("multipart/form-data", add, add, lambda: ended.append(True), boundary, config=_IN_MEMORY)
        async for piece in body:
            parser.write(piece)
    except FormParserError as error:
        raise HTTPException(400, f"The form can't be read: {str(error)[:100]}.") from None
    if not ended:
        raise HTTPException(400, "The form is cut short: it lacks its closing boundary.")
    return parts


def _values(fields: list[tuple[str, bytes]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    try:
        encoding = checked_encoding(_text(dict(fields).get("encoding", b"utf-8")))
    except ValueError as error:
        raise SummkitError(f"`encoding`: {str(error)[:200]}.") from None
    for name, content in fields:
        try:
            value = content.decode(encoding if name in _INPUTS else "utf-8")
        except UnicodeError:
            raise SummkitError(
                f"`{name[:40]}` is not text in its encoding. A file needs its name (curl -F document=@a.pdf), "
                "and a document in another encoding than UTF-8 needs the field `encoding`."
            ) from None
        if name == "documents":
            values.setdefault(name, []).append(value)
        elif name in values:
            raise SummkitError(f"The field `{name[:40]}` is given twice.")
        else:
            values[name] = value
    return values


def _file_name(file: File) -> str:
    """A script's Blob has a type but no real name."""
    name, suffix = _text(file.file_name), mimetypes.guess_extension((file.content_type or "").partition(";")[0])
    lacks_one = not PurePosixPath(name).suffix and suffix != ".txt" and suffix in (*DOCUMENT_SUFFIXES, *TABLE_SUFFIXES)
    return f"{name or 'upload'}{suffix}" if lacks_one else name


def _text(name: bytes | None) -> str:
    return (name or b"").decode(errors="backslashreplace")
