"""An EPUB book, in the order of its spine. ebooklib is AGPL, and the spine is all that it would be needed for."""

import posixpath
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lxml import etree

from summkit.documents.formats.building import Builder
from summkit.documents.formats.html import decoded
from summkit.documents.formats.html_blocks import page_blocks
from summkit.documents.package import open_package
from summkit.runtime.errors import SummkitError
from summkit.text.document import PROSE, Document, Role

_GUIDE: dict[str, Role] = {
    **dict.fromkeys(("cover", "title-page", "copyright-page", "colophon"), "boilerplate"),
    **dict.fromkeys(("toc", "index", "loi", "lot"), "contents"),
    **dict.fromkeys(("notes", "dedication", "epigraph"), "note"),
    "bibliography": "reference",
    "acknowledgements": "acknowledgement",
}


def read(path: Path, encoding: str) -> Document:
    package, builder = zipfile.ZipFile(open_package(path)), Builder(path)
    chapters = _spine(package)
    if "META-INF/encryption.xml" in package.namelist():  # It also lists fonts that are only scrambled.
        sealed = _xml(package, "META-INF/encryption.xml").iterfind(".//{*}CipherReference")
        if any(unquote(each.get("URI", "")) in chapters for each in sealed):
            raise SummkitError(f"{path} is locked by DRM. Use a copy without it.")
    for name, role in chapters.items():
        for block in page_blocks(decoded(package.read(name), f"{name} in {path}", "utf-8"))[0]:
            own = "contents" if block.linked and block.role in PROSE else block.role
            builder.add(role if role and own in PROSE else own, block.text)
    if not builder.blocks:
        raise SummkitError(f"{path} has no text. If its pages are pictures, run OCR on them first.")
    return builder.finish(is_book=True)


def _spine(package: zipfile.ZipFile) -> dict[str, Role | None]:
    """Each chapter's file, with the role that all of it has, if any."""
    name = _xml(package, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    index = _xml(package, name)

    def file(element: Any) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(element.get("href", ""))))

    items = {item.get("id"): item for item in index.iterfind(".//{*}item")}
    # A link into the middle of a file says nothing of the rest of it, and matches no name here.
    roles = {file(each): _GUIDE.get(each.get("type")) for each in index.iterfind(".//{*}reference")}
    roles |= {file(item): "contents" for item in items.values() if "nav" in item.get("properties", "").split()}
    entries = [(items[each.get("idref")], each.get("linear") == "no") for each in index.iterfind(".//{*}itemref")]
    texts = [(file(item), aside) for item, aside in entries if not item.get("media-type", "").startswith("image/")]
    return {name: roles.get(name) or ("note" if aside else None) for name, aside in texts}


def _xml(package: zipfile.ZipFile, name: str) -> Any:
    return etree.fromstring(package.read(name), etree.XMLParser(resolve_entities=False))
