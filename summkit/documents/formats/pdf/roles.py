"""What a paragraph is, by its font and its place on the page."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from summkit.documents.formats.pdf.lines import Page
from summkit.documents.formats.pdf.paragraphs import SYMBOL, Paragraph
from summkit.documents.formats.pdf.type_area import Type
from summkit.text.document import Role
from summkit.text.structure.line_roles import BULLET, CAPTION, is_contents_entry

_NUMBERED = re.compile(r"(?:\d+(?:\.\d+)*\.?|[A-Z]\.(?:\d+)?|[IVX]+\.)\s+[A-Z]")
_NOTE_MARK = re.compile(r"[¹²³⁴-⁹†‡§∗*]|\d{1,3}[.)]?\s*[^\W\d]")
_FIGURE = re.compile(r"(?i:fig(?:ure)?|table|chart|exhibit|example|listing)\.? ?\d[\d.-]* +[A-Z]")
_CONTENTS_HEADING = re.compile("(?:table of )?contents", re.IGNORECASE)
_SPEAKER = re.compile(r"[—–] ?[A-Z].{3,80}|(?:[A-Z][\w.'’-]* ){1,4}[A-Z][\w'’-]+")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|[Yy]ou)\b")
_NEAR_EMS = 3.5
_PART = re.compile(r"\([a-h]\) ")
_LARGER, _SMALLER, _TINY = 1.12, 0.94, 0.78
_HEADING_LINES, _HEADING_WORDS = 4, 25
_CELL_EMS = 9
_LOW = 0.66
"""How far down the page a footnote without a mark may start."""


def assign_roles(paragraphs: Sequence[Paragraph], page: Page, usual: Type) -> None:
    """Those of one page."""
    texts = [each for each in paragraphs if each.role == "body"]
    for paragraph in texts:
        paragraph.role = _role(paragraph, usual)
    for label, following in pairwise(texts):
        found = CAPTION.match(label.text) if label.role == "caption" else None
        if found and found.end() == len(label.text) and label.is_over(following):
            following.role = "caption"  # "TABLE I" has its words on the next line.
    if any(each.role == "caption" for each in texts):
        for part in texts:
            if _PART.match(part.text) and part.size < _SMALLER * usual.size:
                part.role = "caption"
    if any(_CONTENTS_HEADING.fullmatch(text) for text in [*page.furniture, *(each.text for each in texts)]):
        for entry in texts:
            if not entry.closed and (entry.text[0].isdigit() or entry.text[-1].isdigit()):
                entry.role = "contents"
    _mark_tables(texts)
    _mark_notes(texts, page, usual)
    _mark_pull_quotes(texts)
    headings = [each for each in texts if each.role == "heading"]
    if page.number == 1 and headings and (largest := max(headings, key=lambda each: each.size)).size > usual.size:
        largest.role = "title"


def _role(paragraph: Paragraph, usual: Type) -> Role:
    text, lines, scale = paragraph.text, paragraph.lines, paragraph.size / usual.size
    if is_contents_entry(text):
        return "contents"
    if "......" in text:
        return "table"
    if CAPTION.match(text) or (scale < _SMALLER and _FIGURE.match(text)):
        return "caption"
    if all(line.font.fixed for line in lines) and not usual.font.fixed:
        return "code"
    if len(lines) > 1 and sum(line.in_row and line.ems < _CELL_EMS for line in lines) > len(lines) / 2:
        return "table"
    if SYMBOL.match(text):
        return "item"
    if _is_heading(paragraph, usual):
        return "heading"
    tiny = scale < _TINY and len(lines) < 3 and not _NOTE_MARK.match(text)
    if not paragraph.closed and (tiny or (lines[0].in_row and lines[0].ems < _CELL_EMS)):
        return "table"
    if paragraph.size < usual.small_print and paragraph.page > 1:
        return "note"
    return "item" if BULLET.match(text) else "body"


def _is_heading(paragraph: Paragraph, usual: Type) -> bool:
    text, lines, words = paragraph.text, paragraph.lines, paragraph.text.split()
    if len(lines) > _HEADING_LINES or len(words) > _HEADING_WORDS or text[-1] == ",":
        return False
    if not any(map(str.isalpha, text)) or (text[0].islower() and paragraph.size < 1.4 * usual.size):
        return False
    larger = paragraph.size > _LARGER * usual.size
    bold = all(line.font.bold for line in lines) and not usual.font.bold
    if text[-1] in ".。":  # A sentence in large or bold type is still one.
        return (larger or bold) and len(words) < 6 and len(lines) == 1
    if larger or bold or (text.isupper() and len(text) > 4):
        return True
    italic = all(line.font.italic for line in lines) and not usual.font.italic
    return len(lines) == 1 and italic and (bool(_NUMBERED.match(text)) or not paragraph.full)


def _mark_tables(paragraphs: Sequence[Paragraph]) -> None:
    """Cells that hold sentences: drawn one after another, side by side, and so in several rows."""
    drawn = sorted(paragraphs, key=lambda each: each.lines[0].drawn)
    pairs = [
        (cell, following)
        for cell, following in pairwise(drawn)
        if abs(cell.lines[0].y - following.lines[0].y) < 1 and cell.edges[1] < following.edges[0]
    ]
    columns = Counter(round(following.edges[0] / 2) for _, following in pairs)
    for pair in pairs:
        labelled = any(each.lines[0].ems < _CELL_EMS and len(each.lines) < 3 for each in pair)
        # Columns of prose that are drawn line by line also start side by side.
        by_lines = all(len(each.lines) > 1 and each.lines[1].in_row for each in pair)
        if columns[round(pair[1].edges[0] / 2)] > (1 if labelled else 2) and not by_lines:
            for cell in pair:
                cell.role = "table"


def _mark_notes(paragraphs: Sequence[Paragraph], page: Page, usual: Type) -> None:
    """Small type at the foot of a column. An abstract or a quotation in it has ordinary text below."""
    prose = [each for each in paragraphs if each.role in ("body", "item")]
    small = [each for each in prose if each.size < _SMALLER * usual.size]
    ordinary = [each for each in prose if each not in small and each.lines[0].ems > _CELL_EMS]
    headings = [each for each in paragraphs if each.role == "heading"]
    notes: list[Paragraph] = []
    for paragraph in prose:
        mark, depth = _NOTE_MARK.match(paragraph.text), page.depth(paragraph.lines[0].y)
        if paragraph not in small:
            is_note = bool(mark and not mark[0].isascii() and depth > 0.5)
        elif any(map(paragraph.is_over, ordinary + headings)):
            is_note = bool(mark and not mark[0].isascii())
        else:
            under = any(each.is_over(paragraph) for each in ordinary)
            headed = any(each.is_over(paragraph) and not any(map(each.is_over, ordinary)) for each in headings)
            unmarked = under and not headed and (depth > _LOW or paragraph.size < _TINY * usual.size)
            further = any(note.is_over(paragraph) and abs(note.size - paragraph.size) < 0.3 for note in notes)
            is_note = unmarked or further or bool(mark and (under or depth > 0.5 or not mark[0].isascii()))
        if is_note:
            paragraph.role = "note"
            notes.append(paragraph)


def _mark_pull_quotes(paragraphs: Sequence[Paragraph]) -> None:
    """A paragraph on its own, over a name that heads no prose."""

    def is_near(upper: Paragraph, lower: Paragraph) -> bool:
        return upper.is_over(lower) and lower.lines[0].y - upper.lines[-1].y < _NEAR_EMS * upper.size

    for place, (quote, name) in enumerate(pairwise(paragraphs)):
        if quote.role == "body" and quote.closed and _SPEAKER.fullmatch(name.text) and is_near(quote, name):
            before, after = paragraphs[place - 1 : place], paragraphs[place + 2 : place + 3]
            titled = any(is_near(name, each) and not each.closed and len(each.lines) < 3 for each in after)
            alone = not any(is_near(each, quote) and each.closed for each in before)
            if alone and (name.text[0] in "—–" or (titled and _FIRST_PERSON.search(quote.text))):
                quote.role = "quoted"
