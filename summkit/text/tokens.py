"""English words: finding them, stemming them, and those that say nothing about a topic."""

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
STOP_WORDS = frozenset(
    """
    a about above according across actually after afterwards again against ago all almost alone along already
    also although always am among amongst an and another any anybody anyone anything anyway anywhere are aren
    around as at away back be became because become becomes becoming been before behind being below beside
    besides between beyond both but by came can cannot come comes could couldn did didn do does doesn doing don
    done down during each eight either else elsewhere enough especially etc even ever every everybody everyone
    everything everywhere except far few first five for former four from further furthermore get gets getting
    give given go goes going gone got had hadn has hasn have haven having he hence her here hereby herein hers
    herself him himself his how however i if in including indeed instead into is isn it its itself just last
    later latter least less let like ll lot made make makes making many may maybe me meanwhile might mine more
    moreover most mostly much must my myself namely near nearly neither never nevertheless next nine no nobody
    none nor not nothing now nowhere of off often on once one ones only onto or other others otherwise our ours
    ourselves out over own per perhaps put quite rather re really respectively said same say saying says second
    see seem seemed seems seen seven several shall she should shouldn since six so some somebody someone
    something sometimes somewhere still such take taken takes ten than that the their theirs them themselves
    then there thereafter thereby therefore therein thereof these they thing things third this those though
    three through throughout thus to together told too took toward towards two under unless until up upon us
    use used uses using various ve very via was wasn way we well went were weren what whatever when whenever
    where whereas whereby wherein wherever whether which while who whoever whole whom whose why will with within
    without would wouldn yes yet you your yours yourself yourselves lrb rrb lsb rsb
    """.split()
)

# Fillers, transcribers' marks, and the words by which speakers name each other. A report of talk has none of them.
SPOKEN_WORDS = frozenset(
    """
    ah eh er erm hm hmm huh mm mhm oh uh um yeah yep yes okay ok alright gonna wanna gotta kinda cause like just
    well so really actually know mean think guess maybe vocalsound disfmarker nonvocalsound inaudible crosstalk
    i me my you your we us our m re ll ve d don t
    """.split()
)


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
    if text.count("\0") != len(sentences) - 1:
        return list(map(lowered_words, sentences))
    words = list(map(str.split, text.encode(errors="replace").translate(b"\0" + _ASCII_WORDS[1:]).decode().split("\0")))
    if _has_only_ascii_words(text):
        return words
    return [own if each.isascii() else lowered_words(each) for own, each in zip(words, sentences, strict=True)]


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


def is_content_word(token: str) -> bool:
    return len(token) > 2 and token.isalpha() and token not in STOP_WORDS
