"""Reading Markdown."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.formatting import raised
from summkit.runtime import console
from summkit.text.document import Role

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\r?\n(?:#[^\n]*\n)*[\w-]+ ?[:=].*?\n\1[ \t]*\r?\n", re.DOTALL)
_TAG = re.compile(r"<(/?)([a-z]+)", re.IGNORECASE)
_BLOCKS = ("br", "p", "div", "li", "h", "td", "th", "summary")
_ROLES: dict[str, Role] = {
    "table": "table",
    "pre": "code",
    "figcaption": "caption",
    **dict.fromkeys(("h", "h1", "h2", "h3", "h4", "h5", "h6", "summary"), "heading"),
    "li": "item",
}
_NOTE = re.compile(r"\[\^[\w-]+\]:|\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]")
_UNREAD = ("s", "del", "strike", "script", "style")
_DEEPEST = 100  # A quote takes one level, and a list two.


@FileFormat.register("markdown")
class Markdown(FileFormat):
    """Reads Markdown's text, without its marks, images, comments and front matter."""

    suffixes = (".md", ".markdown")

    def read(self, file: InputFile) -> Blocks:
        source = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), file.read_text())
        parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
        tokens, around = parser.parse(source), list[str]()
        for token in tokens:  # The parser passes over what follows in the enclosing block, and says nothing.
            if token.level >= _DEEPEST - 1 and token.type in ("list_item_open", "blockquote_open") and token.map:
                line = token.map[0] + 1
                console.warn(f"{file.path} nests lists or quotes too deep, so text from line {line} on is not read.")
                break
        for token in tokens:
            if token.nesting:
                around = [*around, token.tag] if token.nesting > 0 else around[:-1]
            elif token.type in ("fence", "code_block"):
                yield "code", token.content
            else:
                tags = around
                if token.type == "html_block":  # It is read as a paragraph: its tags go, and its text stays.
                    (token,) = parser.parseInline(token.content)
                    tags = [tag for tag, _ in map(_edge, token.children or [])]
                text = "".join(_texts(token.children or [])).strip()
                if "h1" in tags or token.content.startswith("<h1"):
                    self.title = self.title or text
                yield _role(tags, token), text


def _role(tags: list[str], inline: Token) -> Role:
    parts = [each for each in inline.children or () if each.type != "text" or each.content.strip()]
    if _NOTE.match(inline.content):
        return "note"
    if len(parts) == 3 and str(parts[0].attrs.get("href")).startswith("#"):
        return "contents"
    return next((role for tag, role in _ROLES.items() if tag in tags), "body")


def _texts(tokens: list[Token]) -> Iterator[str]:
    edges = list(map(_edge, tokens))
    closing = {tag for tag, opens in edges if not opens}
    inside: set[str] = set()
    for token, (tag, opens) in zip(tokens, edges, strict=True):
        if token.type in ("text", "code_inline"):
            if inside.isdisjoint(_UNREAD):
                yield raised(token.content) if "sup" in inside else token.content
        elif token.type in ("softbreak", "hardbreak") or tag in _BLOCKS:
            yield "\n"
        elif opens and tag in closing:  # A tag that is never closed hides nothing.
            inside.add(tag)
        else:
            inside.discard(tag)


def _edge(token: Token) -> tuple[str, bool]:
    """Return the tag that a token opens or closes, in Markdown or in HTML, and whether it opens it."""
    if token.type == "html_inline" and (found := _TAG.match(token.content)):
        return found[2].lower(), not found[1]
    return token.tag, token.nesting > 0
