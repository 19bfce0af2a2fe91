"""Collecting a document's headings, each whole and with its level."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from summkit.text.candidates import Candidates
from summkit.text.checks import Outline
from summkit.text.document import HEADINGS, PROSE
from summkit.text.languages.base import Language
from summkit.text.splitting.line_breaks import DANGLING
from summkit.text.structure.line_roles import CAPTION
from summkit.text.structure.numbering import numbers, without_number
from summkit.text.structure.titles import title_of
from summkit.text.turns import turn_at

NO_LEVEL = 10_000
_CONTINUED = re.compile(r"(?i)(?:\((?:cont\w*\W*d?|suite|\d\d?(?: ?(?:/|of) ?\d+)?)\)|\bcont(?:inued|\W+d?))\Z")
_MARKED = re.compile(r"(?P<hashes>#+) |[^\n]*\n[ \t]*(?P<line>[=*~-])(?P=line){2,}\s")
_STORY_LINE = re.compile(r"[\"“«„]|(?i:(?:illustrated |translated |written )?by )")
_ANY_PART = frozenset(
    """chapter part section appendix annex article volume book introduction preface foreword
    background description synopsis overview outline agenda contents motivation
    summary abstract conclusion conclusions results discussion
    method methods note notes example examples cont continued index glossary new old business item items
    chapitre partie kapitel teil anhang einleitung capítulo""".split()
)
_ROMAN = re.compile("[ivxl]+")
_UNDERLINES = "*=-~"
_LONGEST_NAME, _WRAPPED = 100, 55  # In characters.


class HeadingLine(NamedTuple):
    first: int
    """The number of its first sentence in the outline."""
    start: int
    text: str
    level: int = NO_LEVEL
    is_indented: bool = False
    is_prose: bool = False
    end: int = 0


def heading_lines(candidates: Candidates) -> list[HeadingLine]:
    """Return the headings but the title, with "Chapter 3" joined to the name under it."""
    outline, levels = candidates.outline, candidates.document.levels
    assert outline
    spans, text, is_plain = outline.spans, outline.text, not candidates.document.blocks
    if not (runs := _runs(outline, "\n" if is_plain else "\n\n")):
        return []
    title, counts = title_of(candidates), Counter(levels.values())
    title_text, title_end = (title.text.casefold(), title.span[1] if title.span else 0) if title else ("", 0)
    # Where blank lines part the paragraphs, a short line inside one is no heading.
    is_spaced = is_plain and text.count("\n\n") + text.count("\n\r\n") > 2
    has_cover = candidates.document.is_book or candidates.document.is_slides
    headings, named = list[HeadingLine](), -1
    for first, last in runs:
        start, line = spans[first][0], _cleaned(text[spans[first][0] : spans[last][1]])
        level = _marked_level(text, start) if is_plain else levels.get(start, NO_LEVEL)
        is_title = start < title_end or (line.casefold() in title_text and 3 * len(line) > len(title_text))
        is_title = is_title and not any(value in (None, 1) for _, value in numbers(line))
        # Release notes open with the first of many like headings.
        is_one_of_many = level < NO_LEVEL if is_plain else counts[level] > 2 and outline.roles[first] != "title"
        if not line or first <= named or (is_title and (has_cover or not is_one_of_many)):
            continue
        if is_spaced and first and text.count("\n", spans[first - 1][1], start) < 2 and not numbers(line):
            continue
        if not candidates.document.is_slides and _labels_table(candidates, line, last):
            continue
        if is_spaced and not numbers(line) and _runs_on(outline, last):
            continue
        if level == NO_LEVEL and _is_story_line(outline, first, last):
            continue
        if not without_number(line) and last + 1 < len(spans) and _is_name(outline, last + 1):
            named, line = last + 1, f"{line}: {_cleaned(outline.sentences[last + 1])}"
            level, last = min(level, levels.get(spans[named][0], level)), named
        while last + 1 < len(spans) and levels.get(spans[last][0], 0) == levels.get(spans[last + 1][0]):
            if not _wraps(line, outline.sentences[last + 1], is_name=named == last):
                break
            named = last = last + 1
            line = f"{line} {_cleaned(outline.sentences[last])}"
        is_indented = text[max(start - 2, 0) : start] == "  "
        headings.append(HeadingLine(first, start, line, level, is_indented, end=spans[last][1]))
    return headings


def names_subject(heading: str, language: Language) -> bool:
    """Tell a heading that names a subject from "Chapter 3" or "Introduction"."""
    words = filter(language.is_content_word, language.words(heading))
    return any(not (word in _ANY_PART or _ROMAN.fullmatch(word) or language.number_value(word)) for word in words)


def numbered_lines(outline: Outline) -> Iterator[HeadingLine]:
    """Yield the short numbered sentences that open lines of prose, such as an agenda's items or run-in headings."""
    text, spans = outline.text, outline.spans
    for first in outline.starts:
        start, end = spans[first]
        # The number may have been cut off the sentence.
        start = max(text.rfind("\n", max(start - 8, 0), start) + 1, start - 8)
        if outline.roles[first] in PROSE and numbers(line := text[start : min(end, start + 300)].strip()):
            if not without_number(line) and first + 1 < len(spans) and "\n" not in text[end : spans[first + 1][0]]:
                line += f" {outline.sentences[first + 1]}"
            if len(line := _cleaned(line)) in range(1, _LONGEST_NAME + 1):
                own = text.index(line[0], start)
                yield HeadingLine(first, own, line, is_indented=own - start > 1, is_prose=True)


