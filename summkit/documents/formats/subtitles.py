"""Reading subtitles and other transcripts with times, as whole sentences with their speakers."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.cues import Cue, cues_of
from summkit.text.document import Place
from summkit.text.letters import without_wraps, word_ends
from summkit.text.rules.completeness import ends_on_stop

_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]+)>")
_NAME = re.compile(r"\[?([^\W\d][^:?!\[\]]{0,50}?)\]?:\s+(?=\S)")
_NEW_SPEAKER = re.compile(r"(?:>>+|[-–—](?![-\d]))\s*")
_TAG = re.compile(r"</?(?:[biuc]|font|ruby|rt|lang|v)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_SOUND = re.compile(r"\[[^\[\]]{1,40}\](?!:)|^\([^()]{1,40}\)$|\([A-Z ]{3,40}\)|♪+")
_ELLIPSIS = re.compile(r"(?:\.\.\.|…) (?:\.\.\.|…) ?")


@FileFormat.register("subtitles")
class Subtitles(FileFormat):
    """Reads SRT and WebVTT. Cues are joined into turns, so that sentences are whole, and keep times and speakers."""

    suffixes = (".srt", ".vtt")

    def read(self, file: InputFile) -> Blocks:
        preamble, cues = cues_of(file.read_text(), file.path)
        yield from (("body" if ends_on_stop(line) else "boilerplate", line) for line in preamble if line)
        lines = _uninterrupted(list(_lines(cues)))
        punctuated = sum(bool(re.search("[.!?。।]", text)) for text, _, _ in lines) * 20 >= len(lines)
        turn, words = list[Any](), 0
        for text, place, new_speaker in lines:
            if turn:
                last, before = turn[-1]
                # A pause ends a paragraph, but not a sentence.
                paused = before.end_time is not None and place.start_time - before.end_time > 2
                # Speech recognizers write no stops, so cues are all there is to cut at.
                ended = ends_on_stop(last) and paused if punctuated else paused or words >= 25
                if last.endswith((" -", " –")) and new_speaker:  # Some countries' mark for a sentence that goes on.
                    turn[-1] = (last[:-1], before)
                elif new_speaker or place.speaker != before.speaker or ended:
                    yield "turn", turn
                    turn, words = [], 0
                elif _ELLIPSIS.search(f"{last[-3:]} {text[:3]}"):
                    if not (text := text.lstrip(".… ")):
                        continue
                    turn[-1] = (last.rstrip(".…") + " ", before)
                elif not punctuated or "\n" in without_wraps(f"{last[-1:]}\n{text[:1]}"):
                    turn[-1] = (last + " ", before)
            turn.append((text, place))
            words += sum(1 for _ in word_ends(text))
        yield "turn", turn


def _lines(cues: list[Cue]) -> Iterator[tuple[str, Place, bool]]:
    """Yield each line's words and place, and whether it is marked as someone else's."""
    texts = [[html.unescape(_TAG.sub("", line)).strip() for line in cue.lines] for cue in cues]
    named = (_NAME.match(_NEW_SPEAKER.sub("", line, count=1)) for lines in texts for line in lines)
    names = Counter(found[1] for found in named if found)
    speaker, shown, ended = None, list[str](), 0.0
    for (start, end, raw_lines, named_speaker), lines in zip(cues, texts, strict=True):
        # Rolling captions show each line again while the next is spoken.
        follows = start is not None and start <= ended + 0.1
        again = next((n for n in range(len(lines), 0, -1) if follows and lines[:n] == shown[-n:]), 0)
        shown, ended = [each for each, _ in groupby(filter(None, lines))], end or -1
        for raw, line in list(zip(raw_lines, lines, strict=True))[again:]:
            dash = _NEW_SPEAKER.match(line)
            line, speaker = (line[dash.end() :], None) if dash else (line, speaker)
            if named_speaker:
                speaker = named_speaker
            elif voice := _VOICE.search(raw):
                speaker = html.unescape(voice[1]).strip()
            elif (found := _NAME.match(line)) and _is_name(found[1], names, len(cues)):
                line, speaker = line[found.end() :], found[1]
            if line := " ".join(_SOUND.sub("", line).split()):
                yield line, Place(None, start, end, speaker), bool(dash)


def _is_name(label: str, labels: Counter[str], cues: int) -> bool:
    """Tell a speaker from a word such as "Remember:", which is a name only in capitals or among other labels."""
    if labels.total() > max(0.7 * cues, 1):  # Meeting programs label every cue.
        return True
    words = label.split()
    return len(words) < 5 and not any(word[0].islower() for word in words) and (label.isupper() or labels.total() > 1)


def _uninterrupted(lines: list[tuple[str, Place, bool]]) -> list[tuple[str, Place, bool]]:
    """Move somebody's "Mhm." from the middle of a sentence to its end."""
    for index in range(1, len(lines) - 1):
        before, (text, place, _), after = lines[index - 1 : index + 2]
        resumes = before[1].speaker == after[1].speaker != place.speaker and not ends_on_stop(before[0])
        if resumes and len(text.split()) <= 3:
            lines[index], lines[index + 1] = after, lines[index]
    return lines
