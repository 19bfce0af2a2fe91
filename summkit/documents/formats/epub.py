"""Reading EPUB books. ebooklib is AGPL, and the spine is all that it would be needed for."""

import posixpath
import re
import zipfile
from typing import Any
from urllib.parse import unquote

from lxml import etree

from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.html_blocks import decoded_page, page_blocks
from summkit.documents.opening import only_pictures
from summkit.documents.package import open_package
from summkit.runtime.errors import SummkitError
from summkit.text.document import PROSE, Role

_GUIDE: dict[str, Role] = {
    **dict.fromkeys(("cover", "title-page", "copyright-page", "colophon"), "boilerplate"),
    **dict.fromkeys(("toc", "index", "loi", "lot"), "contents"),
    **dict.fromkeys(("notes", "dedication", "epigraph"), "note"),
    "bibliography": "reference",
    "acknowledgements": "acknowledgement",
}


@FileFormat.register("epub")
class Epub(FileFormat):
    """Reads the chapters of an EPUB book, in the order of its spine."""

    suffixes = (".epub",)
    is_book = True

    def read(self, file: InputFile) -> Blocks:
        package, blocks = zipfile.ZipFile(open_package(file.path)), list[tuple[Role, str]]()
        index_name = _xml(package, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        index = _xml(package, index_name)
        self.title, chapters = index.findtext(".//{*}title"), _chapters(index, posixpath.dirname(index_name))
        if re.fullmatch(r"[a-z\d]+(?:[-_.][a-z\d]+)+", self.title or ""):  # It is a file's name.
            self.stored_title = ""
        if "META-INF/encryption.xml" in package.namelist():  # It also lists fonts that are only scrambled.
            sealed = _xml(package, "META-INF/encryption.xml").iterfind(".//{*}CipherReference")
            if any(unquote(each.get("URI", "")) in chapters for each in sealed):
                raise SummkitError(f"{file.path} is locked by DRM. Use a copy without it.")
        for name, role in chapters.items():
            for block in page_blocks(decoded_page(package.read(name), f"{name} in {file.path}", "utf-8"))[0]:
                own = "contents" if block.linked else role or block.role
                blocks.append((own if block.role in PROSE or block.tag == "dt" else block.role, block.text))
        if not blocks and any(each.get("media-type", "").startswith("image/") for each in index.iterfind(".//{*}item")):
            raise only_pictures(file.path)
        return blocks


def _chapters(index: Any, folder: str) -> dict[str, Role | None]:
    """List each chapter's file, with the role that all of it has, if any."""

    def file(element: Any) -> str:
        return posixpath.normpath(posixpath.join(folder, unquote(element.get("href", ""))))

    items = {item.get("id"): item for item in index.iterfind(".//{*}item")}
    # A link into the middle of a file says nothing of the rest of it, and matches no name here.
    roles = {file(each): _GUIDE.get(each.get("type")) for each in index.iterfind(".//{*}reference")}
    roles |= {file(item): "contents" for item in items.values() if "nav" in item.get("properties", "").split()}
    entries = [(items[each.get("idref")], each.get("linear") == "no") for each in index.iterfind(".//{*}itemref")]
    texts = [(file(item), aside) for item, aside in entries if not item.get("media-type", "").startswith("image/")]
    return {name: roles.get(name) or ("note" if aside else None) for name, aside in texts}


def _xml(package: zipfile.ZipFile, name: str) -> Any:
    return etree.fromstring(package.read(name), etree.XMLParser(resolve_entities=False))
