"""Finding the timed pieces of subtitles, of a speech recognizer's output, and of a meeting program's transcript."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from summkit.runtime.errors import SummkitError
from summkit.text.rules.completeness import ends_on_stop

_TIME = r"((?:\d+:){0,2}\d+[.,]\d{1,7})s?"
# Whisper puts the range in brackets, and the words after it. In subtitles, only a cue's settings follow.
_RANGE = re.compile(rf"\[{_TIME} *--?> *{_TIME}\](.*)|(?=\d+:){_TIME}\s*-->\s*{_TIME}")
_MEANT_AS_RANGE = re.compile(r"\s*[\d:.,]{5,}\s*-+ ?>|.*-->\s*\d+:\d")
_MINUTES = re.compile(r":\d\d")
_CLOCK = r"\d{1,3}(?::\d\d){1,2}"
_NAME = r"[^\W\d][^\n:?!\[\]]{0,70}?"
_HEADS = [
    re.compile(rf"^{pattern}", re.MULTILINE)
    for pattern in (
        rf"(?P<name>{_NAME}) {{3}}(?P<time>{_CLOCK})(?! ?[AaPp][Mm]\b)(?=[ \n]|[^\W\d])",  # Teams.
        rf"\[?(?P<name>{_NAME})\]?(?:[ \t]+|\n+(?:\d+ [^\W\d]+ ?){{0,3}})(?P<time>{_CLOCK})$",
        rf"\[?(?P<time>{_CLOCK})\]?[ \t]+(?P<name>{_NAME})$",
    )
]
_EVENT = re.compile(
    r".{1,70} (?:(?:started|stopped) transcription|(?:joined|left) the meeting|\d+ (?:minute|second)s?)"
)
_UNTIMED = re.compile(r"\s*\[SPEAKER_\d+\]: ")  # WhisperX's text has a line for each cue, and no times.
_PREAMBLE, _LONGEST_MEAN_CUE = 1000, 3000  # In characters.


class Cue(NamedTuple):
    start: float | None
    end: float | None
    lines: list[str]
    speaker: str | None = None


def is_transcript(text: str) -> bool:
    """Tell whether a text is divided by times from near its start, as a recording's transcript is."""
    if _UNTIMED.match(text):
        return True
    if not ("->" in (opening := text[: _PREAMBLE + 100]) or _MINUTES.search(opening)):
        return False
    if any(map(_RANGE.match, (opening := _tidy(opening)).split("\n"))):
        return sum(1 for _ in _RANGE.finditer(text)) * _LONGEST_MEAN_CUE > len(text)
    return any(pattern.search(opening) for pattern in _HEADS) and bool(_heads(_tidy(text)))


def cues_of(text: str, path: Path) -> tuple[list[str], list[Cue]]:
    """Return the lines before the first cue, and the cues."""
    text = _tidy(text)
    if _UNTIMED.match(text):
        return [], [Cue(None, None, [line]) for line in text.split("\n") if line]
    if not _RANGE.search(text) and (heads := _heads(text)):
        return text[: heads[0].start()].split("\n"), _under_heads(text, heads)
    preamble, cues = _under_ranges(text.split("\n"), path)
    if not cues and text.upper().split() not in ([], ["WEBVTT"]):
        raise SummkitError(f"{path} has no subtitles: no line has times such as 00:01:02,500 --> 00:01:04,000.")
    return preamble, _with_name_lines(cues)


def _tidy(text: str) -> str:
    return "\n".join(line.strip() for line in text.replace("\xa0", " ").splitlines())


