"""What a transcript has that a report of it would not: noises, hesitations and small talk."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from summkit.text.splitting.base import Span, trimmed
from summkit.text.term_counts import TermCounts
from summkit.text.tokens import SPOKEN_WORDS, STOP_WORDS

SMALL_TALK = SPOKEN_WORDS | frozenset(
    """right good great fine nice cool sure sorry thanks thank welcome hello hi hey bye morning afternoon please wow
    stuff bit sort kind little basically probably course exactly absolutely definitely obviously pretty true agree
    want wanted need look looking try trying talk talking tell suppose wait guys point question important able
    nope haha lol ha ooh gap pause""".split()
)
LONGEST_CHAT = 2000
"""In characters. A longer conversation has enough to say that its short lines can be left out."""
MUSING = frozenset({"i", "my", "you", "maybe", "if", "dunno", "probably", "might", "guess", "something"})
"""A sentence with one of these is seldom one that the whole group stands behind."""
HESITATIONS = frozenset({"uh", "um", "er", "erm", "mm"})
CONTINUES = re.compile(r"(?i)\s*(?:or|though|because|['’]?cause|which|like|if not|as well)\b")
NOISE = re.compile(
    r"\{[a-z]{3,14}\}|[\[(<](?i:inaudible|unintelligible|crosstalk|laugh\w*|applause|music|noise|pause|cough\w*)[\])>]"
)
"""A transcriber's mark."""
STUMBLE = re.compile(r"\b(?:[Uu][hm]m?|[Ee]rm?|[Mm]m|you know|I mean)\b|\b(\w+(?: \w+)?) ,? ?\1\b| [b-hj-z] ")
OPENER = re.compile(r"(?i)\s*(?:(?:so|and|but|well|okay|ok|yeah|yes|no|right|alright|now|oh|u[hm]|then)\b[ ,]*)*")
"""In speech these words only take the floor, and refer to nothing."""

_ARTICLES = frozenset({"the", "a", "an", "our", "of"})
_NOISES = rf"(?:(?:{NOISE.pattern})\s*)+"
_AT_AN_EDGE = re.compile(rf"(?:(?<=[.?!] )|(?<=^)|(?<=: )){_NOISES}(?=[A-Z])|(?<=[.?!] ){_NOISES}\Z")


def telling_words(words: Iterable[str]) -> set[str]:
    """Keep the words that name a subject."""
    return {word for word in words if len(word) > 1} - SMALL_TALK - STOP_WORDS


def after_articles(table: TermCounts) -> np.ndarray:
    """Return, for each term, the share of its mentions that follow "the" or the like. Those are the nouns."""
    is_article = np.array([word in _ARTICLES for word in table.words])[table.tokens]
    near = np.convolve(is_article, [0, 1, 0.5])[: len(is_article)]
    terms, size = table.word_terms[table.tokens], len(table.is_content)
    return (np.bincount(terms, near, size) + 0.3) / (np.bincount(terms, minlength=size) + 1)


def without_noises(text: str, spans: Sequence[Span]) -> Sequence[Span]:
    """Leave out the marks that stand before, between and after sentences."""
    if not NOISE.search(text):
        return spans

    def pieces(start: int, end: int) -> Iterator[Span]:
        offset = start
        for found in _AT_AN_EDGE.finditer(text[start:end]):
            if not text.endswith(": ", start, offset + found.start()):  # A speaker's name is shown in any case.
                yield start, offset + found.start()
            start = offset + found.end()
        yield start, end

    return trimmed(text, (each for span in spans for each in (pieces(*span) if NOISE.search(text, *span) else [span])))
