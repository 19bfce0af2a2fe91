"""A web page's article, without its menus, scripts and comments."""

import re
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

from summkit.documents.formats.building import Builder
from summkit.documents.formats.html_blocks import PageBlock, page_blocks
from summkit.documents.opening import WIDER_ENCODINGS, not_text, open_binary, too_long
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS, PROSE, Document
from summkit.text.rules.completeness import ends_on_stop

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # It concerns trafilatura's downloader, which is not used.
    import trafilatura

_MOST_BYTES = 4 * MAX_CHARACTERS
_FURNITURE = ["//nav", "//*[@role='navigation']", "//body/footer"]
_LETTERS = re.compile(r"[^\W\d_]+")
_PROBE = 16
"""In letters."""


class _Decoded(UnicodeDammit):
    CHARSET_ALIASES = UnicodeDammit.CHARSET_ALIASES | WIDER_ENCODINGS


def read(path: Path, encoding: str) -> Document:
    with open_binary(path) as stream:
        content = stream.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES or len(page := decoded(content, str(path), encoding)) > MAX_CHARACTERS:
        raise too_long(path)
    # A fragment is not taken for HTML without this frame, and a whole page is unharmed by it.
    page = page if "<body" in page.lower() else f"<html><body>{page}</body></html>"
    blocks, too_deep = page_blocks(page)
    blocks = [block for block in blocks if block.role != "boilerplate"]
    if too_deep:
        console.warn(f"{path} has many unclosed tags, which hide where its article is, so all of its text is read.")
    elif not (blocks := _article(page, blocks)):
        raise SummkitError(f"{path} has no article text. If a script writes the page, save it from a browser.")
    builder = Builder(path)
    for block in blocks:
        builder.add(block.role, block.text)
    return builder.finish()


def decoded(content: bytes, name: str, encoding: str) -> str:
    """In `encoding` if it is valid so, because scraped pages keep declarations that are no longer true."""
    if not content:
        return ""
    found = _Decoded(content, user_encodings=[encoding], is_html=True)
    stated = (encoding, found.detector.sniffed_encoding, found.declared_html_encoding)
    page = found.unicode_markup or ""
    guessed = found.original_encoding not in [found.find_codec(each) for each in stated if each]
    if page and (guessed or found.contains_replacement_characters or "\0" in page[:100]):
        raise not_text(name, encoding, "nor in an encoding declared near its start")
    return page


def _article(page: str, blocks: Sequence[PageBlock]) -> list[PageBlock]:
    """trafilatura tells where the article is. It knows few roles, and may pass over paragraphs like those it keeps."""
    found: Any = trafilatura.bare_extraction(page, include_comments=False, prune_xpath=_FURNITURE)
    if found is None:
        return []
    letters = _letters(found.body.itertext())
    probes = {hash(letters[start : start + _PROBE]) for start in range(len(letters))}

    def is_found(block: PageBlock) -> bool:
        own = _letters([block.text])
        hits = [hash(own[start : start + _PROBE]) in probes for start in range(0, len(own) - _PROBE + 1, _PROBE)]
        return 2 * sum(hits) > len(hits) if hits else own == letters

    kept = list(map(is_found, blocks))
    sentences = [each.role in PROSE and not each.linked and ends_on_stop(each.text) for each in blocks]
    kinds = {block.kind for block, *both in zip(blocks, kept, sentences, strict=True) if all(both)}
    sure = [
        n for n, block in enumerate(blocks) if (kept[n] and not block.linked) or (sentences[n] and block.kind in kinds)
    ]
    if not sure:
        return [block for block, wanted in zip(blocks, kept, strict=True) if wanted or len(blocks) == 1]
    heading = next((n for n in range(sure[0], -1, -1) if blocks[n].kind.rpartition(">")[2].startswith("h1.")), None)
    article = [] if heading in (None, sure[0]) else [blocks[heading or 0]._replace(role="title")]
    wanted = set(sure)
    for n in range(sure[0], sure[-1] + 1):
        # Too short to be probed, or an advertisement: either way it is shown, and only the first can be picked.
        short = len(_letters([blocks[n].text])) < _PROBE and not blocks[n].linked
        unpicked = blocks[n].role in PROSE and n not in wanted and not short
        article.append(blocks[n]._replace(role="boilerplate") if unpicked else blocks[n])
    return article


def _letters(texts: Iterable[str]) -> str:
    """The two parsers differ in spaces and footnote marks."""
    return "".join(_LETTERS.findall("".join(texts)))
