"""Telling whether a line of Korean ends between two words. It may end after any syllable, and has no hyphen."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from summkit.documents.formats.pdf.drawing import TEXT, drawn_on
from summkit.documents.formats.pdf.lines import Line
from summkit.documents.formats.pdf.words import TextLayer, Word

_HANGUL = re.compile("[가-힣]")
_PAIR = re.compile(r"(\w)(?=( ?)([가-힣]))")
_BREAK = re.compile(r"[\w)%’”]\n[가-힣]")
_USUAL, _AT_ENDS = 0.3, 0.45  # How often a space is between two syllables of a line, and where a line may end.
_ROOM = 2.5  # In ems. A line that leaves more would have taken another syllable, if its program divided words.
# The odds of a space are multiplied by these, after a syllable and before one. Particles and endings close a word.
_AFTER = dict.fromkeys("을를는은며른된될할떤및", 40.0) | dict.fromkeys(
    "의에서고면게한와과로가이도만던져해터든후때운인", 3.0
)
_BEFORE = dict.fromkeys("을를는은며께니었았였습됩므으겠려록터린른런렇럽러래력률료류른램롭져졌켜쳤됐", 0.02)
_BEFORE |= dict.fromkeys("다의에서고면게로와과가도들된되될돼했하해한할합히어야요라리께까던데적", 0.2)
_BEFORE |= dict.fromkeys("있없않것및등위때못많같또그더모수", 12.0)


def with_spaces(words: list[Word], page: Any, layer: TextLayer) -> list[Word]:
    """On a page with Korean, note for each word whether the file has a space before it and after it."""
    if not _HANGUL.search(layer.text):
        return words
    blanks = defaultdict[int, list[float]](list)  # PDFium's text lacks a space that is drawn on its own.
    for each in drawn_on(page, TEXT):
        left, _, right, y = layer.box_of(*each.box)
        if right - left < 0.01:
            blanks[round(y)].append(left)

    def spaces(word: Word) -> tuple[bool, bool]:
        level = [x for step in (-1, 0, 1) for x in blanks[round(word.y) + step][-200:]]
        before = layer.has_space(word.source.start - 1) or any(0 < word.left - x < word.size for x in level)
        return before, layer.has_space(word.source.stop) or any(abs(x - word.right) < word.size / 2 for x in level)

    marked = [word._replace(spaces=spaces(word)) for word in words]
    return list(_closed_up(marked)) if 2 * sum(word.spaces[1] for word in marked) > len(marked) else marked


def _closed_up(words: list[Word]) -> Iterator[Word]:
    """Join words across the thin gap that word processors leave between Hangul and a digit or a Latin letter."""
    last = words[0]
    for word in words[1:]:
        is_mixed = bool(_HANGUL.match(last.text[-1])) != bool(_HANGUL.match(word.text))
        is_near = abs(word.y - last.y) < 1 and 0 < word.left - last.right < 0.35 * word.size
        if is_mixed and is_near and not (last.spaces[1] or word.spaces[0]):
            last = last._replace(text=last.text + word.text, right=word.right, spaces=(last.spaces[0], word.spaces[1]))
        else:
            yield last
            last = word
    yield last


def lines_that_divide_a_word(paragraphs: Sequence[Sequence[Line]]) -> set[Line]:
    """Find the lines whose last word goes on in the next line.

    Most programs keep the space at a line's end, so in a paragraph that has such a space, a line without one divides
    a word. Elsewhere the syllables on both sides decide: for all those lines at once, if they agree well enough.
    """
    divided, doubtful, keeps_spaces = set[Line](), list[tuple[Line, Line, float]](), False
    for lines in paragraphs:
        breaks = [(line, below) for line, below in pairwise(lines) if _BREAK.match(f"{line.text[-1]}\n{below.text[0]}")]
        right = max(line.right for line in lines) if breaks else 0
        bare = [
            (line, below, (right - line.right) / line.size)
            for line, below in breaks
            if not (line.spaces[1] or below.spaces[0])
        ]
        if len(bare) < len(breaks):
            keeps_spaces = True
            divided.update(line for line, _, room in bare if room < 2 * _ROOM)
        else:
            doubtful += bare
    if not doubtful:
        return divided
    counts = Counter[tuple[str, str, bool]]()
    for line in (line for lines in paragraphs for line in lines):
        for before, space, after in _PAIR.findall(line.text):
            counts.update((one, other, bool(space)) for one, other in ((before, ""), ("", after), (before, after)))
    chances = {
        line: _chance_of_space(line.text[-1], below.text[0], counts, 20 if room > _ROOM else 1)
        for line, below, room in doubtful
    }
    # The log-odds that every line ends between words, or that none does, against some of each.
    every = sum(math.log(max(chance, 0.01) / _AT_ENDS) for chance in chances.values())
    none = sum(math.log(max(1 - chance, 0.01) / (1 - _AT_ENDS)) for chance in chances.values())
    if keeps_spaces and none + 2 > max(every, 0):
        return divided.union(chances)
    return divided if every > -1 else divided.union(line for line, chance in chances.items() if chance < 0.5)


def _chance_of_space(before: str, after: str, counts: Counter[tuple[str, str, bool]], factor: float) -> float:
    """Estimate it from the rules of grammar, and from how the document spaces each syllable and the two together."""
    usual = _USUAL / (1 - _USUAL)

    def odds(one: str, other: str, expected: float, weight: float) -> float:
        chance = expected / (1 + expected)
        return (counts[one, other, True] + weight * chance) / (counts[one, other, False] + weight * (1 - chance))

    apart = odds(before, "", usual * _AFTER.get(before, 0.4), 4) * odds("", after, usual * _BEFORE.get(after, 1.5), 4)
    together = factor * odds(before, after, apart / usual, 1) * _AT_ENDS / (1 - _AT_ENDS) / usual
    return together / (1 + together)
