"""Cutting a web page, a book's chapter or a mail into blocks, with the roles that their markup gives them.

libxml2 stops building a tree, in silence, at a depth of 256. This parser builds none, so unclosed tags lose nothing.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bs4.dammit import EncodingDetector
from lxml import etree

from summkit.documents.decoding import decoded
from summkit.documents.formats.base import TAG_LEVELS, FirstCell, Heading
from summkit.documents.formats.formatting import is_layout_cell, raised
from summkit.documents.formats.sphinx import formula_text
from summkit.text.document import EQUATION, Role
from summkit.text.letters import without_wraps
from summkit.text.rules.role_patterns import any_of, matched_role

# Past either, trafilatura takes only some of the steps of a staircase of unclosed tags for the article.
_DEEPEST, _MOST_STEPS = 200, 25
_UNREAD = frozenset("title script style template svg select rt rp del s strike".split())
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav noscript ol p pre section summary table
    tbody td textarea tfoot th thead tr ul""".split()
)
_LINE_END = "\u2028"
_BLANK_LINE = re.compile(f"{_LINE_END}\\s*{_LINE_END}")
_TAGS: dict[str, Role] = {
    **dict.fromkeys((*TAG_LEVELS, "dt", "summary"), "heading"),
    **dict.fromkeys(("figcaption", "caption"), "caption"),
    **dict.fromkeys(("td", "th"), "table"),
    **dict.fromkeys(("nav", "footer", "noscript", "address"), "boilerplate"),
    "li": "item",
    "pre": "code",
    "aside": "note",
}
# Whole classes, ids, ARIA roles and EPUB types. A wrapper's "has-toc" or "no-comments" is none of them.
_NAMES: dict[Role, str] = {
    "caption": r"(?:[\w-]*[-_])?(?:thumb|image|fig)?caption(?:[-_]text)?|(?:photo|image)[-_]?credit",
    "reference": r"references|reflist|ref-list|refbegin|bibliography",
    "acknowledgement": r"acknowledge?ments|author[-_]?(?:bio|box|info)",
    "note": r"(?:foot|end|rear|side|margin|hat)notes?|pull[-_]?quote|epigraph|dedication",
    "contents": r"toc|table-of-contents|loi|lot|landmarks|page-list",
    "quoted": r"gmail_attr|yahoo_quoted|moz-cite-prefix",
    "table": r"infobox",
    "boilerplate": r"""navigation|navbox|byline|dateline|breadcrumbs?|newsletter|advert(?:isement)?|(?:social-)?share
        |pg-boilerplate|titlepage|halftitlepage|copyright(?:-page)?|colophon|imprint|(?:gmail_|moz-)signature""",
}
_NAME = re.compile(rf"(?<!\S)(?:doc-)?(?:{any_of(_NAMES)})(?!\S)", re.VERBOSE | re.IGNORECASE)
_UNSEEN = re.compile(
    r"(?<!\S)(?:mw-editsection|page-?(?:num|no|break)|sr-only|visually-?hidden|(?:doc-)?noteref)(?!\S)"
)
_TEX_STYLE = re.compile(r"\A\{\\(?:display|text)style (.*)\}\Z")
_NO_DISPLAY = re.compile(r"display\s*:\s*none")
_NOTE_MARK = re.compile(r"[\s\[(]*(?:\d{1,3}|[a-z*†‡#¶§]|note \d+)[\s\])]*|\[[a-z ]+ needed\]")


class PageBlock(NamedTuple):
    role: Role
    text: str
    tag: str
    kind: str  # Its own tag and class, and its parent's. An article's paragraphs share theirs.
    linked: bool  # Whether it is nearly all link.
    is_typed: bool  # Whether it is preformatted.


@dataclass
class _Element:
    tag: str
    kind: str = ""
    role: Role | None = None
    guessed: bool = False  # Whether that role comes only from a class.
    parent: "_Element | None" = None  # The nearest around it that has a role.
    start: int = 0  # In characters of the page's text.
    end: int = 0
    steps: int = 0  # How many of the elements around it had text before the next one opened.
    unread: bool = False
    in_link: bool = False
    preformatted: bool = False
    may_be_mark: bool = False
    first_piece: int = 0


@dataclass
class _Text:
    element: _Element
    pieces: list[str] = field(default_factory=list)
    linked: int = 0
    opens_row: bool = False


def decoded_page(content: bytes, name: str, encoding: str, undeclared: str = "") -> str:
    """Decode a page in `encoding` if it is valid so, because scraped pages keep declarations that are out of date."""
    declared = EncodingDetector.find_declared_encoding(content, is_html=True) or undeclared
    if declared.startswith("iso-2022"):  # Its bytes are all ASCII's, and so valid in any encoding.
        return decoded(content, name, declared, encoding)
    return decoded(content, name, encoding, None if declared.startswith("utf") else declared)


def page_blocks(page: str) -> tuple[list[PageBlock], bool]:
    """Return a page's blocks, and whether its tags nest too deep for a tree."""
    target = _ParserTarget()
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    etree.fromstring(page.encode(errors="replace") or b" ", parser)
    return list(target.blocks()), target.too_deep