def _under_ranges(lines: list[str], path: Path) -> tuple[list[str], list[Cue]]:
    """Read cues that open with a range of times. SRT is nearly WebVTT, and its blank lines are often amiss."""
    is_vtt = next(filter(None, lines), "").upper().startswith("WEBVTT")
    preamble, cues, inside = list[str](), list[Cue](), not is_vtt
    for number, (line, following) in enumerate(pairwise([*lines, ""]), start=1):
        opens = is_vtt and (number == 1 or not lines[number - 2])
        if ">" in line and (timing := _RANGE.match(line)):
            inside, words = True, [timing[3]] if timing[3] else []
            cues.append(Cue(_seconds(timing[1] or timing[4]), _seconds(timing[2] or timing[5]), words))
        elif ">" in line and _MEANT_AS_RANGE.match(line):
            raise SummkitError(f"{path}, line {number}: a cue's times must look like 00:01:02,500 --> 00:01:04,000.")
        elif opens and line.startswith(("NOTE", "STYLE", "REGION")):
            inside = False
        elif line and inside and not ((opens or line.isdecimal()) and _RANGE.match(following)):
            (cues[-1].lines if cues else preamble).append(line.replace("-->", "→"))
    return preamble, cues


def _with_name_lines(cues: list[Cue]) -> list[Cue]:
    """Take each cue's first line for its speaker, where nearly all of them are names, as in Teams' older files."""
    names = [cue.lines[0] for cue in cues if len(cue.lines) > 1 and _is_name(cue.lines[0])]
    in_capitals = any(map(str.isupper, names)) and not _recur(names)  # So are the words of some captions.
    if len(names) < 0.7 * len(cues) or in_capitals or not (len(names) == len(cues) or _recur(names)):
        return cues
    known = set(names)
    return [Cue(*cue[:2], cue.lines[1:], cue.lines[0]) if known.intersection(cue.lines[:1]) else cue for cue in cues]


def _heads(text: str) -> list[re.Match[str]]:
    """Find the lines with a speaker and a time, unless they are rather an agenda's, a timetable's or a chat's."""
    for pattern in _HEADS:
        heads = [each for each in pattern.finditer(text) if not ends_on_stop(each["name"]) or _is_name(each["name"])]
        if len(heads) < 2 or heads[0].start() > _PREAMBLE or len(heads) * _LONGEST_MEAN_CUE < len(text):
            continue
        names, first, is_teams = [each["name"] for each in heads], heads[0]["time"], pattern is _HEADS[0]
        from_start, spoken = _seconds(first) < 60, sum(bool(cue.lines) for cue in _under_heads(text, heads))
        if 2 * sum(map(_is_name, names)) <= len(heads) or spoken < 0.8 * len(heads):
            continue
        has_seconds = (
            from_start or first.count(":") > 1 or (is_teams and any(each["time"][-1] not in "05" for each in heads))
        )
        if has_seconds if _recur(names) else is_teams and from_start:
            return heads
    return []


def _under_heads(text: str, heads: list[re.Match[str]]) -> list[Cue]:
    """Read the words under each head, without the program's remarks. Such a file doesn't say when they end."""
    cues, names = [], tuple({each["name"] for each in heads})
    for head, end in zip(heads, [*(each.start() for each in heads[1:]), len(text)], strict=True):
        lines = [line for line in map(str.strip, text[head.end() : end].split("\n")) if line]
        lines = [line for line in lines if not (_EVENT.fullmatch(line) and line.startswith(names))]
        cues.append(Cue(_seconds(head["time"]), None, lines, head["name"].strip()))
    last = cues[-1].lines
    if len(last) > 1 and last[-1].startswith(names) and not ends_on_stop(last[-1]):
        last.pop()  # "Stopped transcription", in another language.
    return cues


def _is_name(line: str) -> bool:
    words = re.split(r" [(|\[–-]", line)[0].split()
    if not 0 < len(words) < 7 or re.search(r"[:?!<。，,]$|[:<]|\w{3}\.$", " ".join(words)):
        return False
    return words[0][0].isalpha() and not (words[0].islower() or words[-1].islower())


def _recur(names: list[str]) -> bool:
    return 2 * sum(count for count in Counter(names).values() if count > 1) >= len(names)


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(part) * 60**power for power, part in enumerate(parts)), 3)
