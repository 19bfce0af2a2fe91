"""Joining what the layout broke: paragraphs across columns, pages and figures, and words across lines."""

import re
from collections.abc import Iterator
from itertools import pairwise

from summkit.documents.formats.base import Blocks, Heading, Pieces
from summkit.documents.formats.pdf.korean import lines_that_divide_a_word
from summkit.documents.formats.pdf.lines import Line
from summkit.documents.formats.pdf.paragraphs import SYMBOL, Paragraph, same_size
from summkit.documents.formats.pdf.words import HYPHEN
from summkit.text.document import HEADINGS, Place
from summkit.text.splitting.line_breaks import DANGLING

_WORD = re.compile(r"\w+(?:-\w+)?")
_BROKEN_WORD = re.compile(rf"\b\w*+{HYPHEN} ?\w*")
_UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\u9fff\uff00-\uffef]")
_FORMULA = re.compile(r"[=≤≥≈∑∫∈]|\(\d{1,3}\)\Z")
_ABBREVIATED = re.compile(r"\b(?:Figs?|Eqs?|Dr|Mrs?|Ms|Prof|No|vs|e\.g|i\.e|et al)\.\Z")
_COMPOUND_ENDS = frozenset("based level scale term range specific related free driven".split())


def joined_blocks(paragraphs: list[Paragraph], is_slides: bool) -> Blocks:
    """Return whole paragraphs. Whatever interrupts one follows it. On slides, nothing is broken."""
    wholes = [[each] for each in paragraphs] if is_slides else list(_wholes(paragraphs))
    known = _known_words(paragraphs)
    divided = lines_that_divide_a_word([[line for part in parts for line in part.lines] for parts in wholes])
    return ((parts[0].role, _pieces(parts, known, divided)) for parts in wholes)


def _wholes(paragraphs: list[Paragraph]) -> Iterator[list[Paragraph]]:
    joined = set[int]()
    for first, paragraph in enumerate(paragraphs):
        if first in joined:
            continue
        parts, index = [paragraph], first
        while (following := _continuation(paragraphs, index, joined)) is not None:
            joined.add(index := following)
            parts.append(paragraphs[index])
        yield parts


def _continuation(paragraphs: list[Paragraph], index: int, joined: set[int]) -> int | None:
    """Find the next prose in the same type, if this paragraph broke off and that one goes on."""
    paragraph, last = paragraphs[index], paragraphs[index].lines[-1].text
    if paragraph.role not in ("body", "item") or (paragraph.finished and not _ABBREVIATED.search(last[-8:])):
        return None
    for place in range(index + 1, min(index + 400, len(paragraphs))):
        other = paragraphs[place]
        if other.page > paragraph.page + 3 or _breaks_in(other, paragraph):
            return None
        if other.role not in ("body", "item") or place in joined or not _is_prose(other):
            continue
        between = paragraphs[index + 1 : place]
        if same_size(other.size, paragraph.size):
            return place if _goes_on(paragraph, other, between) else None
        if other.finished and any(each.role in HEADINGS for each in between):
            return None
    return None


def _goes_on(paragraph: Paragraph, other: Paragraph, between: list[Paragraph]) -> bool:
    last, (first, *rest) = paragraph.lines[-1].text, other.lines
    cut_off = last.endswith((HYPHEN, ",")) or last.rpartition(" ")[2] in DANGLING
    past_text = any(each.role not in ("boilerplate", "note") for each in between)
    past_heading = any(each.role in HEADINGS and each.size >= paragraph.size for each in between)
    if other.role == "item" and not (cut_off and first.text[0] in "(–—"):
        return False
    caseless = any(letter.isalpha() and letter.lower() == letter.upper() for letter in last[-10:])
    if sum(word.islower() for word in paragraph.text.split()) < 2 and not (cut_off or caseless):
        return False  # Names, as of the authors.
    same_column = paragraph.is_over(other)
    if not (paragraph.full or cut_off or (len(paragraph.lines) > 1 and not (past_text and same_column))):
        return False
    if first.text[0].islower():
        return not past_heading or other.finished or len(rest) > 2
    is_label = len(paragraph.lines) == 1 and not cut_off and (caseless or paragraph.lines[0].ems < 0.7 * first.ems)
    if is_label and (paragraph.lines[0].in_row or (past_text and same_column)):
        return False  # A table's cell, or the line over one.
    # Before a capital or a digit, only the layout tells: the column ended, and the next one has no indent.
    indented = bool(rest) and first.left > rest[0].left + first.size / 2
    if past_heading or indented or last.endswith(":") or (same_column and not (between or cut_off)):
        return False
    return paragraph.full or cut_off or not (first.text[0].isupper() or past_text)


