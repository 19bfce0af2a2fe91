"""Where the libraries would end a sentence."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

# In characters. sentencex takes quadratic time over a passage, and a quotation mark that is never closed misleads it.
_WINDOW = 20_000
_LONGEST_QUOTATION = 600
_LONGEST_WORD = 20
# In German, Chinese and Japanese, sentencex never cuts before a number.
_BEFORE_NUMBER = re.compile(
    r"[。！？](?=[0-9A-Za-z])|(?:[^\W\d_]{6}(?<!str)\.|[!?]) (?=\d)|[a-zäöüß]{3}\. (?=(?:1[5-9]|20)\d\d [a-z])"
)


def listed_ends(passage: str, code: str) -> list[int]:
    """By sentencex, which has lists of abbreviations, and keeps a quotation whole."""
    missed = map(re.Match.end, _BEFORE_NUMBER.finditer(passage)) if code in ("de", "ja", "zh") else ()
    return sorted({*_by_sentencex(passage, code), *missed})


def unicode_ends(passage: str, code: str) -> list[int]:
    """By the Unicode standard's annex 29, less those after a stop that sentencex knows for an abbreviation's."""
    ends = _by_icu(passage, code)
    return [end for end in ends if not (passage.endswith(". ", 0, end) and _is_listed(passage, end, code))]


def _is_listed(passage: str, end: int, code: str) -> bool:
    word = passage[max(end - _LONGEST_WORD, 0) : end - 1].rpartition(" ")[2]
    return word[:-1].isalpha() and next(_by_sentencex(f"{word} A b", code)) > len(word) + 1


def _by_sentencex(passage: str, code: str) -> Iterator[int]:
    import sentencex

    start = 0
    while start < len(passage):
        window = passage[start : start + _WINDOW]
        ends = [each["end_index"] for each in sentencex.get_sentence_boundaries(code, window)][:-1]
        if start + len(window) == len(passage) or not any(ends):
            ends.append(len(window))
        for first, after in pairwise([0, *ends]):
            inner = _by_icu(window[first:after], code) if after - first > _LONGEST_QUOTATION else ()
            yield from (start + first + end for end in inner if first + end < after)
            yield start + after
        start += ends[-1]


def _by_icu(passage: str, code: str) -> Iterator[int]:
    """Its own offsets count in UTF-16."""
    from icu4py.breakers import SentenceBreaker

    return accumulate(map(len, SentenceBreaker(passage, f"{code}@ss=standard")))
