"""Putting a reader's blocks together into one text."""

from collections.abc import Iterable
from pathlib import Path

from summkit.documents.opening import too_long
from summkit.text.document import MAX_CHARACTERS, PROSE, Block, Document, Mark, Place, Role
from summkit.text.rules.completeness import ends_on_stop

_BREAK = "\n\n"
_LONGEST_INSET = 80


class Builder:
    """Each block ends in a blank line, so that no sentence crosses from one to the next."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.texts: list[str] = []
        self.blocks: list[Block] = []
        self.marks: list[Mark] = []

    def add(self, role: Role, text: str, place: Place | None = None) -> None:
        self.add_pieces(role, [(text.strip(), place)])

    def add_pieces(self, role: Role, pieces: Iterable[tuple[str, Place | None]]) -> None:
        """One block whose pieces may be in different places. They bring their own spaces."""
        pieces = list(pieces)
        text = "".join(piece for piece, _ in pieces)
        if not text:
            return
        start = offset = self.blocks[-1].end + len(_BREAK) if self.blocks else 0
        if start + len(text) > MAX_CHARACTERS:
            raise too_long(self.path)
        if role == "body" and not self.marks and self._ends_a_sentence_around_code(text):
            code, opening = self.texts.pop(), self.texts.pop()
            role, start, _ = self.blocks[-2]
            del self.blocks[-2:]
            text = f"{opening} {code} {text}"
        for piece, place in pieces:
            if place and not (self.marks and self.marks[-1].place == place):
                self.marks.append(Mark(offset, place))
            offset += len(piece)
        self.texts.append(text)
        self.blocks.append(Block(role, start, start + len(text)))

    def finish(self, is_book: bool = False) -> Document:
        title = next((text for text, block in zip(self.texts, self.blocks, strict=True) if block.role == "title"), None)
        return Document(_BREAK.join(self.texts), self.blocks, title, marks=self.marks, is_book=is_book)

    def _ends_a_sentence_around_code(self, text: str) -> bool:
        """As in "Running", a command set apart, "will print the plan." The command is then one of its words."""
        if len(self.blocks) < 2 or self.blocks[-1].role != "code" or self.blocks[-2].role not in PROSE:
            return False
        opening, code = self.texts[-2:]
        return text[0].islower() and not ends_on_stop(opening) and "\n" not in code and len(code) <= _LONGEST_INSET
