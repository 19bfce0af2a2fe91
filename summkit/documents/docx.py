"""The body of a Word document, with its tables and as if its tracked changes were accepted."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn

from summkit.documents.opening import open_binary
from summkit.documents.superscripts import raised
from summkit.errors import SummkitError

_MAX_UNPACKED_BYTES = 1_000_000_000
# Word stores a text box twice, and moved text in both places.
_COPIES = "ancestor::*[local-name()='Fallback'] or ancestor::w:moveFrom or ancestor::w:del"
_OFF = "@w:val='0' or @w:val='false' or @w:val='off'"
_UNREAD = f"w:rPr/*[self::w:vanish or self::w:strike or self::w:dstrike][not({_OFF})]"
_STRICT_NAME = re.compile(rb"""(=["'])http://purl\.oclc\.org/ooxml/(\w+)/""")


def read(path: Path, encoding: str) -> str:
    with open_binary(path) as stream:
        content = io.BytesIO(stream.read())
    package = zipfile.ZipFile(content)
    if sum(part.file_size for part in package.infolist()) > _MAX_UNPACKED_BYTES:
        raise SummkitError(f"{path} unpacks to more than {_MAX_UNPACKED_BYTES:,} bytes. Split it into parts.")
    strict = _STRICT_NAME.search(package.read("_rels/.rels"))
    body = docx.Document(_transitional(package) if strict else content).element.body
    paragraphs: dict[object, list[str]] = {}
    for run in body.xpath(f".//w:p//*[self::w:r or self::m:oMath][not({_COPIES} or {_UNREAD})]"):
        paragraphs.setdefault(next(run.iterancestors(qn("w:p"))), []).append(_text(run))
    return "\n\n".join(filter(None, ("".join(runs).strip() for runs in paragraphs.values())))


def _transitional(package: zipfile.ZipFile) -> io.BytesIO:
    """Strict Open XML has the same elements under other namespaces, which python-docx doesn't know."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as copy:
        for name in package.namelist():
            copy.writestr(name, _STRICT_NAME.sub(rb"\1http://schemas.openxmlformats.org/\2/2006/", package.read(name)))
    return content


def _text(run: Any) -> str:
    if run.tag == qn("m:oMath"):
        return "[equation]"  # Its characters alone would turn a fraction into a product.
    return raised(run.text) if run.rPr is not None and run.rPr.superscript else run.text
