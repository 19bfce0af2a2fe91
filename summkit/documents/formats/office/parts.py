"""Finding and parsing the parts of an Office file, and telling the user what in them is not read."""

import posixpath
import zipfile
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lxml import etree

from summkit.documents.formats.base import Blocks
from summkit.documents.opening import only_pictures, stored_size, too_large
from summkit.documents.package import checked_package, open_package
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS

RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_MORE_BYTES = 4 * MAX_CHARACTERS
_ALTERNATIVES = [f"{_COMPATIBILITY}{name}" for name in ("AlternateContent", "Choice", "Fallback")]
_KNOWN_TO_OFFICE = ("http://schemas.microsoft.com/", "urn:schemas-microsoft-com:", "http://schemas.openxmlformats.org/")


class OfficeFile:
    """An open Office or OpenDocument file, with what its reader has passed over."""

    def __init__(self, path: Path) -> None:
        zipped = zipfile.ZipFile(open_package(path))
        self.path, self.root = path, Part(self, _Archive(zipped), "")
        self.unread, self.has_pictures = Counter[str](), False
        # Opening it has checked its XML, but not the documents inside it, nor how often a part is linked to.
        checked = sum(each.file_size for each in zipped.infolist() if each.filename.endswith(".xml"))
        self.bytes_read, self.most_bytes = 0, checked + max(_MORE_BYTES, 20 * stored_size(path))

    def title(self) -> str:
        """Return the title in the file's properties. A file is read also if those are damaged."""
        part = self.root.named("docProps/core.xml") or self.root.named("meta.xml")
        try:
            return (part and part.xml.findtext(".//{*}title")) or ""
        except etree.XMLSyntaxError:
            return ""

    def reported(self, blocks: Blocks) -> Blocks:
        """Pass the blocks on, and then name what was not read. A file with nothing else is refused."""
        has_text = False
        for block in blocks:
            has_text = has_text or bool(str(block[1]).strip())
            yield block
        names = [name if count == 1 else f"{name} ({count} times)" for name, count in self.unread.most_common(5)]
        unread = f"what summkit doesn't read: {', '.join(names)}. To read all that it shows, save it as a PDF."
        if names and has_text:
            console.warn(f"{self.path} also holds {unread}")
        elif names:
            raise SummkitError(f"{self.path} holds only {unread}")
        elif self.has_pictures and not has_text:
            raise only_pictures(self.path)


class _Archive:
    def __init__(self, zipped: zipfile.ZipFile) -> None:
        self.zipped = zipped
        self.entries = {unquote(each.filename).replace("\\", "/").lower(): each for each in zipped.infolist()}
        self.types: dict[str, str] = {}


@dataclass
class Part:
    """A file in the archive. Its name is in lower case, as Office ignores case. The archive itself has an empty one."""

    file: OfficeFile
    archive: _Archive
    name: str

    def named(self, name: str) -> "Part | None":
        """Find a part by its path from this one."""
        name = posixpath.normpath(posixpath.join("/", posixpath.dirname(self.name), unquote(name).replace("\\", "/")))
        name = name.lstrip("/").lower()
        return Part(self.file, self.archive, name) if name in self.archive.entries else None

    def related(self, kind: str) -> "Part | None":
        """Find the first part that this one has such a link to, as "styles"."""
        return next((self.named(target) for own, target in self._links.values() if own == kind), None)

    def linked(self, link: str | None) -> "Part | None":
        """Find the part that a link's id leads to. One that is missing counts as unread."""
        if not (part := self.named(self._links[link][1]) if link in self._links else None):
            self.file.unread["a link to a missing part"] += 1
        return part

    def main(self) -> "Part":
        if not (part := self.related("officeDocument")):
            raise ValueError("it has no main part")
        return part

    def read(self) -> bytes:
        entry, file = self.archive.entries[self.name], self.file
        file.bytes_read += entry.file_size
        if file.bytes_read > file.most_bytes:
            raise too_large(file.path, file.most_bytes, "bytes with all that it embeds")
        return self.archive.zipped.read(entry)

    def content_type(self) -> str:
        if not self.archive.types and (listed := self.named("/[Content_Types].xml")):
            keys = ((each.get("PartName") or each.get("Extension", ""), each) for each in listed.xml)
            self.archive.types = {key.lower(): each.get("ContentType", "") for key, each in keys}
        return self.archive.types.get(f"/{self.name}") or self.archive.types.get(self.name.rpartition(".")[2], "")

    def opened(self, content: bytes) -> "Part":
        """Open the archive that is this part's content."""
        return Part(self.file, _Archive(zipfile.ZipFile(checked_package(self.file.path, content))), "")

    @cached_property
    def xml(self) -> Any:
        """Its root. Of content that is stored in several ways, only the one that Office shows is left."""
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = etree.fromstring(self.read(), parser)
        if alternatives := list(root.iter(_ALTERNATIVES[0])):
            for ways in alternatives:
                ways[:] = list(filter(_is_understood, ways))[:1]
            etree.strip_tags(root, *_ALTERNATIVES)
        return root

    @cached_property
    def _links(self) -> dict[str | None, tuple[str, str]]:
        part = self.named(f"_rels/{posixpath.basename(self.name)}.rels")
        links = part.xml if part else ()
        return {each.get("Id"): (each.get("Type", "").rpartition("/")[2], each.get("Target", "")) for each in links}


def _is_understood(way: Any) -> bool:
    return all(way.nsmap.get(prefix, "").startswith(_KNOWN_TO_OFFICE) for prefix in way.get("Requires", "").split())


def nearest(elements: Iterable[Any], tags: Container[str], skipped: Container[str] = ()) -> Iterator[Any]:
    """Yield the outermost elements with these tags, whatever wraps them."""
    for element in elements:
        if (tag := element.tag) in tags:
            yield element
        elif tag not in skipped and len(element):
            yield from nearest(element, tags, skipped)


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")
