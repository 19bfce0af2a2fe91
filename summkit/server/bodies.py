"""From a request's body, JSON or a form with files, to a job."""

from collections.abc import AsyncGenerator
from typing import Any

from fastapi import HTTPException
from pydantic import ValidationError
from starlette.datastructures import Headers

from summkit.runtime.errors import SummkitError, suggest
from summkit.server.forms import read_form
from summkit.server.jobs import MOST_DOCUMENTS, Job, Upload
from summkit.server.schemas import Fields, FormFields
from summkit.summarizer import Length
from summkit.text import Request
from summkit.text.document import check_size

_MOST_PROBLEMS = 5


async def read_job(headers: Headers, body: AsyncGenerator[bytes, None], for_page: bool) -> tuple[str | None, Job]:
    """The model that is asked for, and the job."""
    kind = headers.get("content-type", "").partition(";")[0].strip().lower()
    fields: Fields
    try:
        if kind == "application/json":
            content = b"".join([piece async for piece in body]).removeprefix(b"\xef\xbb\xbf")
            fields, files = Fields.model_validate_json(content, strict=True), dict[str, list[Upload]]()
        elif kind == "multipart/form-data":
            values, files = await read_form(headers["content-type"], body)
            fields = FormFields.model_validate(values)
        else:
            raise HTTPException(415, "Send JSON with Content-Type: application/json, or files as multipart/form-data.")
    except ValidationError as error:
        raise SummkitError(" ".join(map(_problem, error.errors()[:_MOST_PROBLEMS]))) from None
    texts = {"document": None if fields.document is None else [fields.document], "documents": fields.documents}
    given = [(name, inputs) for name, inputs in [*texts.items(), *files.items()] if inputs is not None]
    if len(given) != 1:
        raise SummkitError("Give either `document` or `documents`, as text or as files, and only one of them.")
    ((name, inputs),) = given
    _check(name, inputs)
    length = Length(fields.sentences, fields.words, fields.ratio)
    request = Request(fields.focus, fields.topic, language=fields.language)
    encoding = fields.encoding if isinstance(fields, FormFields) else "utf-8"
    return fields.model, Job(inputs, name == "documents", length, request, bool(fields.verify), encoding, for_page)


def _check(name: str, inputs: list[str] | list[Upload]) -> None:
    if not inputs:
        raise SummkitError("`documents` is empty.")
    if name == "document" and len(inputs) > 1:
        raise SummkitError("`document` takes one file. For one digest of several, send them as `documents`.")
    if len(inputs) > MOST_DOCUMENTS:
        raise HTTPException(413, f"There are {len(inputs):,} documents, and the limit is {MOST_DOCUMENTS:,}.")
    for place, each in enumerate(inputs):
        if isinstance(each, str):
            check_size(each, "The document" if name == "document" else f"Source {place}")


def _problem(error: Any) -> str:
    """Without the value, which may be a whole document."""
    where = ".".join(map(str, error["loc"]))[:60]
    if error["type"] == "extra_forbidden":
        return f"There is no field `{where}`. {suggest(where, Fields.model_fields)}"
    return f"`{where}`: {error['msg']}." if where else f"The body is no JSON object. {error['msg']}."
