"""Giving paragraphs their roles, by their fonts and their places on the page."""

import re
from collections import Counter
from itertools import groupby, pairwise, takewhile

from summkit.documents.formats.pdf.lines import Page
from summkit.documents.formats.pdf.paragraphs import SYMBOL, TINY, BodyType, Paragraph
from summkit.text.document import Role
from summkit.text.structure.line_roles import BULLET, CAPTION, is_contents_entry

_NUMBERED = re.compile(r"(?:\d+(?:\.\d+)*\.?|[A-Z]\.(?:\d+)?|[IVX]+\.)\s+[A-Z]|\w{1,2}、|第\w{1,3}[章节]")
_NOTE_MARK = re.compile(r"[¹²³⁴-⁹†‡§∗*]|\d{1,3}[.)]?\s*[^\W\d]")
_FIGURE = re.compile(r"(?i:fig(?:ure)?|table|chart|exhibit|example|listing)\.? ?\d[\d.-]* +[A-Z]")
_SPEAKER = re.compile(r"[—–] ?[A-Z].{3,80}|(?:[A-Z][\w.'’-]* ){1,4}[A-Z][\w'’-]+")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|[Yy]ou)\b")
_AUTHORS = re.compile(r"[a-z][*†‡¹²³]+, [A-Z]")
_CONTENTS = ("contents", "table of contents")
_SMALLER = 0.94  # As a share of the ordinary size.
_CELL_EMS = 9
_CROWD = 6
BOOKMARK_LEVELS = 3


def with_roles(paragraphs: list[Paragraph], page: Page, usual: BodyType) -> list[Paragraph]:
    texts = [each for each in paragraphs if each.role == "body"]
    for paragraph in texts:
        paragraph.role = _role(paragraph, usual)
    for label, following in pairwise(texts):
        found = CAPTION.match(label.text) if label.role == "caption" else None
        if found and found.end() == len(label.text) and label.is_over(following):
            following.role = "caption"  # "TABLE I" has its words on the next line.
    if any(each.role == "caption" for each in texts):
        for part in texts:
            if re.match(r"\([a-h]\) ", part.text) and part.size < _SMALLER * usual.size:
                part.role = "caption"
    labels = [each for each in texts if each.text.lower() in _CONTENTS]
    if labels or any(text.lower() in _CONTENTS for text in page.boilerplate):
        for entry in texts:
            is_chapter = entry.role == "heading" and labels and entry.is_over(labels[0])  # Over its own contents.
            if not (entry.finished or is_chapter) and (entry.text[0].isdigit() or entry.text[-1].isdigit()):
                entry.role = "contents"
    _mark_tables(texts)
    _mark_notes(texts, page, usual)
    _mark_pull_quotes(texts)
    return paragraphs


def _role(paragraph: Paragraph, usual: BodyType) -> Role:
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
    tiny = (
        scale < TINY and (paragraph.page > 1 or paragraph.size < 14) and len(lines) < 3 and not _NOTE_MARK.match(text)
    )
    if not paragraph.finished and (tiny or (lines[0].in_row and lines[0].ems < _CELL_EMS)):
        return "table"
    if paragraph.size < usual.small_print and paragraph.page > 1:
        return "note"
    return "item" if BULLET.match(text) else "body"


def _is_heading(paragraph: Paragraph, usual: BodyType) -> bool:
    text, lines, words = paragraph.text, paragraph.lines, paragraph.text.split()
    if len(lines) > 4 or len(words) > 25 or text[-1] == "," or _AUTHORS.search(text):
        return False
    if not any(map(str.isalpha, text)) or (text[0].islower() and paragraph.size < 1.4 * usual.size):
        return False
    larger = paragraph.size > 1.12 * usual.size
    bold = all(line.font.bold for line in lines) and not usual.font.bold
    if text[-1] in ".。":  # A sentence in large or bold type is still one.
        return (larger or bold) and len(words) < 6 and len(lines) == 1
    if larger or bold or (text.isupper() and len(text) > 4):
        return True
    italic = all(line.font.italic for line in lines) and not usual.font.italic
    return len(lines) == 1 and italic and (bool(_NUMBERED.match(text)) or not paragraph.full)


def _mark_tables(paragraphs: list[Paragraph]) -> None:
    """Mark cells that hold sentences. They are drawn one after another, side by side, and so in several rows."""
    drawn = sorted(paragraphs, key=lambda each: each.lines[0].drawn)
    level = (pair for pair in pairwise(drawn) if abs(pair[0].lines[0].y - pair[1].lines[0].y) < 1)
    pairs = [(cell, following) for cell, following in level if cell.edges[1] < following.edges[0]]
    columns = Counter(round(following.edges[0] / 2) for _, following in pairs)
    for pair in pairs:
        labelled = any(each.lines[0].ems < _CELL_EMS and len(each.lines) < 3 for each in pair)
        # Columns of prose that are drawn line by line also start side by side.
        by_lines = all(len(each.lines) > 1 and each.lines[1].in_row for each in pair)
        if columns[round(pair[1].edges[0] / 2)] > (1 if labelled else 2) and not by_lines:
            pair[0].role = pair[1].role = "table"


