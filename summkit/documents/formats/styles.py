"""The roles of a word processor's paragraphs."""

import re

from summkit.text.document import Role
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.rules.role_patterns import any_of, matched_role

DEEPEST_STYLE = 20
"""How far the styles that one is based on are followed. They may form a circle."""

_STYLES: dict[Role, str] = {
    "contents": r"toc|contents|tableof(?:figures|authorities)|index\d|illustrationindex",
    "title": r"(?:sub|doc\w*|paper)?title$|authors?$|date$|affiliation",
    "table": r"table(?:heading|contents|text)",
    "heading": r"head(?:ing|line|\d)",
    "caption": r"(?:image|table|figure)?caption|illustration$|figure$|table$",
    "reference": r"(?:endnote)?bibliography|references?$",
    "note": r"(?:foot|end)note",
    "code": r"(?:source)?code|(?:html)?preformatted|verbatim|macrotext",
    "boilerplate": r"header$|footer$|copyright",
    "item": r"list",
}
_STYLE = re.compile(any_of(_STYLES))
_LAYOUT_CHARACTERS = 600
_HEADING_WORDS = 14


def style_role(name: str) -> Role | None:
    """By a style's name, as Word, LibreOffice and pandoc give them."""
    return matched_role(_STYLE.match(re.sub(r"_20_|[\W_]", "", name).lower()))


def is_layout_cell(characters: int, cells: int) -> bool:
    """Whether a table's cell is only a frame for running text."""
    return cells == 1 or characters > _LAYOUT_CHARACTERS


def is_typed_heading(text: str, bold: bool) -> bool:
    """Many people make a heading with the B button."""
    return (bold or text.isupper()) and len(text.split()) <= _HEADING_WORDS and not ends_on_stop(text)
