"""Asking the libraries where sentences end. What misleads them is first masked, with every offset kept."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from summkit.text.languages.abbreviations import in_sentencex
from summkit.text.letters import encodable
from summkit.text.splitting.line_breaks import CLOSERS, STOPS, TYPED_STOPS

# In characters. sentencex takes quadratic time over a passage.
_WINDOW = 20_000
_LONGEST_WORD = 20
_BETWEEN_WORDS = re.compile(r"\b([^\W\d_]+)\. *(?=([^\W\d_]+) ?(.?))")
_OPENING = re.compile('["“„«»‘(]')
# In German, Chinese and Japanese, sentencex never cuts before a number.
_BEFORE_NUMBER = re.compile(
    r"[。！？](?=[0-9A-Za-z])|(?:[^\W\d_]{6}(?<!str)\.|[!?]) (?=\d)|[a-zäöüß]{3}\. (?=(?:1[5-9]|20)\d\d [a-z])"
)
# Nor does it where a year, or a news agency's "- Heading -", has lost the line break after it.
_GLUED = re.compile(r"""[0-9]{4}\.(?=["«]?[A-ZÀ-Þ][a-zß-ÿ'’ ])|- [^-.]{3,60} -(?=["«]?[A-ZÀ-Þ])""")
# Spaces without width and marks of direction, where they are not inside a word.
_INVISIBLE = re.compile(r"(?<![^\W\d])[\u061c\u200b\u200e\u200f\u2060]+|[\u200e\u200f]+(?=\s|\Z)")
_LINE_BREAK = re.compile("[\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")
_CITATIONS = re.compile(rf"(?<=[{STOPS}{CLOSERS}])(?: ?\[\d{{1,3}}\])+(?=\s|\w|\Z)")
_TYPED_STOP = re.compile(rf"(?:{TYPED_STOPS})(?=\s|\Z)")
_SPACES = re.compile(r"\s*")
LONGEST_QUOTATION = 600  # In characters.
_QUOTE = re.compile('"')
_OPENS_ALONE, _CLOSES_ALONE = "A", " "
"""What stands in for one without a partner: the first letter of a sentence, or the space after one."""


def listed_ends(passage: str, code: str, stop_words: Container[str]) -> list[int]:
    """Propose sentence ends by sentencex, which has lists of abbreviations and keeps a quotation whole."""
    missed = map(re.Match.end, _BEFORE_NUMBER.finditer(passage)) if code in ("de", "ja", "zh") else ()
    ends = list(_by_sentencex(_with_paired_quotes(passage), code))
    glued = map(re.Match.end, _GLUED.finditer(passage))
    return sorted({*ends, *missed, *glued, *_despite_the_list(passage, code, ends, stop_words)})


def unicode_ends(passage: str, code: str) -> list[int]:
    """Propose sentence ends by Unicode's annex 29, but none after an abbreviation that sentencex knows."""
    ends = _by_icu(passage, code)
    return [end for end in ends if not (passage.endswith(". ", 0, end) and _is_listed(passage, end, code))]


def _despite_the_list(passage: str, code: str, ends: Sequence[int], stop_words: Container[str]) -> Iterator[int]:
    """Find ends that sentencex misses: after the Spanish "no", or an abbreviation that "The" follows."""
    for start, end in pairwise([0, *ends]):
        for found in _BETWEEN_WORDS.finditer(passage, start, min(end, start + LONGEST_QUOTATION)):
            before, after, third = found.groups()
            is_word = code == "es" and before in stop_words and len(before) > 1
            is_name = code != "de" and third.isupper()  # As in "Van Dijk".
            opens = after.lower() in stop_words and len(after) > 2 and not is_name
            is_end = before.islower() and after.istitle() and (is_word or opens)
            if is_end and not _OPENING.search(passage, start, found.start()):
                yield found.end()


def _is_listed(passage: str, end: int, code: str) -> bool:
    word = passage[max(end - _LONGEST_WORD, 0) : end - 1].rpartition(" ")[2]
    return word[:-1].isalpha() and in_sentencex(word[:-1], code)


def _by_sentencex(passage: str, code: str) -> Iterator[int]:
    import sentencex

    start = 0
    while start < len(passage):
        window = passage[start : start + _WINDOW]
        ends = [each["end_index"] for each in sentencex.get_sentence_boundaries(code, window)][:-1]
        if start + len(window) == len(passage) or not any(ends):
            ends.append(len(window))
        for first, after in pairwise([0, *ends]):
            inner = _by_icu(window[first:after], code) if after - first > LONGEST_QUOTATION else ()
            yield from (start + first + end for end in inner if first + end < after)
            yield start + after
        start += ends[-1]


def _by_icu(passage: str, code: str) -> Iterator[int]:
    """Return ICU's sentence ends. Its own offsets count in UTF-16, so the pieces are measured instead."""
    from icu4py.breakers import SentenceBreaker

    return accumulate(map(len, SentenceBreaker(passage, f"{code}@ss=standard")))


def without_invisible(text: str) -> str:
    return _INVISIBLE.sub(_blank, text)


def as_plain(passage: str, wrap: str) -> str:
    """Blank out line breaks, and the citations that would hide a stop."""
    passage = _CITATIONS.sub(_blank, _LINE_BREAK.sub(wrap, encodable(passage)))
    return _TYPED_STOP.sub(lambda stop: "।".ljust(len(stop[0])), passage)


def after_spaces(passage: str, cuts: Iterable[int]) -> Iterator[int]:
    """Move each cut past any blanks, so that a citation stays with the sentence before it."""
    return (spaces.end() for cut in cuts if (spaces := _SPACES.match(passage, cut)))


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _with_paired_quotes(passage: str) -> str:
    """Turn each pair of straight quotes into “ and ”. By count alone, a missing one would invert the rest."""
    marks: dict[int, str] = {}
    opened = None
    for at in map(re.Match.start, _QUOTE.finditer(passage)):
        opened = None if opened is not None and at - opened > LONGEST_QUOTATION else opened
        if _opens(passage[max(at - 1, 0) : at], passage[at + 1 : at + 2], opened is not None):
            marks[opened := at] = _OPENS_ALONE
        elif opened is None:
            marks[at] = _CLOSES_ALONE
        else:
            marks[opened], marks[at], opened = "“", "”", None
    return _QUOTE.sub(lambda found: marks[found.start()], passage) if marks else passage


def _opens(before: str, after: str, is_open: bool) -> bool:
    """Tell by the spaces around a quote whether it opens. Where they don't show it, quotes alternate."""
    starts, ends = not before.strip() or before in "(['’", not after.strip() or after in ".,;:!?)]"
    return not is_open if starts == ends else starts
