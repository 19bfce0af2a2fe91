"""SRT and WebVTT. Cues are joined into turns, so that sentences are whole, and each keeps its time and speaker."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import webvtt

from summkit.documents.formats.building import Builder
from summkit.documents.opening import read_text
from summkit.runtime.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS, Document, Place
from summkit.text.letters import without_wraps, word_ends
from summkit.text.rules.completeness import ends_on_stop

_TIMING = re.compile(r"\s*(?:\d+:)?\d{1,2}:\d{1,2}[.,]\d{1,3}\s*-->\s*(?:\d+:)?\d{1,2}:\d{1,2}[.,]\d{1,3}")
_MEANT_AS_TIMING = re.compile(r"\s*[\d:.,]{5,}\s*-+ ?>|.*-->\s*\d+:\d")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]+)>")
_NAME = re.compile(r"\[?([^\W\d][^:?!\[\]]{0,50}?)\]?:\s+(?=\S)")
_NEW_SPEAKER = re.compile(r"(?:>>+|[-–—](?![-\d]))\s*")
_TAG = re.compile(r"</?(?:[biuc]|font|ruby|rt|lang|v)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_SOUND = re.compile(r"\[[^\[\]]{1,40}\](?!:)|^\([^()]{1,40}\)$|\([A-Z ]{3,40}\)|♪+")
_ELLIPSIS = re.compile(r"(?:\.\.\.|…) (?:\.\.\.|…) ?")
_PAUSE = 2.0
"""In seconds. One this long ends a paragraph, but not a sentence."""
_UNPUNCTUATED_WORDS = 25
_ASIDE_WORDS = 3
_LABELLED_SHARE = 0.7


def read(path: Path, encoding: str) -> Document:
    cues = _cues(read_text(path, encoding, MAX_CHARACTERS), path)
    lines = _uninterrupted(list(_lines(cues)))
    punctuated = sum(bool(re.search("[.!?。।]", text)) for text, _, _ in lines) * 20 >= len(lines)
    builder, turn, words = Builder(path), list[tuple[str, Place]](), 0
    for text, place, new_speaker in lines:
        if turn:
            last, before = turn[-1]
            paused = (place.start_time or 0) - (before.end_time or 0) > _PAUSE
            # Speech recognizers write no stops, so cues are all there is to cut at.
            ended = ends_on_stop(last) and paused if punctuated else paused or words >= _UNPUNCTUATED_WORDS
            if last.endswith((" -", " –")) and new_speaker:  # Some countries' mark for a sentence that goes on.
                turn[-1] = (last[:-1], before)
            elif new_speaker or place.speaker != before.speaker or ended:
                builder.add_pieces("turn", turn)
                turn, words = [], 0
            elif _ELLIPSIS.search(f"{last[-3:]} {text[:3]}"):
                if not (text := text.lstrip(".… ")):
                    continue
                turn[-1] = (last.rstrip(".…") + " ", before)
            elif not punctuated or "\n" in without_wraps(f"{last[-1:]}\n{text[:1]}"):
                turn[-1] = (last + " ", before)
        turn.append((text, place))
        words += sum(1 for _ in word_ends(text))
    builder.add_pieces("turn", turn)
    return builder.finish()


def _cues(source: str, path: Path) -> list[Any]:
    """An SRT file is nearly a WebVTT one. The library passes over what it can't parse, so it gets only tidy cues."""
    lines = [line.strip() for line in source.splitlines()]
    is_vtt = source.lstrip().upper().startswith("WEBVTT")
    tidy, inside = ["WEBVTT"], False
    for number, (line, following) in enumerate(pairwise([*lines, ""]), start=1):
        opens = number == 1 or not lines[number - 2]
        if timing := _TIMING.match(line):
            inside = True
            tidy += ["", timing[0].replace(",", ".")]
        elif _MEANT_AS_TIMING.match(line):
            raise SummkitError(f"{path}, line {number}: a cue's times must look like 00:01:02,500 --> 00:01:04,000.")
        elif is_vtt and opens and line.startswith(("NOTE", "STYLE", "REGION")):
            inside = False
        elif line and inside and not (_TIMING.match(following) and (line.isdecimal() or (opens and is_vtt))):
            tidy.append(line.replace("-->", "→"))
    if len(tidy) == 1:
        raise SummkitError(f"{path} has no subtitles: no line has times such as 00:01:02,500 --> 00:01:04,000.")
    return webvtt.from_string("\n".join(tidy)).captions


def _lines(cues: list[Any]) -> Iterator[tuple[str, Place, bool]]:
    """Each line's words and place, and whether it is marked as someone else's."""
    texts = [[html.unescape(_TAG.sub("", line)).strip() for line in cue.lines] for cue in cues]
    named = (_NAME.match(_NEW_SPEAKER.sub("", line, count=1)) for lines in texts for line in lines)
    names = Counter(found[1] for found in named if found)
    speaker, shown, ended = None, list[str](), 0.0
    for cue, lines in zip(cues, texts, strict=True):
        start, end = _seconds(cue.start_time), _seconds(cue.end_time)
        # Rolling captions show each line again while the next is spoken.
        again = next((n for n in range(len(lines), 0, -1) if start <= ended + 0.1 and lines[:n] == shown[-n:]), 0)
        shown, ended = [each for each, _ in groupby(filter(None, lines))], end
        for raw, line in list(zip(cue.lines, lines, strict=True))[again:]:
            dash = _NEW_SPEAKER.match(line)
            line, speaker = (line[dash.end() :], None) if dash else (line, speaker)
            if voice := _VOICE.search(raw):
                speaker = html.unescape(voice[1]).strip()
            elif (found := _NAME.match(line)) and _is_name(found[1], names, len(cues)):
                line, speaker = line[found.end() :], found[1]
            if line := " ".join(_SOUND.sub("", line).split()):
                yield line, Place(None, start, end, speaker), bool(dash)


def _is_name(label: str, labels: Counter[str], cues: int) -> bool:
    """Meeting programs label every cue. Elsewhere, a lone "Remember:" is a name only in capitals or among others."""
    if labels.total() > max(_LABELLED_SHARE * cues, 1):
        return True
    words = label.split()
    return len(words) < 5 and not any(word[0].islower() for word in words) and (label.isupper() or labels.total() > 1)


def _uninterrupted(lines: list[tuple[str, Place, bool]]) -> list[tuple[str, Place, bool]]:
    """Somebody's "Mhm." in the middle of a sentence moves on to its end."""
    for index in range(1, len(lines) - 1):
        before, (text, place, _), after = lines[index - 1 : index + 2]
        resumes = before[1].speaker == after[1].speaker != place.speaker and not ends_on_stop(before[0])
        if resumes and len(text.split()) <= _ASIDE_WORDS:
            lines[index], lines[index + 1] = after, lines[index]
    return lines


def _seconds(time: Any) -> float:
    return round(time.hours * 3600 + time.minutes * 60 + time.seconds + time.milliseconds / 1000, 3)
