"""The roles that plain text shows by the look of its lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from summkit.text.document import HEADINGS, Role
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.splitting.line_breaks import DANGLING

if TYPE_CHECKING:  # The process that reads PDFs imports this module, and needs no NumPy.
    from summkit.text.candidates import Candidates

CAPTION = re.compile(
    r"""[*_]*(?:(?i:supplementary|extended\ data)\ )?
    (?:(?i:figure|fig|table|tab|tableau|tabelle|tabla|figura|abbildung|abb|chart|exhibit|listing|algorithm|plate|scheme
        |photo|image|map|graph|box)\.?\ ?(?:[A-Z]?\d+(?:[.-]\d+)*[a-z]?|[IVX]+)[*_]*(?:\ ?[:|–—]|\.(?!\d)|\ -\ |\s*\Z)
      | (?:Figure|Table|Fig\.)\ \d+(?:[.-]\d+)*\s+[A-Z][a-z]*\s
      | [图圖]注?\ ?\d*[:：]
      | (?:Photo|Image|Picture|Source|Credit|Caption|Photograph)s?:)""",
    re.VERBOSE,
)
_CONTENTS = re.compile(r"(?:[.·…_] ?){4}\s*(?:\d{1,4}(?:-\d{1,3})?|[ivxlc]{1,6}|(?:\. ?){4})\s*\Z")
BULLET = re.compile(r"[•‣◦▪●·■□➢►✓]|(?:[-*+–—]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)])\s")
_NUMBERED_HEADING = re.compile(r"\d{1,2}\.\s")
_MARKED_HEADING = re.compile(r"#{1,6}\s|\*\*[^*]+\*\*[.:]?\Z|={2,}.*={2,}\Z|.*\n\s*[=~-]{3,}\Z")
_TURN = re.compile(r"(?:\[?[\d:]{4,8}\]? )?[^\W\d][\w.'’-]*(?: [\w.'’()-]+){0,3} ?: \S")
KEYWORDS = re.compile(r"(?i:key ?words|index terms)(?:\W{0,3}[:—–-]|(?<=Keywords) [A-Z][\w -]+,)")
_NOTE = re.compile(KEYWORDS.pattern + r"|\[\^?\w{1,3}\]:? |[¹²³⁴-⁹†‡]")
_TABLE = re.compile(r"\||[^\n]*(?:\S\t+\S[^\n]*\t|\s\|\s[^\n]*\s\|\s|\w {3,}\S[^\n]*\w {3,}\S)")
_AUTHORS = (
    r"[A-Z][\w'’-]+,? (?:[A-Z]\.? ?-?){1,3}(?:[,;&(]|and |et al|\d)|(?:[A-Z]\. ?){1,3}[A-Z][\w'’-]+(?:,| and| et al)"
)
_NUMBERED_ENTRY = re.compile(rf"(?:[-*] )?(?:\[\d{{1,3}}\] [A-Z]|\(?\d+[.)]?\s*(?:{_AUTHORS}))")
_ENTRY = re.compile(rf"(?:[-*] )?(?:{_AUTHORS})")
_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?[.;)]")
_SOURCE = re.compile(r"\. \((?:19|20)\d\d[a-z]?\)[.:,]|\b(?:19|20)\d\d; ?\d|\d ?: ?\d+[-–]\d+\.?\Z|\bdoi\b")
_CODE = re.compile(r"(?:\$|>>>) \S|(?!.* the ).{0,100}(?:(?<!\S)[{}]|\);)\Z")
# Most lines end on a stop and start with two plain words, and need no other test.
_MAY_BE_SPECIAL = re.compile(r"(?![A-Za-z][a-z]* (?:[a-z]{2}|a ))|(?i:fig|tab|key|index|supp|exte)")
_FENCES = ("```", "~~~")
_PARAGRAPH_END = re.compile(r"\n\s*\n")
_HEADING_WORDS = 16
_TITLE_WORDS = 30
_CAPTION_CHARACTERS = 600
_REFERENCE_CHARACTERS = 700


def line_starts(candidates: Candidates) -> list[int]:
    """Return the sentences that start a line."""
    text, spans = candidates.text, candidates.spans
    if "\n" not in text and "\r" not in text:
        return [0]
    gaps = (text[before[1] : span[0]] for before, span in pairwise(spans))
    return [0, *(index for index, gap in enumerate(gaps, start=1) if "\n" in gap or "\r" in gap)]


def line_roles(candidates: Candidates, starts: Sequence[int], cased: bool) -> list[Role]:
    """Return a role for each sentence. The sentences of one line share theirs."""
    text, spans = candidates.text, candidates.spans
    roles: list[Role] = []
    held: Role = "body"
    held_until, turns = 0, {turn.start for turn in candidates.turns}
    for first, after in pairwise([*starts, len(spans)]):
        start, end = spans[first][0], spans[after - 1][1]
        if start < held_until:
            role = held
        elif start in turns:
            role = "body" if ends_on_stop(candidates.sentences[after - 1]) else "turn"
        elif text[end - 1] == "." and not _MAY_BE_SPECIAL.match(text, start):
            role = "body"
        elif (role := _role(candidates, first, after, cased)) in ("caption", "code"):
            held, held_until = role, _end_of(text, start, end, role)
        roles += [role] * (after - first)
    return roles if HEADINGS.isdisjoint(roles) else _without_false_headings(candidates, roles)


def _without_false_headings(candidates: Candidates, roles: list[Role]) -> list[Role]:
    """Turn headings into items where next to no sentences stand under them, as in a list or a poem."""
    sentences, language = candidates.sentences, candidates.language
    guessed = [n for n, role in enumerate(roles) if role in HEADINGS and not _MARKED_HEADING.match(sentences[n])]
    below = (each for each, role in zip(sentences, roles, strict=True) if role not in HEADINGS)
    if 2 * sum(map(language.ends_sentence, sentences if language.counts_closed_headings else below)) < len(guessed):
        for index in guessed:
            roles[index] = "item"
    return roles


def _role(candidates: Candidates, first: int, after: int, cased: bool) -> Role:
    start, end = candidates.spans[first][0], candidates.spans[after - 1][1]
    line = candidates.text[start:end]
    closed = ends_on_stop(line)
    if len(candidates.spans) > after - first and CAPTION.match(line):
        return "caption"
    if line.startswith(_FENCES) or (not closed and _CODE.match(line)):
        return "code"
    if is_contents_entry(line):
        return "contents"
    if not closed and _TABLE.match(line, 0, 300):
        return "table"
    if is_reference(line):
        return "reference"
    if first and _NOTE.match(line):
        return "note"
    if line[0] == ">" and not line[1:].lstrip()[:1].isdigit():
        return "quoted"
    if len(line) < _CAPTION_CHARACTERS / 2 and _is_heading(candidates, line, first, after, cased):
        return "heading" if first else "title"
    return "item" if BULLET.match(line) else "turn" if not closed and _TURN.match(line) else "body"


def is_reference(line: str) -> bool:
    """Tell whether it is an entry of a bibliography, which need have no heading."""
    if len(line) > _REFERENCE_CHARACTERS:
        return False
    numbered = _NUMBERED_ENTRY.match(line)
    return bool((numbered or _ENTRY.match(line)) and (_SOURCE.search(line) or (numbered and _YEAR.search(line))))


def _is_heading(candidates: Candidates, line: str, first: int, after: int, cased: bool) -> bool:
    if _MARKED_HEADING.match(line):
        return True
    if after == len(candidates.spans) or after - first > 1:
        return False
    following = candidates.sentences[after]
    apart = candidates.text.count("\n", candidates.spans[first][1], candidates.spans[after][0]) > 1
    if ends_on_stop(line) and not (line[-1] == "?" and apart and (not first or line.istitle())):
        return False
    words = candidates.language.count_words(line)
    if words > (_HEADING_WORDS if first else _TITLE_WORDS) or line[-1] in ",;，；" or line.split()[-1] in DANGLING:
        return False
    if line[-1] in ":：":
        return words <= 2
    if BULLET.match(line):  # "2. Methods" is no item, for prose follows it.
        return bool(_NUMBERED_HEADING.match(line)) and not BULLET.match(following) and ends_on_stop(following)
    if _TURN.match(line) and (first or _TURN.match(following)):
        return False
    return not (cased and line[0].islower())


def _end_of(text: str, start: int, end: int, role: Role) -> int:
    """Return the end of fenced code, or of a caption, which goes on to the end of its paragraph."""
    if role == "code":
        closing = text.find(text[start : start + 3], start + 3) if text.startswith(_FENCES, start) else -1
        return closing + 3 if closing > 0 else end
    found = _PARAGRAPH_END.search(text, start, start + _CAPTION_CHARACTERS)
    return found.start() if found and "\n" in text[start:end] else end


def is_contents_entry(line: str) -> bool:
    """Tell whether it ends on dots and a page number."""
    return _CONTENTS.search(line, max(len(line) - 30, 0)) is not None
