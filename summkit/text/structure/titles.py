"""Finding a document's title among the lines that it opens with."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice, takewhile
from typing import TYPE_CHECKING, NamedTuple

from summkit.text.document import HEADINGS, PROSE, Document, Role
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.splitting.line_breaks import DANGLING
from summkit.text.structure.numbering import numbers, without_number

if TYPE_CHECKING:  # Reading a file needs no NumPy.
    from summkit.text.candidates import Candidates
    from summkit.text.splitting.base import Span

MATTER = re.compile(
    r"""(?:table\ of\ )?contents|list\ of\ \w+|(?:\w+\ )?index|abstract|key\ ?words|r[eé]f[eé]rences?|bibliogra\w+
    |works\ cited|further\ reading|see\ also|external\ links|(?:foot|end)?notes|acknowledge?ments?(?:\ and\ \w+)?
    |(?:special\ |many\ )?thanks?(?:\ you)?(?:\ (?:for|to)\ .*)?|(?:any\ )?questions|q\ ?&\ ?a|credits|disclosures?
    |(?:new\ )?contributors
    |authors?\W*\ contributions?|competing\ interests
    |contact(?:\ us|\ info\w*)?|about\ (?:me|the\ authors?)|copyright|colophon|(?:legal\ )?notices|trademarks
    |navigation(?:\ menu)?|related\ (?:articles|posts|stories|links)|authors?\W*s?\ address(?:es)?|share(?:\ this\ \w+)?
    |table\ des\ matières|sommaire|résumé|remerciements|merci|inhalt\w*|weblinks|einzelnachweise
    |literatur(?:verzeichnis)?|danksagung
    |[ií]ndice|referencias|agradecimientos|gracias|目[录次錄]|参考文献""",
    re.VERBOSE | re.IGNORECASE,
)
"""The headings of front and back matter."""
_OPENING = re.compile(
    r"(?i)introduction|overview|(?:executive )?summary|background|purpose|preface|foreword|name|description|dear .*"
)
_MEETING = re.compile(r"(?i)\b(?:agenda|minutes|meeting|hearing|ordre du jour|procès-verbal|tagesordnung|protokoll)\b")
_KIND = re.compile(
    rf"""{_MEETING.pattern.replace(" ", "[ ]")}|\b(?:report|handbook|manual|guid(?:e|elines|ance)|agreement|contract
    |policy|rules|notice|memo(?:randum)?|newsletter|syllabus|proposal|specification|release|form
    |rapport|bericht|informe)\b|报告|報告|公告|通知""",
    re.VERBOSE,
)
COUNCIL = re.compile(r"(?i)\b(?:council|board|committee|commission(?:ers)?|authority|trustees|conseil|\w*ausschuss)\b")
DATE = re.compile(r"(?i)(?:\d\w{0,3}\.? [^\W\d]{3,}\.?,?|[^\W\d]{3,}\.? \d\w{0,3},?) (?:19|20)\d\d|\d/\d\d?/\d\d")
DAY = re.compile(
    r"(?i)(?:\w+day,? )?(?:\d\w{0,3} )?(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\.?,? \d[\dsthnrd, ]*"
)
"""A line that is only a date."""
_BYLINE = re.compile(r"(?i:(?:\w+ed )?by\b)|(?:Dr|Prof)\b|.*\b(?:Ph\.?D|M\.?D)\b|[A-Z][a-z]+ [A-Z]\. [A-Z][a-z]+")
_SUBJECT = re.compile(r"(?i)(?:re|subject|betreff|objet|asunto) ?: ?(?=\S)")
_ADDRESS = re.compile(r"@|://|www\.|\d{3}[ -]\d{4}|\d{5}")
_JUNK = re.compile(
    r"(?i)^microsoft \w+ -|\.\w{3,4}\Z|_|^(?:powerpoint|untitled|slide \d|document\d*\Z|presentation\d*\Z)"
)
_BLANK = re.compile(r"(?:\b\w+ No\.? ?)?___+")
_WORD = re.compile(r"[^\W\d]{3}|[^\W\x00-\x7f]")  # A stamp that was scanned has none.
_MARKS = " \t\n#*=~-•∗†‡¹²³:"
_FRONT = 30  # In lines.
_MOST_LINES = 4
_NEAR = 10
_SHORT, _LONGEST = 16, 250  # In characters.


class Title(NamedTuple):
    """A title on one line, and where the text has it, or most of it. `span` is None if only the metadata does."""

    text: str
    span: Span | None


class _Line(NamedTuple):
    role: Role
    text: str
    start: int
    end: int
    level: int | None = None

    @property
    def is_prose(self) -> bool:
        return self.role in PROSE and ends_on_stop(self.text) and len(self.text) > 50

    @property
    def is_label(self) -> bool:
        """Whether it might be a line of a title."""
        is_short = len(self.text) < (_LONGEST if self.role in HEADINGS and self.text[-1:] != "." else 120)
        stands_out = self.role in HEADINGS or (self.role == "body" and self.text[-1:] not in ".,;")
        return stands_out and is_short and any(map(str.isalpha, self.text)) and not _ADDRESS.search(self.text)


def title_of(candidates: Candidates) -> Title | None:
    """Return the title that the file was read with or, for plain text, the one that it opens with."""
    document, outline = candidates.document, candidates.outline
    assert outline
    if not (document.title or document.blocks or _opens_with_title(candidates)):
        return None
    if document.blocks:
        lines, title = _lines(document), document.title
    else:
        front = islice(zip(outline.roles, outline.sentences, outline.spans, strict=True), _FRONT)
        lines = [_Line("heading" if role == "title" else role, _clean(text), *span) for role, text, span in front]
        title = document.title or _title(lines, Counter())
    if not title:
        return None
    own = groupby(lines, lambda line: "" != line.text.casefold() in title.casefold())
    runs = [list(run) for is_part, run in own if is_part]
    run = max(runs, key=lambda run: sum(len(line.text) for line in run), default=[])
    run = [line for line in run if line.text == title][:1] or run
    if not run or (3 if " – " in title else 2) * sum(len(line.text) for line in run) < len(title):
        return Title(title, None)
    start, text = run[0].start, document[run[0].start : run[-1].end]
    clean = max((each.strip(_MARKS) for each in _BLANK.split(text)), key=len)
    return Title(title, (start := start + text.index(clean), start + len(clean)))


def guessed_title(document: Document, stored: str) -> str | None:
    """Find the title of a file that doesn't mark one for sure.

    `stored` is the title in its metadata. That is often a template's, so it counts only if the text bears it out.
    """
    lines, counts, stored = _lines(document), Counter(document.levels.values()), _clean(stored)
    stored = re.sub(r"\A\d+(?:\.\d+)+ ", "", stored)
    found, opening = _title(lines, counts), document.text[:5000].casefold()
    # It may be only the first of many like headings, and is if it is as short as "Objective".
    is_doubtful = any(line.text == found and line.level and counts[line.level] > 2 for line in lines)
    if found and is_doubtful and len(found) < _SHORT and not _KIND.search(found) and found.isascii():
        found = None
    words = re.findall(r"\w+", stored.casefold())
    is_label = f"{stored.casefold()}:\n" in opening  # A form's first field.
    if _JUNK.search(stored) or is_label or len(words) < 2 or not all(word in opening for word in words):
        return found
    is_doubtful = is_doubtful and len(found or "") < 2 * len(stored)
    return stored if not found or is_doubtful or found.casefold() in stored.casefold()[:-1] else found


def _opens_with_title(candidates: Candidates) -> bool:
    """Tell whether plain text opens with a heading, or with a short line that is indented as if centred."""
    assert candidates.outline
    roles, spans, text = candidates.outline.roles, candidates.outline.spans, candidates.text
    return len(roles) > 1 and (roles[0] in HEADINGS or text[: spans[0][0]].endswith(" " * 9))


def _lines(document: Document) -> list[_Line]:
    """Return the first blocks, as far as they are on the first page that has any."""
    blocks = document.blocks[:_FRONT]
    pages = [document.place(start, end).page for _, start, end in blocks]
    page = next((page for page, block in zip(pages, blocks, strict=True) if block.role in HEADINGS | PROSE), None)
    return [
        _Line(role, _clean(document[start : min(end, start + 20 * _LONGEST)]), start, end, document.levels.get(start))
        for (role, start, end), own in zip(blocks, pages, strict=True)
        if own == page
    ]


def _clean(text: str) -> str:
    return (
        " ".join((_BLANK.sub("", text) if "___" in text else text).split())
        .lstrip(_MARKS)
        .rstrip(_MARKS.replace(":", ""))
    )


def _title(lines: Sequence[_Line], counts: Counter[int]) -> str | None:
    """Join the main line, those that go on with it, and those that say what the document is and whose."""
    above = list(takewhile(lambda line: not (line.is_prose or _is_section(line)), lines))
    subject = next((line.text[found.end() :] for line in above if (found := _SUBJECT.match(line.text))), "")
    if 0 < len(subject) < _LONGEST:
        return subject
    if (first := _main_line(lines, len(above), counts)) is None:
        return None
    parts, taken = dict[int, str](), set[int]()

    def add(start: int) -> None:
        text, n = lines[start].text, start + 1
        while n < min(len(lines), start + _MOST_LINES) and n not in taken:
            last = lines[n - 1] if start == first else lines[n - 1]._replace(level=None)  # Only its words join it.
            if not (joint := _joint(text, last, lines[n], counts)):
                break
            text, n = text + joint + lines[n].text, n + 1
        parts[start] = text.rstrip(":")
        taken.update(range(start, n))

    add(first)
    byline = next((n for n in range(max(taken) + 1, len(lines)) if _BYLINE.match(lines[n].text)), len(lines))
    near = [n for n in range(max(first - _NEAR, 0), min(max(taken) + 1 + _NEAR, byline)) if lines[n].is_label]
    near.sort(key=lambda n: lines[n].role not in HEADINGS)
    front = [n for n in near if n < len(above) and len(lines[n].text) < 80 and not numbers(lines[n].text)]
    for pattern in (_KIND, COUNCIL, DATE):
        if not pattern.search(so_far := " ".join(parts.values())) and (pattern is _KIND or _MEETING.search(so_far)):
            for n in [n for n in front if n not in taken and pattern.search(lines[n].text)][:1]:
                add(n)
    if len(parts) == 1 and len(parts[first].split()) <= 2 and _KIND.search(parts[first]):  # It doesn't say whose.
        named = [
            n for n in near if n not in taken and lines[n].role in HEADINGS and not re.search(r"\d", lines[n].text)
        ]
        if named:
            add(min(named, key=lambda n: (n not in front, -len(lines[n].text))))
    title = " – ".join(parts[n] for n in sorted(parts))
    return title if _WORD.search(title) else None


def _is_section(line: _Line) -> bool:
    name = without_number(line.text).rstrip(":.")
    is_numbered = any(each.value for each in numbers(line.text) if each.series in "1IA")
    return line.role != "title" and bool(is_numbered or MATTER.fullmatch(name) or _OPENING.fullmatch(name))


def _main_line(lines: Sequence[_Line], above: int, counts: Counter[int]) -> int | None:
    """Choose a line that is marked as a title, or the outermost heading above the prose, or the very first line."""
    labels = [n for n, line in enumerate(lines) if line.is_label or line.role == "title"]
    if titles := [n for n in labels if lines[n].role == "title"]:
        return titles[0]
    headings = [n for n in labels if lines[n].role == "heading"]
    if front := [n for n in headings if n < above]:
        later = counts - Counter(lines[n].level or 0 for n in front)  # A level that comes again is that of sections.
        return min(
            front, key=lambda n: (bool(numbers(lines[n].text)), lines[n].level in later, lines[n].level or _FRONT)
        )
    if labels[:1] == [0] and above == 1 and len(lines) > 1 and not lines[0].text.endswith(":"):
        return 0
    if lines and lines[0].role in ("table", "heading") and lines[0].text.isupper() and len(lines[0].text.split()) > 3:
        return 0
    # A letter's subject stands alone, under the addresses.
    return headings[0] if len(headings) == 1 and counts.total() <= 1 and not _is_section(lines[headings[0]]) else None


def _joint(text: str, last: _Line, line: _Line, counts: Counter[int]) -> str:
    """Return what joins the next line to the title so far, or nothing if it is no part of it."""
    if not line.is_label or _is_section(line) or len(text) + len(line.text) > _LONGEST:
        return ""
    if _BYLINE.match(line.text) or DAY.fullmatch(line.text):
        return ""
    words = text.split()
    if not (words and without_number(text)):
        return ": "
    is_open = text.endswith((":", ",", "&")) or words[-1].lower() in DANGLING
    is_rare = line.role == "title" or text != last.text or counts[line.level or 0] <= _MOST_LINES
    is_alike = line.level and line.level == last.level and is_rare and not numbers(line.text)
    if is_open or (line.role == last.role and (is_alike or line.text.partition(" ")[0] in DANGLING)):
        return " "
    is_name = line.text.istitle() and len(line.text.split()) < 4 and ":" not in line.text
    is_subtitle = (line.role == "title" and not is_name) or (
        len(words) == 1 and sum(map(str.islower, line.text.split())) > 2
    )
    return ": " if is_subtitle and len(words) <= 4 else ""
