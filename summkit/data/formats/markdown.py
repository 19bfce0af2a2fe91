"""Markdown's prose, without its marks, code blocks, images and front matter."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from summkit.data.opening import read_text
from summkit.text.document import MAX_CHARACTERS

_FRONT_MATTER = re.compile(r"\A---[ \t]*\r?\n[\w-]+:.*?\n---[ \t]*\r?\n", re.DOTALL)
_BLOCK_TAG = re.compile(r"</?(?:br|p|div|li|h\d|td|th|summary)\b", re.IGNORECASE)


def read(path: Path, encoding: str) -> str:
    source = _FRONT_MATTER.sub("", read_text(path, encoding, MAX_CHARACTERS))
    # Without the rule for blocks of HTML, they are paragraphs: their tags go, and their text stays.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("html_block")
    blocks = ("".join(map(_text, token.children or ())).strip() for token in parser.parse(source))
    return "\n\n".join(filter(None, blocks))


def _text(token: Token) -> str:
    if token.type in ("text", "code_inline"):
        return token.content
    if token.type == "html_inline":
        return "\n" if _BLOCK_TAG.match(token.content) else ""
    return {"softbreak": "\n", "hardbreak": "\n"}.get(token.type, "")
