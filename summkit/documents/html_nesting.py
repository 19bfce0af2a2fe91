"""Reading a page whose tags were never closed.

libxml2 stops building a tree, in silence, at a depth of 256. Well before that, trafilatura takes only some of
the steps of such a staircase for the article. A parser that builds no tree has neither fault.
"""

from collections.abc import Mapping
from typing import NamedTuple

from lxml import etree

from summkit.documents.superscripts import raised

_DEEPEST = 200
_MOST_STEPS = 25
_UNREAD = frozenset("title script style template noscript svg select nav footer del s strike".split())
_INLINE = frozenset(
    "a abbr b big cite code del em font i img ins mark q s small span strike strong sub sup time tt u wbr".split()
)


def blocks_if_too_deep(page: str) -> list[str] | None:
    """All the text outside menus, in blocks. None for a page that nests as usual."""
    return etree.fromstring(page.encode(), etree.HTMLParser(target=_Reader(), encoding="utf-8", huge_tree=True))


class _Open(NamedTuple):
    tag: str
    texts: int
    """How many pieces of text came before it."""
    steps: int
    """How many of the elements around it had text before the next one opened."""
    unread: bool


class _Reader:
    def __init__(self) -> None:
        self.blocks: list[list[str]] = [[]]
        self.open = [_Open("", 0, 0, False)]
        self.texts = 0
        self.too_deep = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        parent = self.open[-1]
        unread = parent.unread or tag in _UNREAD or attributes.get("role") == "navigation"
        self.open.append(_Open(tag, self.texts, parent.steps + (self.texts > parent.texts), unread))
        self.too_deep |= len(self.open) > _DEEPEST or self.open[-1].steps > _MOST_STEPS
        self._break_at(tag)

    def end(self, tag: str) -> None:
        self._break_at(self.open.pop().tag)

    def data(self, text: str) -> None:
        if not self.open[-1].unread:
            self.texts += not text.isspace()
            self.blocks[-1].append(raised(text) if self.open[-1].tag == "sup" else text)

    def close(self) -> list[str] | None:
        return list(map("".join, self.blocks)) if self.too_deep else None

    def _break_at(self, tag: str) -> None:
        if tag not in _INLINE and self.blocks[-1]:
            self.blocks.append([])
