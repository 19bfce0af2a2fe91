"""Reading Markdown."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from summkit.documents.formats.base import NEW_ROW, TAG_LEVELS, Blocks, FileFormat, Heading, InputFile
from summkit.documents.formats.formatting import raised
from summkit.documents.formats.sphinx import directive_blocks, formula_text, joined, role_text
from summkit.runtime import console
from summkit.text.document import Role

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\r?\n(?:#[^\n]*\n)*[\w-]+ ?[:=].*?\n\1[ \t]*\r?\n", re.DOTALL)
_TITLE = re.compile(r"^title ?[:=] *([^\s>|].*)", re.MULTILINE)
_TAG = re.compile(r"<(/?)([a-z]+)", re.IGNORECASE)
_BLOCKS = ("br", "p", "div", "li", "h", "td", "th", "summary")
_ROLES: dict[str, Role] = {
    "footnote": "note",
    "table": "table",
    "pre": "code",
    "figcaption": "caption",
    **dict.fromkeys(("h", *TAG_LEVELS, "summary", "dt"), "heading"),
    "li": "item",
}
_MYST = re.compile(r"\{[\w:+-]+\}`|(?:```|:::)\{(?!python)[\w:-]{2,}\}|\)=[ \t\r]*\n")
# MyST's {note}, R Markdown's {r setup}, and after colons also Docusaurus's bare name or Pandoc's attributes.
_DIRECTIVE = re.compile(r"(?:.\s*\{|:\s*)(?:(?P<name>[A-Za-z][\w:-]*)(?:[^}]*\})?|[^}]*\}|$)(?P<argument>.*)")
_ADDITIONS: dict[str, Callable[..., None]] = {
    ":::": colon_fence_plugin,
    "!!! ": admon_plugin,
    "[^": partial(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True),
    "$": partial(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True),  # Not "$5 or $10".
    "\\begin{": amsmath_plugin,
}
_ANCHOR = re.compile(r" \{#[^{}]*\}\Z")
_NOTE = re.compile(r"\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]")
_UNREAD = ("s", "del", "strike", "script", "style")
_DEEPEST = 100  # A quote takes one level, and a list two.


@FileFormat.register("markdown")
class Markdown(FileFormat):
    """Reads Markdown's text, without its marks, images, comments and front matter."""

    suffixes = (".md", ".markdown", ".mdx", ".myst", ".qmd", ".rmd")

    def read(self, file: InputFile) -> Blocks:
        markdown = MarkdownText(str(file.path))
        yield from markdown.blocks(file.read_text())
        self.title = markdown.title


class MarkdownText:
    """Turns the Markdown of one file into blocks, with GitHub's and MyST's additions, and finds its title."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.title: str | None = None

    def blocks(self, source: str) -> Iterator[tuple[Role, str]]:
        if front := _FRONT_MATTER.match(source):
            source = "\n" * front[0].count("\n") + source[front.end() :]
            if found := _TITLE.search(front[0]):
                self.title = self.title or found[1].strip("\"' \r")
        parser = _parser(bool(_MYST.search(source)), tuple(mark for mark in _ADDITIONS if mark in source))
        around: list[str] = []
        for token in self._checked(parser.parse(source)):
            if token.type == "tr_open":
                yield NEW_ROW
            if token.nesting:
                tag = "footnote" if token.type.startswith("footnote") else "h" if "title" in token.type else token.tag
                around = [*around, tag] if token.nesting > 0 else around[:-1]
            elif token.type in ("fence", "colon_fence") and (found := _DIRECTIVE.match(token.markup[0] + token.info)):
                name, argument = found["name"] or "div", found["argument"].strip()
                yield from directive_blocks(name, argument, token.content, self.blocks, self.name)
            elif token.type in ("fence", "code_block", "amsmath") or token.type.startswith("math_block"):
                yield "code", token.content
            elif token.type in ("inline", "html_block"):
                tags = around
                if token.type == "html_block":  # It is read as a paragraph: its tags go, and its text stays.
                    (token,) = parser.parseInline(token.content)
                    tags = [tag for tag, _ in map(_edge, token.children or [])]
                role, text = _role(tags, token), joined(_texts(token.children or []))
                if role == "heading":
                    text = Heading(
                        _ANCHOR.sub("", text), next((TAG_LEVELS[tag] for tag in tags if tag in TAG_LEVELS), 0)
                    )
                if "h1" in tags or token.content.startswith("<h1"):
                    self.title = self.title or text
                yield role, text

    def _checked(self, tokens: list[Token]) -> list[Token]:
        for token in tokens:  # The parser passes over what follows in the enclosing block, and says nothing.
            if token.level >= _DEEPEST - 1 and token.type in ("list_item_open", "blockquote_open") and token.map:
                line = token.map[0] + 1
                console.warn(f"{self.name} nests lists or quotes too deep, so text from line {line} on is not read.")
                break
        return tokens


@cache
def _parser(is_myst: bool, marks: tuple[str, ...]) -> MarkdownIt:
    """Make a parser with only the additions that a text uses, for each costs time, and MyST's hide lines after "%"."""
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    for mark in marks:
        parser.use(_ADDITIONS[mark])
    if is_myst:
        parser.use(myst_role_plugin).use(myst_block_plugin).use(deflist_plugin)
    return parser


def _role(tags: list[str], inline: Token) -> Role:
    parts = [each for each in inline.children or () if each.type != "text" or each.content.strip()]
    if _NOTE.match(inline.content):
        return "note"
    if len(parts) == 3 and str(parts[0].attrs.get("href")).startswith("#"):
        return "contents"
    return next((role for tag, role in _ROLES.items() if tag in tags), "body")


def _texts(tokens: list[Token]) -> Iterator[str | None]:
    edges = list(map(_edge, tokens))
    closing = {tag for tag, opens in edges if not opens}
    inside: set[str] = set()
    for token, (tag, opens) in zip(tokens, edges, strict=True):
        if token.type in ("text", "code_inline"):
            if inside.isdisjoint(_UNREAD):
                yield raised(token.content) if "sup" in inside else token.content
        elif token.type == "myst_role":
            yield role_text(token.meta["name"], token.content) or None
        elif token.type.startswith("math_inline"):
            yield formula_text(token.content)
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
