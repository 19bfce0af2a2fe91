"""The body of an OpenDocument text, with its notes and tables, and as if its tracked changes were accepted."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import odfdo

from summkit.documents.formats.building import Builder
from summkit.documents.formats.styles import DEEPEST_STYLE, is_layout_cell, is_typed_heading, style_role
from summkit.documents.formats.superscripts import raised
from summkit.documents.opening import locked
from summkit.documents.package import open_package
from summkit.text.document import EQUATION, Document, Role

_CONTAINERS: dict[str, Role] = {
    "text:list-item": "item",
    "text:bibliography": "reference",
    "text:note-body": "note",
    **dict.fromkeys(("text:table-of-content", "text:illustration-index", "text:alphabetical-index"), "contents"),
}
_UNREAD = ("text:tracked-changes", "office:annotation", "text:note-citation", "svg:title", "svg:desc", "office:forms")
_SPACES = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}


def read(path: Path, encoding: str) -> Document:
    content = open_package(path)
    with zipfile.ZipFile(content) as package:
        if "META-INF/manifest.xml" in package.namelist() and b"encryption-data" in package.read(
            "META-INF/manifest.xml"
        ):
            raise locked(path)
    content.seek(0)
    document, builder = odfdo.Document(content), Builder(path)
    for role, text in _Reader(document).blocks(document.body, None):
        builder.add(role, text)
    return builder.finish()


class _Reader:
    def __init__(self, document: Any) -> None:
        parts = (document.get_part(name) for name in ("styles", "content"))
        styles = (style for part in parts for style in part.get_elements("//style:style"))
        self.parents: dict[str, str] = {}
        self.looks: dict[str, dict[str, str]] = {}
        for style in styles:
            name, look = style.get_attribute_string("style:name"), style.get_element("style:text-properties")
            self.parents[name] = style.get_attribute_string("style:parent-style-name")
            self.looks[name] = {} if look is None else look.attributes

    def blocks(self, parent: Any, role: Role | None) -> Iterator[tuple[Role, str]]:
        for element in parent.children:
            if element.tag in ("text:p", "text:h"):
                yield from self._paragraph(element, role)
            elif element.tag == "table:table-cell":
                frame = is_layout_cell(len(element.inner_text), len(parent.children) * len(parent.parent.children[1:3]))
                yield from self.blocks(element, role if frame else "table")
            elif element.tag not in _UNREAD:
                yield from self.blocks(
                    element, role if role not in (None, "item") else _CONTAINERS.get(element.tag, role)
                )

    def _paragraph(self, element: Any, role: Role | None) -> Iterator[tuple[Role, str]]:
        """Its notes and frames follow it."""
        insets: list[Any] = []
        pieces = list(self._pieces(element, {}, insets))
        if text := "".join(text for text, _ in pieces).strip():
            styled = "heading" if element.tag == "text:h" else self._style_role(element)
            bold = all(bold for text, bold in pieces if text.strip())
            inherited = role if role != "item" or not styled else None
            yield inherited or styled or ("heading" if is_typed_heading(text, bold) else "body"), text
        for inset in insets:
            yield from self.blocks(inset, None)

    def _pieces(self, element: Any, look: dict[str, str], insets: list[Any]) -> Iterator[tuple[str, bool]]:
        """Each with whether it is bold."""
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
                if (
                    child.get_element("draw:object") is not None
                    and child.get_attribute("text:anchor-type") == "as-char"
                ):
                    yield EQUATION, False
            elif child.tag not in _UNREAD:
                yield from self._pieces(child, look, insets)
            yield piece(child.tail)

    def _style_role(self, element: Any) -> Role | None:
        name = element.get_attribute_string("text:style-name")
        for _ in range(DEEPEST_STYLE):
            if not name:
                break
            if role := style_role(name):
                return role
            name = self.parents.get(name)
        return None
