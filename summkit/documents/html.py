"""A web page's article, without its menus, scripts and comments."""

import warnings
from pathlib import Path
from typing import Any

from summkit.documents.opening import read_text
from summkit.documents.superscripts import raised
from summkit.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # It concerns trafilatura's downloader, which is not used.
    import trafilatura

_BLOCKS = ("head", "p", "item", "quote", "cell", "lb")
_BREAK = "\u2029"
_FURNITURE = ["//nav", "//*[@role='navigation']", "//body/footer"]
_STRUCK = ["//del", "//s", "//strike"]


def read(path: Path, encoding: str) -> str:
    page = read_text(path, encoding, MAX_CHARACTERS)
    # A fragment is not taken for HTML without this frame, and a whole page is unharmed by it.
    framed = page if "<body" in page.lower() else f"<html><body>{page}</body></html>"
    tree: Any = trafilatura.load_html(framed)
    for element in tree.xpath("//sup[text()]"):
        element.text = raised(element.text or "")
    for element in tree.xpath("|".join(_STRUCK)):
        element.drop_tree()
    found: Any = trafilatura.bare_extraction(tree, include_comments=False, prune_xpath=_FURNITURE)
    if found is None:
        raise SummkitError(f"{path} has no article text. If a script writes the page, save it from a browser.")
    for element in found.body.iter(*_BLOCKS):
        element.text, element.tail = _BREAK + (element.text or ""), _BREAK + (element.tail or "")
    blocks = (" ".join(block.split()) for block in "".join(found.body.itertext()).split(_BREAK))
    return "\n\n".join(filter(None, blocks))
