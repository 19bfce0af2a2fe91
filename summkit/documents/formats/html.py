"""Reading web pages."""

import html
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Any

from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.html_blocks import PageBlock, decoded_page, page_blocks
from summkit.documents.opening import too_large
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.text.document import EQUATION, HEADINGS, MAX_CHARACTERS, PROSE, Role
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.structure.line_roles import is_contents_entry

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # It concerns trafilatura's downloader, which is not used.
    import trafilatura

_MENUS = ["//nav", "//*[@role='navigation']", "//body/footer"]
_LETTERS = re.compile(r"[^\W\d_]+")
_DIVISION = re.compile(r"<(?:script\b.*?(?:</script|\Z)|!--.*?(?:-->|\Z)|(/?div)\b)", re.DOTALL)
_TITLE = re.compile(r"<title\b[^<>]*>([^<]{1,500})<", re.IGNORECASE)
_SHARED_TITLE = re.compile(r"""<meta\b(?=[^<>]{0,600}og:title["'])[^<>]{0,600}?content=(["'])([^<>]{1,500}?)\1""")
_SCRAP = re.compile(
    r"(?i)\A(?:©|copyright (?:©|\(c\)|\d{4})|gallery:|(?:sign up|subscribe)\b.*\b(?:newsletter|inbox))|rights reserved"
)
_COMMENTS = re.compile(r"(?i)(?:\d+ |leave a |add a )?(?:[ck]omm?enta?\w*|reply|responses)\W*\d*\W*")
_COMMENT_CLASS = re.compile(r"(?i)[ck]omm?ent(?:ar)?(?![a-z])")
_SITE_MARK = re.compile(r" (?:[|–—·•»-]|::) |[|｜_]")
_BLANK_LINE = re.compile(r"\n\s*\n")
_FRONT = 1000  # In blocks.
_TYPED = 0.9
_MANY_UNCLOSED = 25
_PROBE = 16  # The letters by which a block is looked for in trafilatura's text.


@FileFormat.register("html")
class Html(FileFormat):
    """Reads a web page's article, without its menus, scripts and comments."""

    suffixes = (".html", ".htm", ".xhtml")

    def read(self, file: InputFile) -> Blocks:
        path = file.path
        if len(page := decoded_page(file.read_bytes(4 * MAX_CHARACTERS), str(path), file.encoding)) > MAX_CHARACTERS:
            raise too_large(path)
        # A fragment is not taken for HTML without this frame, and a whole page is unharmed by it.
        lowered = page.lower()
        page = page if "<body" in lowered else f"<html><body>{page}</body></html>"
        everything, too_deep = page_blocks(page)
        blocks = [block for block in everything if block.role != "boilerplate"]
        unclosed = _unclosed_divisions(lowered)
        if sum(len(each.text) for each in blocks if each.is_typed) > _TYPED * sum(len(each.text) for each in blocks):
            blocks = [part for each in blocks if each.is_typed for part in _paragraphs(each)]
        elif too_deep or unclosed >= _MANY_UNCLOSED:
            console.warn(f"{path} has many unclosed tags, which hide where its article is, so all of its text is read.")
        elif not (blocks or "<script" in lowered):
            return []
        elif article := _article(page, blocks, unclosed > 1):
            blocks = list(_without_scraps(article))
        elif not any(map(_is_sentence, blocks)):
            raise SummkitError(f"{path} has no article text. If a script writes the page, save it from a browser.")
        return [(block.role, block.text) for block in _with_title(page, everything, blocks)]


def _with_title(page: str, everything: list[PageBlock], article: list[PageBlock]) -> list[PageBlock]:
    """Open the article with its title. Of the headings that the page's own title names, the site's comes first."""
    shared, own = _SHARED_TITLE.search(page), _TITLE.search(page)
    declared = [shared[2] if shared else "", own[1] if own else ""]
    cut = [_SITE_MARK.split(line) for each in declared if (line := " ".join(html.unescape(each).split()))]
    names, parts = [max(each[:-1] or each, key=len) for each in cut], {_key(one) for each in cut for one in each}
    parts.update(map(_key, map(html.unescape, declared)))
    prose = next((each for each in article[:_FRONT] if _is_sentence(each) and len(each.text) > 80), None)
    front = article[: article.index(prose)] if prose else article[:20]
    above = everything[: everything.index(prose)][-_FRONT:] if prose and prose in everything else front
    headings = [each for each in above if (each.role in HEADINGS or each.tag == "h1") and _key(each.text)]
    named = [each for each in headings if _key(each.text) in parts]
    outer = [each for each in [*front, *article[:20]] if each.tag == "h1" and each not in named]
    if not any(each.role in HEADINGS for each in everything):  # It was made from a word processor's file.
        outer = [each for each in article[:20] if each.text.isupper() and len(each.text.split()) > 4]
    if named and (len(named) > 1 or len(named[0].text) >= len(names[0]) or not (outer or named[0].tag == "h1")):
        title = named[-1]
    elif outer or names:
        title = outer[0] if outer else PageBlock("title", names[0], "title", "", False, False)
    else:
        return article
    before = above[: above.index(title)] if title in above else []
    # The site's name and menus stand over the title, and some pages have the title twice.
    left_out = [
        each for each in front if (each in before and not _is_sentence(each)) or _key(each.text) == _key(title.text)
    ]
    opening = [each for each in front if each not in left_out]
    return [title._replace(role="title"), *opening, *(each for each in article[len(front) :] if each != title)]


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _is_sentence(block: PageBlock) -> bool:
    return block.role in PROSE and not block.linked and ends_on_stop(block.text)