def _runs(outline: Outline, gap: str) -> list[list[int]]:
    """Return the first and the last sentence of each heading. "1." may be a sentence of its own."""
    runs: list[list[int]] = []
    for n in [n for n, role in enumerate(outline.roles) if role in HEADINGS]:
        if runs and runs[-1][1] == n - 1 and gap not in outline.text[outline.spans[n - 1][1] : outline.spans[n][0]]:
            runs[-1][1] = n
        else:
            runs.append([n, n])
    return runs


def _labels_table(candidates: Candidates, line: str, last: int) -> bool:
    """Tell whether a line that looks like a heading is a caption or a remark in brackets, or heads a PDF's table."""
    assert candidates.outline
    following = (role for role in candidates.outline.roles[last + 1 : last + 6] if role not in HEADINGS)
    is_among_cells = bool(candidates.document.marks) and not numbers(line) and next(following, None) == "table"
    return is_among_cells or CAPTION.match(line) is not None or (line[0] in "([" and line[-1] in ")]")


def _runs_on(outline: Outline, last: int) -> bool:
    """Tell whether a line of plain text is only the first of a wrapped paragraph."""
    text, (start, end) = outline.text, outline.spans[last]
    if last + 1 == len(outline.spans) or end - start <= _WRAPPED or _MARKED.match(text, start):
        return False
    return text.count("\n", end, outline.spans[last + 1][0]) < 2


def _is_story_line(outline: Outline, first: int, last: int) -> bool:
    """Tell whether a line that passed for a heading by its length is a byline, or speech that breaks off."""
    start, ending = outline.spans[first][0], outline.sentences[last][-1]
    is_said = (turn := turn_at(outline.turns, start)) and turn.opening > turn.start
    return bool(is_said or _STORY_LINE.match(outline.sentences[first]) or ending in "—–…")


def _marked_level(text: str, start: int) -> int:
    """Read the level of a heading in plain text from its hashes or its underline."""
    if not (found := _MARKED.match(text, start, start + 400)):
        return NO_LEVEL
    return len(found["hashes"]) if found["hashes"] else _UNDERLINES.index(found["line"]) + 1


def _is_name(outline: Outline, index: int) -> bool:
    line = outline.sentences[index]
    is_short = len(line) <= _LONGEST_NAME and (line[-1].isalnum() or line[-1] in ")）")
    is_name = (outline.roles[index] in HEADINGS or is_short) and not _runs_on(outline, index)
    return is_name and not numbers(line) and not line[0].isdigit()


def _wraps(heading: str, line: str, is_name: bool) -> bool:
    """Tell whether the next heading, of the same level, is the rest of this one."""
    is_open = is_name or heading.rpartition(" ")[2].lower() in DANGLING
    return is_open and len(heading) < _LONGEST_NAME and not (numbers(line) or line[0].isdigit())


def _cleaned(heading: str) -> str:
    line = " ".join(heading[:300].split())
    if found := _CONTINUED.search(line, max(len(line) - 14, 1)):
        line = line[: found.start()]
    return line.lstrip("#*= ").rstrip(" #*=~¶.,:–—-")