class _ParserTarget:
    """Collects text as lxml calls `start`, `data`, `end` and `close`."""

    def __init__(self) -> None:
        self.open = [_Element("")]
        self.texts = [_Text(self.open[0])]
        self.size, self.too_deep = 0, False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer = self.open[-1]
        names = " ".join(attributes.get(key, "") for key in ("class", "id", "role", "epub:type"))
        role = None if tag in ("html", "body", "main", "article") else matched_role(_NAME.search(names))
        if tag == "blockquote" and (attributes.get("type") == "cite" or "gmail_quote" in names):
            role = "quoted"
        hidden = "hidden" in attributes or _NO_DISPLAY.search(attributes.get("style", ""))
        role = "boilerplate" if hidden and tag in _BLOCKS and "mathml" not in names else role
        outer_role = outer if outer.role else outer.parent
        if tag in TAG_LEVELS and outer_role and "titlepage" in outer_role.kind.rpartition(">")[2]:
            outer_role = outer_role.parent  # DocBook puts every section's heading on a title page of its own.
        element = _Element(tag, f"{outer.kind.rpartition('>')[2]}>{tag}.{attributes.get('class', '')}")
        element.role, element.guessed = role or _TAGS.get(tag), role not in (None, "quoted")
        element.parent, element.start = outer_role, self.size
        element.steps = outer.steps + (self.size > outer.start)
        element.in_link = outer.in_link or "href" in attributes
        element.preformatted = outer.preformatted or tag == "pre"
        # Wikipedia hides a formula's markup behind a picture of it.
        unseen = _UNSEEN.search(names) or (hidden and tag not in _BLOCKS and "mathml" not in names)
        element.unread = outer.unread or tag in _UNREAD or bool(unseen)
        if tag == "math" and not element.unread:
            tex = _TEX_STYLE.sub(r"\1", attributes.get("alttext", ""))
            self.data(formula_text(tex) or EQUATION)
            element.unread = True
        if tag == "a" and ("#" in attributes.get("href", "") or outer.tag == "sup"):
            (outer if outer.tag == "sup" else element).may_be_mark = True
        self.open.append(element)
        self.too_deep |= len(self.open) > _DEEPEST or element.steps > _MOST_STEPS
        if tag == "br":
            self.data("\n" if element.preformatted else _LINE_END)
        self._break_at(tag)
        self.texts[-1].opens_row |= tag == "tr" and not element.unread
        element.first_piece = len(self.texts[-1].pieces)

    def end(self, tag: str) -> None:
        element = self.open.pop()
        element.end, pieces = self.size, self.texts[-1].pieces
        if element.may_be_mark and element.first_piece:
            mark = "".join(pieces[element.first_piece :])
            # A link to a footnote. A bare number in running text may be one to a section.
            if (element.tag == "sup" or not mark.strip().isalnum()) and _NOTE_MARK.fullmatch(mark):
                del pieces[element.first_piece :]
        self._break_at(element.tag)

    def data(self, text: str) -> None:
        element = self.open[-1]
        if not element.unread:
            size = len(text.strip())
            self.size += size
            self.texts[-1].linked += size * element.in_link
            self.texts[-1].pieces.append(raised(text) if element.tag == "sup" else text)

    def close(self) -> None:
        for element in self.open:
            element.end = self.size

    def blocks(self) -> Iterator[PageBlock]:
        """Yield the blocks. One <br> may only wrap a line, which the splitter can tell, but two end a paragraph."""
        opens_row = False
        for each in self.texts:
            opens_row |= each.opens_row
            element, linked = each.element, each.linked > 0.8 * sum(len(piece.strip()) for piece in each.pieces)
            for text in _BLANK_LINE.split("".join(each.pieces)):
                if not element.preformatted:
                    text = "\n".join(" ".join(without_wraps(line).split()) for line in text.split(_LINE_END))
                if text := text.strip():
                    text = Heading(text, TAG_LEVELS[element.tag]) if element.tag in TAG_LEVELS else text
                    text, opens_row = FirstCell(text) if opens_row and element.tag not in TAG_LEVELS else text, False
                    yield PageBlock(self._role(element), text, element.tag, element.kind, linked, element.preformatted)

    def _break_at(self, tag: str) -> None:
        if tag in _BLOCKS and not self.open[-1].unread:
            self.texts.append(_Text(self.open[-1]))

    def _role(self, element: _Element | None) -> Role:
        """Find the outermost role, so that a reference's list item is a reference. A frame around the page has none."""
        role: Role = "body"
        for _ in range(_DEEPEST):
            if element is None:
                break
            size = element.end - element.start
            most = 2 * size > self.size > 0 and (element.guessed or element.role in ("table", "note", "code"))
            frame = element.role == "table" and not element.guessed and is_layout_cell(size, 2)
            if element.role and not (most or frame) and (element.role != "item" or role == "body"):
                role = element.role
            element = element.parent
        return role
