"""The ZIP files in which DOCX, PPTX, XLSX, ODT and EPUB keep their parts."""

import io
import re
import zipfile
from pathlib import Path

from summkit.documents.opening import locked, read_bytes, too_long
from summkit.runtime.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS, TooLarge

_MOST_UNPACKED_BYTES = 1_000_000_000
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_STRICT_NAME = re.compile(rb"""(=["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_TEXT_PARTS = (".xml", ".xhtml", ".html", ".htm")
_NOT_TEXT = re.compile(rb"\s*<[^<>]*>\s*")
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_READ_AT_ONCE = 1 << 22
# Parts also hold what isn't read, such as deleted text and charts' numbers, so the count is exact only later.
_SURELY_TOO_LONG = 2 * MAX_CHARACTERS
_MOST_NODES = 3_000_000
_NODES_PER_STORED_BYTE = 5


def open_package(path: Path, is_document: bool = True) -> io.BytesIO:
    """The file's bytes, once it is known to be neither locked nor too large. A table may hold any amount of text."""
    content = read_bytes(path)
    if content.startswith(_COMPOUND_FILE):
        if _ENCRYPTED in content:
            raise locked(path)
        raise SummkitError(f"{path} is in an older Office format than its name says. Open it, and save it anew.")
    package = zipfile.ZipFile(stream := io.BytesIO(content))
    parts = package.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise locked(path)
    if sum(part.file_size for part in parts) > _MOST_UNPACKED_BYTES:
        raise SummkitError(f"{path} unpacks to more than {_MOST_UNPACKED_BYTES:,} bytes. Split it into parts.")
    if is_document:
        _check_length(path, package, max(_MOST_NODES, _NODES_PER_STORED_BYTE * len(content)))
    if "_rels/.rels" in package.namelist() and _STRICT_NAME.search(package.read("_rels/.rels")):
        return _transitional(package)
    stream.seek(0)
    return stream


def _check_length(path: Path, package: zipfile.ZipFile, most_nodes: int) -> None:
    """Counting is quick, and needs none of the memory that parsing does."""
    parts, size, nodes = [part for part in package.infolist() if part.filename.endswith(_TEXT_PARTS)], 0, 0
    for part in parts if sum(part.file_size for part in parts) > min(_SURELY_TOO_LONG, 4 * most_nodes) else ():
        with package.open(part) as file:
            while piece := file.read(_READ_AT_ONCE):
                size += len(_NOT_TEXT.sub(b"", b" ".join(piece.split())).translate(None, _CONTINUATION_BYTES))
                if size > _SURELY_TOO_LONG:
                    raise too_long(path)
                nodes += piece.count(b"<") - piece.count(b"</") + piece.count(b'="')
                if nodes > most_nodes:
                    raise TooLarge(
                        f"{path} passes the limit of {most_nodes:,} XML elements and attributes. Split it into parts."
                    )


def _transitional(package: zipfile.ZipFile) -> io.BytesIO:
    """Strict Open XML has the same elements under other namespaces, which the libraries don't know."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as copy:
        for name in package.namelist():
            copy.writestr(name, _STRICT_NAME.sub(rb"\1http://schemas.openxmlformats.org/\2/2006/", package.read(name)))
    return content
