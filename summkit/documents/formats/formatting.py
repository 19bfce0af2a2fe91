"""What formatting means in any format: the roles of styles, cells and bold type, and raised digits."""

import re

from summkit.text.document import Role
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.rules.role_patterns import any_of, matched_role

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
_PAGE_NUMBER = re.compile(r"[^\W\d]{2}(?:\t+\d{1,3}|\t*\d{1,2}-\d{1,3})\Z")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def style_role(name: str) -> Role | None:
    """Find a role from a style's name, as Word, LibreOffice and pandoc give them."""
    return matched_role(_STYLE.match(re.sub(r"_20_|[\W_]", "", name).lower()))


def style_level(name: str) -> int:
    """Find a heading's level from its style's name, or return 0."""
    found = re.match(r"head(?:ing)?(?:_20_|\W)?(\d)", name, re.IGNORECASE)
    return int(found[1]) if found else 0


def type_level(size: float, bold: bool = False, text: str = "") -> int:
    """Rank a heading that has no level by its type, below all that have one. The size is in points."""
    return 10_000 - 4 * round(2 * min(size, 1000)) - 2 * bold - text.isupper()


def unstyled_role(text: str, bold: bool, size: float) -> Role:
    """Take a short line in bold, in capitals or in large type for a heading, as many people make one by hand."""
    if _PAGE_NUMBER.search(text[-12:]) and (text.isupper() or text[0].isdigit()):
        return "contents"
    stands_out = bold or size >= 16 or text.isupper()
    return "heading" if stands_out and len(text.split()) <= 14 and not ends_on_stop(text) else "body"


def is_layout_cell(characters: int, cells: int) -> bool:
    """Tell whether a table's cell is only a frame for running text."""
    return cells == 1 or characters > 600


def raised(text: str) -> str:
    """Write a raised number in Unicode's own characters, lest 10³ become 103. Text such as "st" stays as it is."""
    return text if text.strip("0123456789+-−,. ") else text.translate(_RAISED)
