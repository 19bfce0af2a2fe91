"""Supplying the end tags that a page forgot. libxml2 stops reading, in silence, at a depth of 256."""

from collections.abc import Mapping
from html import escape

from lxml import etree

_TOO_DEEP = 250
# Half of that, because each level may get a paragraph.
_DEEP = 100
_DEEPEST = 120
_INLINE = ("a", "b", "em", "font", "i", "span", "strong", "u")


def shallow(page: str) -> str:
    """The page itself, unless it nests too deep. A parser that builds no tree has no such limit."""
    writer = _Writer()
    etree.fromstring(page.encode(), etree.HTMLParser(target=writer, encoding="utf-8", huge_tree=True))
    return "".join(writer.pieces) if writer.deepest > _TOO_DEEP else page


class _Writer:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.open: list[tuple[str, int]] = []
        """Each tag that is open in what is written, with its depth in what is read."""
        self.depth = self.deepest = 0
        self.in_empty_div = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.open) >= _DEEP:  # The last element of the same name is taken to have ended.
            same = [depth for name, depth in self.open if name == tag]
            if same or len(self.open) >= _DEEPEST:
                self._close_from(same[-1] if same else self.open[-1][1])
        self._begin_content(tag in _INLINE)
        self.in_empty_div = tag == "div"
        self.depth += 1
        self.deepest = max(self.deepest, self.depth)
        self.open.append((tag, self.depth))
        self.pieces += [f"<{tag}", *(f' {name}="{escape(value)}"' for name, value in attributes.items()), ">"]

    def end(self, tag: str) -> None:
        self._close_from(self.depth)
        self.depth -= 1

    def data(self, text: str) -> None:
        if text.strip():
            self._begin_content(True)
        self.pieces.append(escape(text, quote=False))

    def close(self) -> None:
        pass

    def _begin_content(self, is_text: bool) -> None:
        """trafilatura drops the loose text of a div that holds another div."""
        if self.in_empty_div and is_text:
            self.pieces.append("<p>")
        self.in_empty_div = False

    def _close_from(self, depth: int) -> None:
        self.in_empty_div = False
        while self.open and self.open[-1][1] >= depth:
            self.pieces.append(f"</{self.open.pop()[0]}>")
