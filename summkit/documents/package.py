"""Opening the ZIP files in which DOCX, PPTX, XLSX, ODT and EPUB keep their parts."""

import io
import re
import zipfile
from pathlib import Path

from summkit.documents.opening import MOST_BYTES, READ_AT_ONCE, locked, read_bytes, too_large
from summkit.runtime.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS

_STRICT_NAME = re.compile(rb"""(=["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_NOT_TEXT = re.compile(rb"\s*<[^<>]*>\s*")
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
# Parts also hold what isn't read, such as deleted text and charts' numbers, so the count is exact only later.
_SURELY_TOO_LONG = 2 * MAX_CHARACTERS
_MOST_NODES = 3_000_000


def open_package(path: Path, is_document: bool = True) -> io.BytesIO:
    """Return the file's bytes, unless it is locked or too large. A table may hold any amount of text."""
    return checked_package(path, read_bytes(path), is_document)


def checked_package(path: Path, content: bytes, is_document: bool = True) -> io.BytesIO:
    """Do the same for a package that has been read from that file, or from a part of it."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):  # A compound file, which Office also uses to encrypt.
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise locked(path)
        raise SummkitError(f"{path} is in an older Office format than its name says. Open it, and save it anew.")
    package = zipfile.ZipFile(io.BytesIO(content))
    if any(part.flag_bits & 1 for part in package.infolist()):
        raise locked(path)
    if sum(part.file_size for part in package.infolist()) > MOST_BYTES:
        raise too_large(path, MOST_BYTES, "bytes when it is unpacked")
    if is_document:
        _check_length(path, package, max(_MOST_NODES, 5 * len(content)))
    if "_rels/.rels" in package.namelist() and _STRICT_NAME.search(package.read("_rels/.rels")):
        return _transitional(package)
    return io.BytesIO(content)


def _check_length(path: Path, package: zipfile.ZipFile, most_nodes: int) -> None:
    """Count the text and the XML nodes, which is quick and needs none of the memory that parsing does."""
    parts = [part for part in package.infolist() if part.filename.endswith((".xml", ".xhtml", ".html", ".htm"))]
    size = nodes = 0
    for part in parts if sum(part.file_size for part in parts) > min(_SURELY_TOO_LONG, 4 * most_nodes) else ():
        with package.open(part) as file:
            while piece := file.read(READ_AT_ONCE):
                size += len(_NOT_TEXT.sub(b"", b" ".join(piece.split())).translate(None, _CONTINUATION_BYTES))
                if size > _SURELY_TOO_LONG:
                    raise too_large(path)
                nodes += piece.count(b"<") - piece.count(b"</") + piece.count(b'="')
                if nodes > most_nodes:
                    raise too_large(path, most_nodes, "XML elements and attributes")


def _transitional(package: zipfile.ZipFile) -> io.BytesIO:
    """Rename the namespaces of Strict Open XML, which the readers don't know. Its elements are the same."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as copy:
        for name in package.namelist():
            copy.writestr(name, _STRICT_NAME.sub(rb"\1http://schemas.openxmlformats.org/\2/2006/", package.read(name)))
    return content
