"""Reading reStructuredText."""

import re
from collections.abc import Iterator
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from summkit.documents.formats.base import Blocks, FileFormat, Heading, InputFile
from summkit.documents.formats.formatting import raised
from summkit.documents.formats.sphinx import directive_blocks, formula_text, joined, role_text
from summkit.text.document import MAX_CHARACTERS, Role

_SETTINGS = {
    "file_insertion_enabled": False,  # A document may neither read other files nor fetch an address.
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "syntax_highlight": "none",
    "line_length_limit": MAX_CHARACTERS,
}
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("title", "subtitle", "rubric", "term"), "heading"),
    **dict.fromkeys(("literal_block", "doctest_block", "math_block"), "code"),
    **dict.fromkeys(("table", "field_list", "option_list"), "table"),
    **dict.fromkeys(("footnote", "sidebar", "attribution"), "note"),
    "list_item": "item",
    "figure": "caption",
    "citation": "reference",
}
_UNSEEN = ("comment", "substitution_definition", "label", "image", "pending", "meta", "decoration")
_DIRECTIVE = re.compile(r"\.\. +([\w:.+-]+?) ?::(?: +([^\n]*))?(?:\n(.*))?", re.DOTALL)
_ROLE = re.compile(r":([\w:.+-]+):`(.*)`|`(.*)`:([\w:.+-]+):", re.DOTALL)


@FileFormat.register("rst")
class Rst(FileFormat):
    """Reads reStructuredText without its marks, also with Sphinx's roles and directives."""

    suffixes = (".rst", ".rest")

    def read(self, file: InputFile) -> Blocks:
        self.name, self.settings = str(file.path), frontend.get_default_settings(Parser)
        vars(self.settings).update(_SETTINGS)
        self.substitutions: dict[str, str] = {}
        return self._parsed(file.read_text())

    def _parsed(self, source: str) -> Iterator[tuple[Role, str]]:
        Parser().parse(source, tree := utils.new_document(self.name, self.settings))
        self.substitutions |= {name: each.astext()[:1000] for name, each in tree.substitution_defs.items()}
        return self._blocks(tree, "body")

    def _blocks(self, node: Any, role: Role, level: int = 0) -> Iterator[tuple[Role, str]]:
        role = _ROLES.get(node.tagname, role) if role in ("body", "item") else role
        if node.tagname in _UNSEEN or "contents" in node["classes"]:
            return
        if isinstance(node, nodes.system_message):
            for own, text in self._rejected(node):
                yield role if own == "body" else own, text
        elif isinstance(node, nodes.TextElement):
            text = joined(self._pieces(node))
            # The lines of a paragraph are wrapped, where the splitter might take one for a heading.
            text = text if role == "code" else " ".join(text.split())
            if node.tagname == "title" and node.parent.tagname == "section":
                self.title, text = self.title or text, Heading(text, level)
            yield role, text
        else:
            for child in node.children:
                yield from self._blocks(child, role, level + (node.tagname == "section"))

    def _rejected(self, message: Any) -> Iterator[tuple[Role, str]]:
        """Read the source that a complaint quotes. docutils knows none of Sphinx's directives, nor their options."""
        for source in (each.astext().strip() for each in message.findall(nodes.literal_block)):
            if found := _DIRECTIVE.fullmatch(source):
                yield from directive_blocks(found[1], found[2] or "", found[3] or "", self._parsed, self.name)
            elif message["level"] > 2 and not source.startswith(".."):  # Such as a table whose lines are askew.
                yield "table", source

    def _pieces(self, node: Any) -> Iterator[str | None]:
        if isinstance(node, nodes.Text):
            yield node.astext()
        elif node.tagname == "problematic" and (found := _ROLE.fullmatch(node.astext())):
            yield role_text(found[1] or found[4], found[2] or found[3]) or None
        elif node.tagname in ("footnote_reference", "citation_reference"):
            yield None
        elif node.tagname == "substitution_reference":
            yield self.substitutions.get(node["refname"], node.astext())
        elif node.tagname in ("math", "superscript"):
            yield (formula_text if node.tagname == "math" else raised)(node.astext())
        elif node.tagname not in _UNSEEN:
            for child in node.children:
                yield from self._pieces(child)