def mark_labels(paragraphs: list[Paragraph]) -> None:
    """Mark what is inside a crowd of short lines, among cells or by a caption: a table's heads, a figure's labels."""
    captioned = {each.page for each in paragraphs if each.role == "caption"}
    pairs = [pair for pair in pairwise(paragraphs) if pair[1].role != "caption"]
    under_caption = {lower for upper, lower in pairs if upper.role == "caption"}
    over_text = {upper for upper, lower in pairs if lower.role == "code" or upper.is_over(lower)}
    for page, group in groupby(paragraphs, lambda each: _is_label(each) and each.page):
        run = list(group)
        cells = sum(each.role == "table" or each.lines[0].in_row for each in run)
        if page < 2 or len(run) < _CROWD or not (page in captioned or 2 * cells > len(run)):
            continue
        for each in run:
            text, line = each.text, each.lines[0]
            if each.role == "heading":  # A real one has a bookmark or a number, or stands before the crowd or after it.
                is_outer = each not in under_caption if each is run[0] else each is run[-1] and each in over_text
                is_real = (is_outer and not line.in_row) or bool(_NUMBERED.match(text))
                stays = each.level <= BOOKMARK_LEVELS or (is_real and len(text) > 4)
            else:  # A formula keeps the sentences around it apart.
                stays = line.ems > _CELL_EMS or not text[0].isupper() or "=" in text
            if not stays:
                each.role, each.level = "table", 0


def _is_label(paragraph: Paragraph) -> bool:
    is_short = not paragraph.finished and len(paragraph.text) < 60
    return paragraph.role == "table" or (paragraph.role in ("heading", "body") and is_short)


def mark_end(paragraphs: list[Paragraph]) -> None:
    """Mark the links that end a printed web page, and take last lines that head nothing for a notice's items."""
    tail = list(takewhile(lambda each: not (each.finished and len(each.text) > 100), reversed(paragraphs)))
    if len(tail) < len(paragraphs) and sum("://" in each.text for each in tail) >= max(len(tail) / 4, 3):
        for each in tail:
            each.role = "boilerplate" if each.role == "body" else each.role
    if len(last := list(takewhile(lambda each: each.role == "heading", tail))) > 2:
        for each in last:
            each.role, each.level = "item", 0


def _mark_notes(paragraphs: list[Paragraph], page: Page, usual: BodyType) -> None:
    """Mark small type at the foot of a column. An abstract or a quotation in it has ordinary text below."""
    prose = [each for each in paragraphs if each.role in ("body", "item")]
    small = [each for each in prose if each.size < _SMALLER * usual.size]
    ordinary = [each for each in prose if each not in small and each.lines[0].ems > _CELL_EMS]
    headings = [each for each in paragraphs if each.role == "heading"]
    notes: list[Paragraph] = []
    for paragraph in prose:
        mark, depth = _NOTE_MARK.match(paragraph.text), page.depth(paragraph.lines[0].y)
        raised_mark = bool(mark and not mark[0].isascii())
        if paragraph not in small:
            is_note = raised_mark and depth > 0.5
        elif raised_mark or any(map(paragraph.is_over, ordinary + headings)):
            is_note = raised_mark
        else:
            under = any(each.is_over(paragraph) for each in ordinary)
            headed = any(each.is_over(paragraph) and not any(map(each.is_over, ordinary)) for each in headings)
            unmarked = under and not headed and (depth > 0.66 or paragraph.size < TINY * usual.size)
            further = any(note.is_over(paragraph) and abs(note.size - paragraph.size) < 0.3 for note in notes)
            is_note = unmarked or further or bool(mark and (under or depth > 0.5))
        if is_note:
            paragraph.role = "note"
            notes.append(paragraph)


def _mark_pull_quotes(paragraphs: list[Paragraph]) -> None:
    """Mark each paragraph that stands on its own, over a name that heads no prose."""

    def is_near(upper: Paragraph, lower: Paragraph) -> bool:
        return upper.is_over(lower) and lower.lines[0].y - upper.lines[-1].y < 3.5 * upper.size

    for place, (quote, name) in enumerate(pairwise(paragraphs)):
        if quote.role == "body" and quote.finished and _SPEAKER.fullmatch(name.text) and is_near(quote, name):
            before, after = paragraphs[place - 1 : place], paragraphs[place + 2 : place + 3]
            titled = any(is_near(name, each) and not each.finished and len(each.lines) < 3 for each in after)
            alone = not any(is_near(each, quote) and each.finished for each in before)
            if alone and (name.text[0] in "—–" or (titled and _FIRST_PERSON.search(quote.text))):
                quote.role = "quoted"
