"""A web page's article, without its menus, scripts and comments."""

import warnings
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

from summkit import console
from summkit.documents.html_nesting import blocks_if_too_deep
from summkit.documents.opening import not_text, open_binary
from summkit.documents.superscripts import raised
from summkit.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # It concerns trafilatura's downloader, which is not used.
    import trafilatura

_MOST_BYTES = 4 * MAX_CHARACTERS
_BLOCKS = ("head", "p", "item", "quote", "cell", "lb")
_BREAK = "\u2029"
_FURNITURE = ["//nav", "//*[@role='navigation']", "//body/footer"]
_STRUCK = ["//del", "//s", "//strike"]


class _Decoded(UnicodeDammit):
    """Browsers take these labels for wider encodings, and pages rely on it."""

    CHARSET_ALIASES = (
        UnicodeDammit.CHARSET_ALIASES
        | dict.fromkeys(("iso-8859-1", "iso8859-1", "iso_8859-1", "latin1", "latin-1", "us-ascii", "ascii"), "cp1252")
        | {"gb2312": "gb18030"}
    )


def read(path: Path, encoding: str) -> str:
    page = _page(path, encoding)
    # A fragment is not taken for HTML without this frame, and a whole page is unharmed by it.
    framed = page if "<body" in page.lower() else f"<html><body>{page}</body></html>"
    if blocks := blocks_if_too_deep(framed):
        console.warn(f"{path} has many unclosed tags, which hide where its article is, so all of its text is read.")
    return "\n\n".join(filter(None, (" ".join(block.split()) for block in blocks or _article(framed, path))))


def _article(page: str, path: Path) -> list[str]:
    tree: Any = trafilatura.load_html(page)
    for element in tree.xpath("//sup[text()]"):
        element.text = raised(element.text or "")
    for element in tree.xpath("|".join(_STRUCK)):
        element.drop_tree()
    found: Any = trafilatura.bare_extraction(tree, include_comments=False, prune_xpath=_FURNITURE)
    if found is None:
        raise SummkitError(f"{path} has no article text. If a script writes the page, save it from a browser.")
    for element in found.body.iter(*_BLOCKS):
        element.text, element.tail = _BREAK + (element.text or ""), _BREAK + (element.tail or "")
    return "".join(found.body.itertext()).split(_BREAK)


def _page(path: Path, encoding: str) -> str:
    """In `encoding` if it is valid so, because scraped pages keep declarations that are no longer true."""
    with open_binary(path) as stream:
        content = stream.read(_MOST_BYTES + 1)
    if len(content) <= _MOST_BYTES:
        found = _Decoded(content, user_encodings=[encoding], is_html=True)
        stated = (encoding, found.detector.sniffed_encoding, found.declared_html_encoding)
        page = found.unicode_markup or ""
        guessed = found.original_encoding not in [found.find_codec(name) for name in stated if name]
        if page and (guessed or found.contains_replacement_characters or "\0" in page[:100]):
            raise not_text(str(path), encoding, "nor in an encoding declared near its start")
        if len(page) <= MAX_CHARACTERS:
            return page
    raise SummkitError(f"{path} passes the limit of {MAX_CHARACTERS:,} characters. Split it into parts.")
