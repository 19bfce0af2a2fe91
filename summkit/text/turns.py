"""The turns of a chat or a transcript: who speaks, and from where to where."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from operator import itemgetter
from typing import NamedTuple

from summkit.text.document import HEADINGS, Document
from summkit.text.splitting.base import Span, trimmed

_TIME = r"\d[\d:./-]{2,9}(?:(?:,?\ |T)\d[\d:.]{2,11}(?:Z|[+-]\d\d:\d\d)?)?(?:\ ?\u202f?[AaPp]\.?[Mm]\.?)?"
_CLOCK = r"(?:(?:Today|Yesterday)\ at\ |[\d./-]{6,10},?\ )?\d{1,2}(?::\d\d){1,2}(?:\ ?\u202f?[AaPp][Mm])?"
_WORD = r"[\w.'’&\u2600-\u27bf\ufe0f\U0001f300-\U0001faff-]"
_NAME = rf"[^\W\d]{_WORD}*(?:,(?=\ [A-Z]\w+(?:\ ?[:(]|\ {{2,3}}\d)))?(?:\ {_WORD}+){{0,5}}?|\+\d[\d\ ()-]{{6,20}}\d"
_LABEL = rf"""[\ \t\ufeff\u200e]*
    (?:[\[(]{_TIME}[\])]\ ?|(?P<bullet>(?:[-*•]|\d{{1,3}}\.)\ )|{_TIME}[\ \t]+(?:-\ |(?P<zoom>From\ ))?)?
    (?:[*#@\[]{{0,2}}(?P<name>{_NAME})[*#\]]{{0,2}}(?(zoom)(?:\ \([^()\n]{{1,30}}\))?\ [Tt]o\ [^:\n]{{1,60}})
       (?:(?:\ ?[\[(][^()\[\]\n]{{1,120}}(?:\([^()\n]*\))?[^()\[\]\n]{{0,40}}[\])])*
          \ ?(?::(?!//|(?<=\d:)\d|-?[()DP](?!\w))|：)\*{{0,2}}
        | (?<![a-z]\ at)(?:\ [—–-]|\ \([^()\n]{{1,30}}\))?[\ \t]+\[?{_CLOCK}\]?(?=[\ \r]*\n))
     | <(?P<nick>[\w.-]{{1,30}})>(?=\ \S))"""
_FIRST_LABEL = re.compile(_LABEL, re.VERBOSE)
_LATER_LABEL = re.compile(rf"\n(?=[^\n:：>]{{0,400}}+[:：>]){_LABEL}", re.VERBOSE)  # Most lines fail at once.
_PARAGRAPH_END = re.compile(r"\n\s*\n")
_LINE_END = re.compile(r"[ \t\r]*(?:\n|\Z)")
_OPENS_LIST = re.compile(r"[ \t\r]*\n\s*[•*] ")
# A table's cell often has a whole chat on one line.
_LABEL_IN_LINE = re.compile(r"(?:(?:^|(?<=[.!?] ))[A-Z]\w+ (?=[A-Z\d])|(?<!\S)(?=[A-Z]))\w+(?=: )")
# These label the parts of a form, a mail or an abstract.
_NO_SPEAKERS = frozenset(
    """abstract action address aim aims appendix article background caption category cc chapter conclusion conclusions
    credit date decision description design discussion doi edit example fig figure findings from image introduction
    item keywords location method methods nb note notes objective objectives owner part photo plan ps purpose re read
    related result results section sent setting source status step subject summary table tags time tip title to update
    warning watch""".split()
)
_MOST_LINES = 0.75
_FEW_LABELS = 6
_SMALL_WORDS = 3  # A name may have some, as "Maria de la Cruz" has.
_PREAMBLE = 400
"""In characters. A transcript may have this much before its first turn."""
_LONGEST_MEAN_TURN = 1500
"""In characters. With longer stretches between its labels, a text only quotes a conversation."""


class Turn(NamedTuple):
    """`text[start:end]` is the turn, and `text[start:opening]` the label that names its speaker, if it has one."""

    start: int
    opening: int
    end: int
    speaker: str

    def moved(self, offset: int) -> "Turn":
        return Turn(self.start + offset, self.opening + offset, self.end + offset, self.speaker)


def find_turns(document: Document) -> list[Turn]:
    """Return the turns in order: those that a file's reader marked, or lines such as "Annie: Hello."."""
    if any(mark.place.speaker for mark in document.marks):
        return list(_marked_turns(document))
    if document.is_slides or len(labels := _labels(text := document.text)) < 2:
        return []
    if 2 * sum(block.role in HEADINGS for block in document.blocks) > len(labels) > _FEW_LABELS:
        return []  # The labels are those of a form that is repeated under each heading.
    counts = Counter(name for _, _, name in labels)
    named = [each for each in labels if _is_name(each[2], counts[each[2]] > 1)]
    speakers = Counter(name for _, _, name in named)
    recurring = sum(count > 1 for count in speakers.values())
    # A name may have a line of its own, but so has a heading.
    bare = sum(_LINE_END.match(text, end) is not None for _, end, _ in named)
    if len(named) < 2 or (bare == len(named) and not (recurring and len(speakers) > 1)):
        return []
    lines = sum(1 for line in text.split("\n") if line and not line.isspace())
    share = len(labels) / max(lines - bare, 1)
    is_chat = share > (0.5 if recurring else _MOST_LINES) if lines > 1 else recurring and len(speakers) > 1
    if not (is_chat or (recurring > 1 and len(named) * _LONGEST_MEAN_TURN >= len(text))):
        return []
    if share > _MOST_LINES:  # Where nearly every line has a label, "Guest 2:" and "mum mobile:" are speakers too.
        named = [each for each in labels if _is_name(each[2], True)]
    # Any other label still ends a turn, unless it looks like the start of a wrapped line.
    stops = [start for start, _, name in labels if not name[0].islower()] + [start for start, _, _ in named]
    stops += [each.start for each in document.blocks if each.role in HEADINGS]
    sizes = [after - start for start, after in pairwise([*(each[0] for each in named), len(text)])]
    goes_on = not recurring or (not is_chat and sizes[-1] > max(_PREAMBLE, 2 * max(sizes[:-1])))
    if goes_on or named[0][0] > max(_PREAMBLE, len(text) / 20):
        # A story that quotes a conversation goes on in its own voice after each paragraph.
        stops += map(re.Match.start, list(_PARAGRAPH_END.finditer(text)) or re.finditer("\n", text))
    ends = sorted({*stops, len(text)})
    return [Turn(start, end, ends[min(bisect_right(ends, end), len(ends) - 1)], name) for start, end, name in named]


def within_turns(text: str, spans: Sequence[Span], turns: Sequence[Turn]) -> Sequence[Span]:
    """Cut the sentences where a turn starts, and join a speaker's label to the words after it."""
    if not any(turn.opening > turn.start for turn in turns):
        return spans
    cuts = {edge for turn in turns for edge in (turn.start, turn.end)}
    cuts.update(end for _, end in spans if not ((turn := turn_at(turns, end - 1)) and end <= turn.opening))
    ends = sorted({*cuts, len(text)})
    return trimmed(text, zip([0, *ends], ends, strict=False))


def turn_at(turns: Sequence[Turn], offset: int) -> Turn | None:
    place = bisect_right(turns, offset, key=itemgetter(0)) - 1
    return turns[place] if place >= 0 and offset < turns[place].end else None


def speaker_at(turns: Sequence[Turn], offset: int) -> str | None:
    return turn.speaker if (turn := turn_at(turns, offset)) else None


def with_speaker(sentence: str, speaker: str | None) -> str:
    """Put the speaker's name before a sentence, unless it opens with that label already."""
    if not speaker or sentence.startswith(f"{speaker}:"):
        return sentence
    label = _FIRST_LABEL.match(sentence)
    return sentence if label and speaker in label.group("name", "nick") else f"{speaker}: {sentence}"


def _marked_turns(document: Document) -> Iterator[Turn]:
    ends = [*(mark.offset for mark in document.marks[1:]), len(document)]
    for (start, place), end in zip(document.marks, ends, strict=True):
        if place.speaker:
            yield Turn(start, start, end, place.speaker)


def _labels(text: str) -> list[tuple[int, int, str]]:
    """Return the start, the end and the name of everything that looks like a speaker's label."""
    if text.count(":") + text.count("：") < 2 and "> " not in text:
        return []
    first = _FIRST_LABEL.match(text)
    if first and "\n" not in text.strip():
        return [(each.start(), each.end() + 1, each[0]) for each in _LABEL_IN_LINE.finditer(text)]
    found = list(chain(filter(None, [first]), _LATER_LABEL.finditer(text)))
    found = [each for each in found if not _OPENS_LIST.match(text, each.end())]
    if not first:  # Corpora mark citations and numbers so too, as in "<cit>".
        found = [each for each in found if not each["nick"]]
    # A list defines each of its terms once.
    if len({each["name"] for each in found}) == len(found):
        found = [each for each in found if not each["bullet"]]
    return [
        (each.start() + (each is not first), each.end(), each["name"] or each["nick"])
        for each in found
        if not _is_tokenized(each[0])
    ]


def _is_tokenized(label: str) -> bool:
    """Recognize lower-cased and tokenized text, in which any word can stand before a colon."""
    return label.endswith(" :") and label.islower()


def _is_name(label: str, recurs: bool) -> bool:
    """Tell a speaker's name from "two things:" on a wrapped line, or from a report's "Entry 3:"."""
    words = label.split()
    if words[0].rstrip(".").casefold() in _NO_SPEAKERS and not (len(words) == 2 and words[1].istitle()):
        return False
    if sum(word.islower() for word in words) > _SMALL_WORDS:
        return False
    if recurs or words[0].casefold() == "speaker" or label[0] == "+":
        return True
    return not words[-1].isdigit() and (len(words) == 1 or not (words[0].islower() or words[-1].islower()))