def _paragraphs(typed: PageBlock) -> Iterator[PageBlock]:
    """Cut text that is laid out as by a typewriter, as in an RFC or a list's archive, into paragraphs."""
    for text in filter(None, map(str.strip, _BLANK_LINE.split(typed.text))):
        words, is_line = text.split(), "\n" not in text
        role: Role = "body"
        if "    " in "".join(map(str.strip, text.splitlines())):
            role = "boilerplate" if is_line else "table"
        elif is_line and len(words) <= 8 and text[-1].isalnum() and text[0].isalnum() and ":" not in text:
            role = "heading"
        elif 5 * sum(word.strip('.,;:"()').isalpha() for word in words) < 3 * len(words):
            role = "contents" if is_contents_entry(text) else "code"
        yield typed._replace(role=role, text=" ".join(words) if role == "body" else text)


def _unclosed_divisions(page: str) -> int:
    """Count them in a page in lower case. Passing over scripts and comments is slow, and seldom needed."""
    if page.count("<div") <= page.count("</div"):
        return 0
    return sum({"div": 1, "/div": -1}.get(tag, 0) for tag in _DIVISION.findall(page))


def _article(page: str, blocks: list[PageBlock], is_misnested: bool) -> list[PageBlock]:
    """Keep the blocks where trafilatura finds the article. It knows few roles, and passes over some paragraphs.

    In a misnested page it may stop at any unclosed tag, so the article goes on both ways until links begin.
    """
    found: Any = trafilatura.bare_extraction(page, include_comments=False, prune_xpath=_MENUS)
    if found is None:
        return []
    letters = _letters(found.body.itertext())
    probes = {hash(letters[start : start + _PROBE]) for start in range(len(letters))}

    def is_found(block: PageBlock) -> bool:
        own = _letters([block.text.replace(EQUATION, "")])
        hits = [hash(own[start : start + _PROBE]) in probes for start in range(0, len(own) - _PROBE + 1, _PROBE)]
        return 2 * sum(hits) > len(hits) if hits else own == letters

    kept = list(map(is_found, blocks))
    sentences = list(map(_is_sentence, blocks))
    kinds = {block.kind for block, *both in zip(blocks, kept, sentences, strict=True) if all(both)}
    sure = {n for n, one in enumerate(blocks) if (kept[n] and not one.linked) or (sentences[n] and one.kind in kinds)}
    if not sure:
        return blocks if len(blocks) == 1 else list(compress(blocks, kept))
    if is_misnested:
        first = next((n for n in range(min(sure), -1, -1) if blocks[n].linked), 0)
        after = next((n for n in range(max(sure), len(blocks)) if blocks[n].linked), len(blocks))
        sure |= {n for n in range(first, after) if sentences[n]}
    heading = next((n for n in range(min(sure), -1, -1) if blocks[n].tag == "h1"), min(sure))
    article = [] if heading in sure else [blocks[heading]]
    for n, block in enumerate(blocks[min(sure) : max(sure) + 1], start=min(sure)):
        # Too short to be probed, or an advertisement: either way it is shown, and only the first can be picked.
        short = len(_letters([block.text])) < _PROBE and not block.linked
        unpicked = block.role in PROSE and n not in sure and not short
        article.append(block._replace(role="boilerplate") if unpicked else block)
    return article


def _without_scraps(article: list[PageBlock]) -> Iterator[PageBlock]:
    """Mark the site's notices and icons, its boxes within the article, and whatever it adds after the article's end."""
    sizes, copies = Counter[str](), Counter(each.text for each in article)
    for each in filter(_is_sentence, article):
        sizes[each.kind] += 0 if _COMMENT_CLASS.search(each.kind) else len(each.text)
    usual = {kind for kind, size in sizes.items() if size > min(sizes.total() / 10, 400)}
    own = [n for n, each in enumerate(article) if each.kind in usual and _is_sentence(each)] or [len(article)]
    parents = [each.kind.partition(">")[0] for each in article]
    # The article's own headings stand among its paragraphs, or in frames that are alike.
    frames = Counter(parents[n] for n, each in enumerate(article[: own[-1]]) if each.role in HEADINGS and n)
    kinds = Counter(each.kind for each in article if each.role in HEADINGS)
    homes = {kind.partition(">")[0] for kind in usual}
    links = [each.linked and each.role == "boilerplate" for each in article]
    in_box = is_over = False
    for n, each in enumerate(article):
        if each.role in HEADINGS:
            in_box = n > own[0] and parents[n] not in homes and frames[parents[n]] <= (n < own[-1])
            in_box |= each.tag != "h1" and n > 0 and kinds[each.kind] == 1 and sum(links[n + 1 : n + 4]) == 3
            asides = sum(other.role == "boilerplate" for other in article[n : n + 20])
            is_over |= asides > 3 and kinds[each.kind] == 1 and bool(_COMMENTS.fullmatch(each.text))
        is_over |= n > own[-1] and ((in_box and each.role in HEADINGS) or sum(links[n : n + 5]) == 5)
        in_box &= each.role in HEADINGS or (len(each.text) < _PROBE and not each.text[0].isupper())
        is_icon = len(each.text) == 1 and copies[each.text] > 1
        is_scrap = is_over or in_box or is_icon or (len(each.text) < 200 and _SCRAP.search(each.text))
        yield each._replace(role="boilerplate") if is_scrap and each.role in PROSE | HEADINGS else each


def _letters(texts: Iterable[str]) -> str:
    """Keep only the letters, because the two parsers differ in spaces and footnote marks."""
    return "".join(_LETTERS.findall("".join(texts)))
