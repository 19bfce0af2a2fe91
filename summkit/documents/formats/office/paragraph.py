"""Building a word processor's paragraph from pieces of text, each with the look that its styles give it."""

import re
from dataclasses import dataclass, field
from typing import Any

from summkit.documents.formats.base import Blocks, Heading
from summkit.documents.formats.formatting import raised, type_level, unstyled_role
from summkit.documents.formats.office.symbols import as_drawn
from summkit.text.document import Role

Look = dict[str, Any]
"""What is set of "hidden", "struck", "struck twice", "bold", "raised", "font", "size" and "prompt"."""
_BLANK = "\0"  # No XML has it.
_PAGELESS = re.compile(r"(\d(?:\.\w+)+)\s+[^\t]{0,100}[^\t\d]")
_OVER_TABLE = re.compile(r"(?i)(?:tab(?:le|leau|elle|la)|figur[ea]|abbildung) \d|\([^()]*\)\Z|\[[^]]*\]\Z")
_BLANK_BETWEEN_SENTENCES = re.compile(r"(?:^|(?<=[.!?。]))\s*\0[\0\s]*")


@dataclass
class Style:
    parent: str | None
    role: Role | None
    look: Look
    level: int = 0


NO_STYLE = Style(None, None, {})


def named_look(style_name: str) -> Look:
    """Return the look that a style has by its name alone. OpenDocument writes a space as _20_."""
    return {"prompt": True} if style_name.lower().replace("_20_", " ") == "placeholder text" else {}


def inherited(styles: dict[str, Style]) -> dict[str, Style]:
    """Give each style the role and the look of those that it is based on, where it has none of its own."""
    whole = {}
    for name, style in styles.items():
        for _ in range(20):  # Styles may be based on each other in a circle.
            if not (parent := styles.get(style.parent or "")):
                break
            style = Style(
                parent.parent, style.role or parent.role, parent.look | style.look, style.level or parent.level
            )
        whole[name] = style
    return whole


@dataclass
class Paragraph:
    """Collects a paragraph's text, the prompts of its unfilled fields, and its insets: notes, text boxes, charts."""

    pieces: list[str] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)
    insets: list[Blocks] = field(default_factory=list)
    is_bold: bool = True
    size: float = 0  # That of its first words, in points.

    def add(self, text: str | None, look: Look) -> None:
        if not text or look.get("hidden") or look.get("struck") or look.get("struck twice"):
            return
        text = as_drawn(text, look.get("font") or "").replace("\xad", "")
        if look.get("prompt"):
            if self.pieces[-1:] != [_BLANK]:
                self.pieces.append(_BLANK)
                self.prompts.append(" ")
            self.prompts.append(text)
        else:
            self.pieces.append(raised(text) if look.get("raised") else text)
            self.is_bold &= bool(look.get("bold")) or not text.strip()
            self.size = self.size or look.get("size", 11)

    def blocks(self, role: Role | None, level: int = 0) -> Blocks:
        """Yield the paragraph, and then what it holds. A prompt leaves a mark only where it is inside a sentence."""
        text = "".join(self.pieces)
        if self.prompts:
            text = text.rstrip(f"{_BLANK} \t\n")
            text = _BLANK_BETWEEN_SENTENCES.sub(" ", text).replace(_BLANK, "[…]")
        if text := text.strip():
            own = role or unstyled_role(text, self.is_bold, self.size)
            if own == "contents" and (numbered := _PAGELESS.fullmatch(text)):  # The style was chosen for its tabs.
                own, level = "heading", type_level(0) + numbered[1].count(".")
            elif own == "heading" and _OVER_TABLE.match(text):
                own = "caption"
            look = type_level(self.size, self.is_bold, text) if own == "heading" else 0
            yield own, Heading(text, level, look) if role and level else Heading(text, 0 if role else look)
        if self.prompts:
            yield "boilerplate", "".join(self.prompts)
        for inset in self.insets:
            yield from inset
