"""Where the libraries would end a sentence."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, pairwise

from summkit.text.languages.quotes import LONGEST_QUOTATION, with_paired_quotes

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


def listed_ends(passage: str, code: str, stop_words: Container[str]) -> list[int]:
    """By sentencex, which has lists of abbreviations, and keeps a quotation whole."""
    missed = map(re.Match.end, _BEFORE_NUMBER.finditer(passage)) if code in ("de", "ja", "zh") else ()
    ends = list(_by_sentencex(with_paired_quotes(passage), code))
    glued = map(re.Match.end, _GLUED.finditer(passage))
    return sorted({*ends, *missed, *glued, *_despite_the_list(passage, code, ends, stop_words)})


def unicode_ends(passage: str, code: str) -> list[int]:
    """By the Unicode standard's annex 29, less those after a stop that sentencex knows for an abbreviation's."""
    ends = _by_icu(passage, code)
    return [end for end in ends if not (passage.endswith(". ", 0, end) and _is_listed(passage, end, code))]


def _despite_the_list(passage: str, code: str, ends: Sequence[int], stop_words: Container[str]) -> Iterator[int]:
    """The Spanish one also has words, such as "no". And an abbreviation may end a sentence, as "The" then shows."""
    for start, end in pairwise([0, *ends]):
        for found in _BETWEEN_WORDS.finditer(passage, start, min(end, start + LONGEST_QUOTATION)):
            before, after, third = found.groups()
            is_word = code == "es" and before in stop_words and len(before) > 1
            opens = (
                after.lower() in stop_words and len(after) > 2 and (code == "de" or not third.isupper())
            )  # Not "Van Dijk".
            if (
                before.islower()
                and after.istitle()
                and (is_word or opens)
                and not _OPENING.search(passage, start, found.start())
            ):
                yield found.end()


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
            inner = _by_icu(window[first:after], code) if after - first > LONGEST_QUOTATION else ()
            yield from (start + first + end for end in inner if first + end < after)
            yield start + after
        start += ends[-1]


def _by_icu(passage: str, code: str) -> Iterator[int]:
    """Its own offsets count in UTF-16."""
    from icu4py.breakers import SentenceBreaker

    return accumulate(map(len, SentenceBreaker(passage, f"{code}@ss=standard")))
