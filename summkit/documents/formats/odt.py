"""Reading OpenDocument texts."""

import zipfile
from collections.abc import Iterator
from typing import Any

import odfdo

from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.formatting import inherited_role, is_layout_cell, raised, style_role, unstyled_role
from summkit.documents.opening import locked
from summkit.documents.package import open_package
from summkit.text.document import EQUATION, Role

_CONTAINERS: dict[str, Role] = {
    "text:list-item": "item",
    "text:bibliography": "reference",
    "text:note-body": "note",
    **dict.fromkeys(("text:table-of-content", "text:illustration-index", "text:alphabetical-index"), "contents"),
}
_UNREAD = ("text:tracked-changes", "office:annotation", "text:note-citation", "svg:title", "svg:desc", "office:forms")
_SPACES = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}


@FileFormat.register("odt")
class Odt(FileFormat):
    """Reads the body of an OpenDocument text with its notes and tables, as if its tracked changes were accepted."""

    suffixes = (".odt",)

    def read(self, file: InputFile) -> Blocks:
        content = open_package(file.path)
        manifest = zipfile.Path(content, "META-INF/manifest.xml")
        if manifest.exists() and b"encryption-data" in manifest.read_bytes():
            raise locked(file.path)
        content.seek(0)
        document: Any = odfdo.Document(content)
        self.parents: dict[str, str] = {}
        self.looks: dict[str, dict[str, str]] = {}
        for part in ("styles", "content"):
            for style in document.get_part(part).get_elements("//style:style"):
                name, look = style.get_attribute_string("style:name"), style.get_element("style:text-properties")
                self.parents[name] = style.get_attribute_string("style:parent-style-name")
                self.looks[name] = {} if look is None else look.attributes
        return self._blocks(document.body, None)

    def _blocks(self, parent: Any, role: Role | None) -> Blocks:
        for element in parent.children:
            if element.tag in ("text:p", "text:h"):
                yield from self._paragraph(element, role)
            elif element.tag == "table:table-cell":
                frame = is_layout_cell(len(element.inner_text), len(parent.children) * len(parent.parent.children[1:3]))
                yield from self._blocks(element, role if frame else "table")
            elif element.tag not in _UNREAD:
                yield from self._blocks(element, _CONTAINERS.get(element.tag, role) if role in (None, "item") else role)

    def _paragraph(self, element: Any, role: Role | None) -> Blocks:
        """Yield a paragraph, and then its notes and frames."""
        insets: list[Any] = []
        pieces = list(self._pieces(element, {}, insets))
        if text := "".join(text for text, _ in pieces).strip():
            style = element.get_attribute_string("text:style-name")
            styled = "heading" if element.tag == "text:h" else inherited_role(style, self.parents, style_role)
            role = styled or role if role in (None, "item") else role
            yield role or unstyled_role(text, all(bold for text, bold in pieces if text.strip())), text
        for inset in insets:
            yield from self._blocks(inset, None)

    def _pieces(self, element: Any, look: dict[str, str], insets: list[Any]) -> Iterator[tuple[str, bool]]:
        """Yield each piece of text with whether it is bold, and put notes and frames into `insets`."""
        look = look | self.looks.get(element.get_attribute_string("text:style-name"), {})
        if look.get("text:display") == "none" or look.get("style:text-line-through-style", "none") != "none":
            return
        high = look.get("style:text-position", "0").startswith(("super", *"123456789"))

        def piece(text: str | None) -> tuple[str, bool]:
            text = (text or "").replace("\n", " ")
            return raised(text) if high else text, look.get("fo:font-weight") == "bold"

        yield piece(element.text)
        for child in element.children:
            if child.tag in _SPACES:
                yield _SPACES[child.tag], False
            elif child.tag == "text:note" or child.tag.startswith("draw:"):
                insets.append(child)
                in_line = child.get_attribute("text:anchor-type") == "as-char"
                if in_line and child.get_element("draw:object") is not None:
                    yield EQUATION, False
            elif child.tag not in _UNREAD:
                yield from self._pieces(child, look, insets)
            yield piece(child.tail)
