"""Finding a PDF's title, the headings of its slides, and each heading's level."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from summkit.documents.formats.formatting import type_level
from summkit.documents.formats.pdf.lines import Line, Page
from summkit.documents.formats.pdf.paragraphs import SYMBOL, BodyType, Paragraph, same_size
from summkit.text.document import HEADINGS, PROSE
from summkit.text.splitting.line_breaks import DANGLING
from summkit.text.structure.titles import DAY

_NO_LETTERS = re.compile(r"[\W\d_]+")
_SLIDE_TOP = 0.25  # As shares of the page's height.
_SLIDE_TYPE = 0.022


class Bookmark(NamedTuple):
    title: str
    page: int
    level: int


def are_slides(pages: Sequence[Page], wide: int, usual: BodyType) -> bool:
    """Tell slides by their wide pages and their large type."""
    return len(pages) > 1 and wide > 0.9 * len(pages) and usual.size > _SLIDE_TYPE * (pages[1].bottom - pages[1].top)


def take_slide_headings(pages: Sequence[Page], usual: BodyType) -> list[list[Paragraph]]:
    """Take each slide's heading out of its lines, lest it pass for a running head. It is the largest at the top."""
    tops = [[line for line in page.lines if page.depth(line.y) < _SLIDE_TOP and _letters(line.text)] for page in pages]
    copies = Counter(text for lines in tops for text in {_letters(line.text) for line in lines})
    found: list[list[Paragraph]] = []
    for page, top in zip(pages, tops, strict=True):
        own = [line for line in top if copies[_letters(line.text)] <= max(0.6 * len(pages), 5)]
        first = max(own, key=lambda line: round(line.size), default=None)
        if not (first and _is_slide_heading(first, page, usual)):
            found.append([])
            continue
        lines = [first]
        for line in page.lines:
            step, last = (line.y - lines[-1].y) / first.size, lines[-1].text
            is_open = last.endswith(",") or last.rpartition(" ")[2] in DANGLING
            is_near = (
                step < 2.3 if is_open else step < 1.4 and (first.size > 1.1 * usual.size or line.text[0].islower())
            )
            if step > 0.5 and is_near and same_size(line.size, first.size):
                lines.append(line)
        page.lines = [line for line in page.lines if line not in lines]
        found.append([Paragraph(lines, page.number, role="heading")])
    return found


def _is_slide_heading(line: Line, page: Page, usual: BodyType) -> bool:
    if SYMBOL.match(line.text) or (page.number == 1 and any(other.size > 1.1 * line.size for other in page.lines)):
        return False  # A cover's title may be further down.
    return line.size > 1.05 * usual.size or (line.size > 0.95 * usual.size and (line.font.bold or line.ems < 20))


def as_slide(heading: list[Paragraph], paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Leave a slide one heading, or a cover its lines. Its other text is a list of items, however large."""
    own = [each for each in paragraphs if each.role == "heading"]
    size = max((each.size for each in heading or own), default=0)
    for each in paragraphs:
        if each.role == "body" or (each.role == "heading" and (heading or not same_size(each.size, size))):
            each.role = "item"
    return heading + paragraphs


def set_levels(paragraphs: Sequence[Paragraph], bookmarks: Sequence[Bookmark], is_slides: bool) -> None:
    """Give each heading a level: its bookmark's, or else one by its type. A bookmark may also find a heading."""
    pages: dict[int, list[Paragraph]] = defaultdict(list)
    for each in paragraphs:
        if each.role == "heading":
            each.level = type_level(0) if is_slides else type_level(each.size, each.lines[0].font.bold, each.text)
        # A talk's parts may be named only on its recurring slide of contents, whose first lines seem running heads.
        if each.role in ("heading", "body", "item", *["boilerplate"] * is_slides) and len(each.lines) <= 3:
            pages[each.page].append(each)
    _mark_title(paragraphs)
    if is_slides and 2 * sum(each.level == 1 for each in bookmarks) > len(pages):
        return  # PowerPoint gives each slide a bookmark.
    taken = set[Paragraph]()
    for title, page, level in bookmarks:
        name = _letters(title)
        named = (each for each in pages[page] if each.role != "title" and each not in taken and _is_named(each, name))
        if found := min(named, key=lambda each: each.role != "heading", default=None):
            found.role, found.level = "heading", level
            taken.add(found)


def _is_named(paragraph: Paragraph, name: str) -> bool:
    """Tell whether it has a bookmark's letters. Either may have a label such as "Appendix A" before them."""
    short, long = sorted((_letters(paragraph.text), name), key=len)
    if paragraph.role != "heading":
        return short == long != ""
    return len(short) > max(2, len(long) / 3) and (long.endswith(short) or long.startswith(short))


def _mark_title(paragraphs: Sequence[Paragraph]) -> None:
    """Mark the largest heading on the first page, with its further lines, unless it is one section's among many."""
    page = list(takewhile(lambda each: each.page == paragraphs[0].page, paragraphs))
    counts = Counter(each.level for each in paragraphs if each.page != paragraphs[0].page)
    prose = next((n for n, each in enumerate(page) if each.role in PROSE and each.finished), len(page))
    usual = min((each.size for each in page if each.role in PROSE and each.finished), default=0)
    own = [each for n, each in enumerate(page) if each.role in HEADINGS and (n < prose or not counts[each.level])]
    later = Counter(each.level for each in page[prose:] if each.role == "heading")
    own = [each for each in own if not DAY.fullmatch(each.text)]
    if not own or (size := max(each.size for each in own)) <= usual:
        return
    # A journal's name may be a little larger than the article's title.
    largest = max((each for each in own if same_size(each.size, size)), key=lambda each: len(each.text))
    if later[largest.level] > 1:
        return
    first = after = page.index(largest)
    while first and _is_one_heading(page[first - 1], page[first]):
        first -= 1
    while after + 1 < len(page) and _is_one_heading(page[after], page[after + 1]):
        after += 1
    for each in page[first : after + 1]:
        each.role, each.level = "title", largest.level


def _is_one_heading(upper: Paragraph, lower: Paragraph) -> bool:
    is_near = 0 < lower.lines[0].y - upper.lines[-1].y < 2.5 * upper.size
    return upper.role == lower.role == "heading" and abs(upper.size - lower.size) < 0.2 and is_near


def _letters(text: str) -> str:
    return _NO_LETTERS.sub("", text).casefold()
