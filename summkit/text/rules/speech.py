"""What a transcript has that a report of it would not: noises, hesitations and small talk."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from summkit.text.splitting.base import Span
from summkit.text.tokens import SPOKEN_WORDS, STOP_WORDS

SMALL_TALK = SPOKEN_WORDS | frozenset(
    """right good great fine nice cool sure sorry thanks thank welcome hello hi hey bye morning afternoon please wow
    stuff bit sort kind little basically probably course exactly absolutely definitely obviously pretty true agree
    want wanted need look looking try trying talk talking tell suppose wait guys point question important able
    nope haha lol ha ooh gap pause""".split()
)
LONGEST_CHAT = 2000
"""In characters. A longer conversation has enough to say that its short lines can be left out."""
CONTINUES = re.compile(r"(?i)\s*(?:or|though|because|['’]?cause|which|like|if not|as well)\b")
NOISE = re.compile(
    r"[{\[(<](?:(?<=\{)[a-z]{3,14}|(?i:inaudible|unintelligible|crosstalk|laugh\w*|applause|music|noise|pause))[}\])>]"
)
"""A transcriber's mark."""
OPENER = re.compile(r"(?i)\s*(?:(?:so|and|but|well|okay|ok|yeah|yes|no|right|alright|now|oh|u[hm]|then)\b[ ,]*)*")
"""In speech these words only take the floor, and refer to nothing."""

_NOISES = re.compile(rf"{NOISE.pattern}(?: ?{NOISE.pattern})* ?")


def telling_words(words: Iterable[str]) -> set[str]:
    """Keep the words that name a subject."""
    return {word for word in words if len(word) > 1} - SMALL_TALK - STOP_WORDS


def without_noises(text: str, spans: Sequence[Span]) -> Sequence[Span]:
    """Leave out the marks that stand before, between and after sentences. A speaker's name is shown in any case."""
    result, done = list[Span](), 0
    for start, end in map(re.Match.span, _NOISES.finditer(text)):
        result += spans[done : (done := bisect_right(spans, (start, len(text))))]
        if not result or result[-1][1] <= start:
            continue
        first, last = result[-1]
        after_stop, before_capital = text.endswith((". ", "? ", "! "), first, start), text[end : end + 1].isupper()
        if after_stop and (before_capital or end >= last):
            result[-1:] = [(first, start - 1), (end, last)][: 1 + (end < last)]
        elif before_capital and end < last and (start == first or text.find(": ", first, start) == start - 2):
            result[-1] = (end, last)
    return [*result, *spans[done:]] if done else spans