def _breaks_in(other: Paragraph, paragraph: Paragraph) -> bool:
    """Tell whether a displayed formula or command follows. Its sentence would be wrong if joined without it."""
    displayed = other.role == "code" or (other.role == "body" and not _is_prose(other) and _FORMULA.search(other.text))
    return bool(displayed) and paragraph.is_over(other) and other.lines[0].y - paragraph.lines[-1].y < 4 * other.size


def _is_prose(paragraph: Paragraph) -> bool:
    """Tell prose from a label, an address or a formula."""
    first = paragraph.lines[0]
    if len(paragraph.lines) == 1 and _FORMULA.search(first.text) and len(re.findall("[a-z]{4}", first.text)) < 3:
        return False
    if len(paragraph.lines) < 3:
        return paragraph.finished or first.ems > 14 or first.text.endswith(":")
    widths = sorted(line.ems for line in paragraph.lines[:-1])
    return paragraph.finished or widths[len(widths) // 3] > 0.7 * widths[-1]


def _known_words(paragraphs: list[Paragraph]) -> set[str]:
    """Collect the words that no line's end breaks."""
    whole = (_BROKEN_WORD.sub(" ", each.text) if HYPHEN in each.text else each.text for each in paragraphs)
    words = {word for text in whole for word in _WORD.findall(text.lower())}
    return words.union(*(word.split("-") for word in words if "-" in word))


def _pieces(parts: list[Paragraph], known: set[str], divided: set[Line]) -> Pieces:
    lines = [line for part in parts for line in part.lines]
    texts, pieces = [line.text for line in lines], []
    if bullet := SYMBOL.match(texts[0]):
        texts[0] = texts[0][bullet.end() :]
    for line, (text, following) in zip(lines, pairwise([*texts, ""]), strict=True):
        if text[-1:] in (HYPHEN, "-") and text[-2:-1].isalnum() and following:
            text = text if _keeps_hyphen(text[-40:-1], following, known) else text[:-1]
        elif text and following and not (text[-1] in "–—/" and text[-2:-1].isalnum()):
            unspaced = (_UNSPACED.match(text[-1]) and _UNSPACED.match(following)) or line in divided
            text += "\n" if parts[0].role == "code" else "" if unspaced else " "
        pieces.append(text.replace(HYPHEN, "-"))
    if parts[0].level:
        return [(Heading("".join(pieces), parts[0].level), Place(parts[0].page))]
    return list(zip(pieces, (place for part in parts for place in [Place(part.page)] * len(part.lines)), strict=True))


def _keeps_hyphen(before: str, after: str, known: set[str]) -> bool:
    """Decide by how the document writes the word elsewhere, or else by whether it has both halves as words."""
    left, right = re.split(r"\W", before)[-1], re.split(r"\W", after, maxsplit=1)[0]
    if (left + right).lower() in known:
        return False
    if f"{left}-{right}".lower() in known or not (left + right).isalpha() or right[:1].isupper() != left.isupper():
        return True
    if right in _COMPOUND_ENDS or (left.lower() in ("self", "well") and right not in ("ish", "ness")):
        return True
    return {left.lower(), right.lower()} <= known and min(len(left), len(right)) > 2
