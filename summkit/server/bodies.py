"""From a request's body, which is JSON or a form with files, to a task."""

import math
import mimetypes
from collections.abc import AsyncIterator
from pathlib import PurePosixPath
from typing import Any

from fastapi import HTTPException
from pydantic import ValidationError
from python_multipart import FormParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File, parse_options_header

from summkit.documents.decoding import checked_encoding, codec_for
from summkit.documents.formats.base import DOCUMENT_SUFFIXES
from summkit.documents.tables.reading import TABLE_SUFFIXES
from summkit.documents.uploads import told_apart
from summkit.runtime.errors import Caller, SummkitError, suggest
from summkit.server.schemas import FormFields, JsonFields
from summkit.server.worker import Task
from summkit.summarizer import Options
from summkit.text.document import check_size

MOST_DOCUMENTS = 10_000
_INPUTS = ("document", "documents")


async def read_task(content_type: str, body: AsyncIterator[bytes], caller: Caller) -> tuple[str | None, Task]:
    """Return the name of the model that is asked for, and the task."""
    fields, files = await _read_fields(content_type, body)
    uploads = list(told_apart(list(map(_upload, files))))
    given = [name for name in _INPUTS if name in fields] + list({_text(file.field_name) for file in files})
    if len(given) != 1:
        raise SummkitError("Give either `document` or `documents`, as text or as files, and only one of them.")
    together = given == ["documents"]
    texts = [fields.pop("document")] if "document" in fields else fields.pop("documents", [])
    if not (count := len(texts) + len(files)):
        raise SummkitError("`documents` is empty.")
    if count > 1 and not together:
        raise SummkitError("`document` takes one file. For one digest of several, send them as `documents`.")
    if count > MOST_DOCUMENTS:
        raise HTTPException(413, f"There are {count:,} documents, and the limit is {MOST_DOCUMENTS:,}. Give fewer.")
    for place, text in enumerate(texts):
        check_size(text, f"Source {place}" if together else "The document")
    model, encoding = fields.pop("model", None), fields.pop("encoding", "utf-8")
    characters = None if files else sum(map(len, texts))
    is_open = caller == "page" and fields.keys() <= {"language", "verify"}
    return model, Task(texts, uploads, together, Options(**fields), encoding, caller, characters, is_open)


async def _read_fields(content_type: str, body: AsyncIterator[bytes]) -> tuple[dict[str, Any], list[File]]:
    kind = content_type.partition(";")[0].strip().lower()
    try:
        if kind == "application/json":
            content = b"".join([piece async for piece in body]).removeprefix(b"\xef\xbb\xbf")
            return JsonFields.model_validate_json(content, strict=True).model_dump(exclude_none=True), []
        if kind == "multipart/form-data":
            fields, files = await _read_form(content_type, body)
            return FormFields.model_validate(_decoded(fields)).model_dump(exclude_none=True), files
    except ValidationError as error:
        raise SummkitError(" ".join(map(_problem, error.errors()[:5]))) from None
    raise HTTPException(415, "Send JSON with Content-Type: application/json, or files as multipart/form-data.")


def _problem(error: Any) -> str:
    """Describe a wrong field without its value, which may be a whole document."""
    where = ".".join(map(str, error["loc"]))[:60]
    if error["type"] == "extra_forbidden":
        return f"There is no field `{where}`. {suggest(where, JsonFields.model_fields)}"
    return f"`{where}`: {error['msg']}." if where else f"The body is no JSON object. {error['msg']}."


async def _read_form(content_type: str, body: AsyncIterator[bytes]) -> tuple[list[tuple[str, bytes]], list[File]]:
    """Read a form in memory. Starlette would spool to the disk, guess at encodings, and accept a truncated form."""
    parts, ended = list[Field | File](), list[bool]()

    def add(part: Field | File) -> None:
        parts.append(part)
        if len(parts) > MOST_DOCUMENTS + 100:
            raise HTTPException(413, f"The form has too many parts. The limit is {MOST_DOCUMENTS:,} documents.")

    try:
        boundary = parse_options_header(content_type)[1].get(b"boundary")
        in_memory = dict.fromkeys(("MAX_MEMORY_FILE_SIZE", "MAX_FIELD_SIZE", "MAX_FIELDS"), math.inf)
        parser = FormParser("multipart/form-data", add, add, lambda: ended.append(True), boundary, config=in_memory)
        async for piece in body:
            parser.write(piece)
    except FormParserError as error:
        raise HTTPException(400, f"The form can't be read: {str(error)[:100]}.") from None
    if not ended:
        raise HTTPException(400, "The form is cut short: it lacks its closing boundary.")
    # A browser sends an empty part for a box that was left blank, and where no file was chosen.
    fields = [(_text(each.field_name), each.value) for each in parts if isinstance(each, Field) and each.value]
    return fields, [each for each in parts if isinstance(each, File) and (each.file_name or each.size)]


def _decoded(fields: list[tuple[str, bytes]]) -> dict[str, Any]:
    try:
        encoding = checked_encoding(_text(dict(fields).get("encoding", b"utf-8")))
    except ValueError as error:
        raise SummkitError(f"`encoding`: {str(error)[:200]}.") from None
    values: dict[str, Any] = {}
    for name, content in fields:
        try:
            value = content.decode(codec_for(content, encoding if name in _INPUTS else "utf-8")).removeprefix("\ufeff")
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


def _upload(file: File) -> tuple[str, bytes]:
    """Return the file's name and content. A script's Blob has no real name, so its type gives the suffix."""
    if (field := _text(file.field_name)) not in _INPUTS:
        raise SummkitError(f"A file is sent as `document`, and several as `documents`, not as `{field[:40]}`.")
    name, suffix = _text(file.file_name), mimetypes.guess_extension((file.content_type or "").partition(";")[0])
    if not PurePosixPath(name).suffix and suffix != ".txt" and suffix in (*DOCUMENT_SUFFIXES, *TABLE_SUFFIXES):
        name = f"{name or 'upload'}{suffix}"
    file.file_object.seek(0)
    return name, file.file_object.read()


def _text(name: bytes | None) -> str:
    return (name or b"").decode(errors="backslashreplace")
