"""Words as the models see them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from summkit.text.porter import porter_stem

TERM_LETTERS = 6
"""Cutting stems this short also joins what a stemmer leaves apart, such as a noun and its verb."""

_TOKEN = re.compile(r"[^\W_]+|\S")
_WORD = re.compile(r"[^\W_]+")
_ASCII_WORDS = bytes(ord(each.lower() if each.isalnum() and each.isascii() else " ") for each in map(chr, range(256)))
_ASCII = bytes(range(128))
# The last letters of all the suffixes that Porter's rules change.
_SUFFIX_ENDS = "cdegilmnrstuy"
_CLOSERS = "\"'”’)] "
_DETACHED = re.compile(r" (?=[.,;:!?%)\]](?: |\Z)|(?:['’]s|n['’]t)\b)|(?<=[(\[£$€]) ")
_STOPS = (".", "!", "?", "。", "！", "？")


def tokenize(text: str) -> list[str]:
    """Return lower-cased runs of letters and digits, and each other mark alone.

    Raw and pre-tokenized text give nearly the same tokens, so a model trained on one reads the other.
    """
    return _TOKEN.findall(text.lower())


def lowered_words(text: str) -> list[str]:
    """Return the tokens that are letters and digits. A table of bytes finds them three times as fast as `re` does."""
    if _has_only_ascii_words(text):
        return text.encode(errors="replace").translate(_ASCII_WORDS).decode().split()
    return _WORD.findall(text.lower())


def words_of_each(sentences: Sequence[str]) -> list[list[str]]:
    """Return the `lowered_words` of each sentence, in one pass where the text allows."""
    text = "\0".join(sentences)
    if text.count("\0") != len(sentences) - 1 or not _has_only_ascii_words(text):
        return list(map(lowered_words, sentences))
    return list(map(str.split, text.encode(errors="replace").translate(b"\0" + _ASCII_WORDS[1:]).decode().split("\0")))


def _has_only_ascii_words(text: str) -> bool:
    return text.isascii() or not _WORD.search(text.encode(errors="replace").translate(None, _ASCII).decode())


def has_words(text: str) -> bool:
    """Tell whether it has a letter or a digit, in any script."""
    return any(map(str.isalnum, text))


def respaced(sentence: str) -> str:
    """Undo tokenizing, so that "( see below ) ." becomes "(see below)."."""
    return _DETACHED.sub("", " ".join(sentence.split()))


def is_closed(sentence: str) -> bool:
    """Tell whether it ends on a stop, which headings and cut sentences don't."""
    return sentence.rstrip(_CLOSERS).endswith(_STOPS)


@lru_cache(maxsize=500_000)
def stem(word: str) -> str:
    """Return the Porter stem as ROUGE takes it: words of up to three letters stay whole."""
    return porter_stem(word.lower()) if len(word) > 3 and word[-1] in _SUFFIX_ENDS else word
