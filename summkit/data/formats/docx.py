"""The body of a Word document, with its tables and as if its tracked changes were accepted."""

import io
import zipfile
from pathlib import Path

import docx
from docx.oxml.ns import qn

from summkit.data.opening import open_binary
from summkit.errors import SummkitError

_MAX_UNPACKED_BYTES = 1_000_000_000
# Word stores a text box twice, and moved text in both places.
_COPIES = "ancestor::*[local-name()='Fallback'] or ancestor::w:moveFrom or ancestor::w:del"


def read(path: Path, encoding: str) -> str:
    with open_binary(path) as stream:
        content = io.BytesIO(stream.read())
    try:
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > _MAX_UNPACKED_BYTES:
            raise SummkitError(f"{path} unpacks to more than {_MAX_UNPACKED_BYTES:,} bytes. Split it into parts.")
        body = docx.Document(content).element.body
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise SummkitError(f"{path} is damaged, locked by a password or not a Word document ({error}).") from error
    paragraphs: dict[object, list[str]] = {}
    for run in body.xpath(f".//w:p//w:r[not({_COPIES})]"):
        paragraphs.setdefault(next(run.iterancestors(qn("w:p"))), []).append(run.text)
    return "\n\n".join(filter(None, ("".join(runs).strip() for runs in paragraphs.values())))
