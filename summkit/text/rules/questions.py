"""The words of a focus that name its subject."""

import re
import unicodedata
from collections.abc import Callable

from summkit.text.letters import is_spaceless
from summkit.text.stop_words import STOP_WORDS
from summkit.text.tokens import lowered_words

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=\w)['’](?:s|t|d|m|ll|re|ve)\b", re.IGNORECASE)
_FUNCTION_LETTERS = 3
_PARTICULAR = frozenset("who whom whose when where why how which".split())
_OPENERS = frozenset(
    """what who whom whose when where why how which is are was were do does did can could please tell give list
    summarize summarise describe explain discuss compare outline""".split()
)
# In a question, these say what to do or name the document itself.
_ABOUT_ALL = frozenset(
    """summary overview contrast discussed discussing discussion discussions talk talked talking mention mentioned
    think thought happen happens happened know main key overall entire point points topic topics subject gist
    document text article paper report meeting story plot setting book""".split()
)
_FRAMING = _OPENERS | _ABOUT_ALL
# These are a question's subject only if it has no other.
_VAGUE = frozenset(
    """opinion opinions view views perspective significance importance role relationship group team respond
    response general""".split()
)


def english_subject(focus: str) -> list[str]:
    """Return a focus's distinct subject words. Only a name such as "May" or "WHO" keeps its capitals."""
    typed = _WORD.findall(_ENDING.sub("", unicodedata.normalize("NFC", focus)))
    words: list[str] = []
    for place, word in enumerate(typed):
        if word.lower() not in STOP_WORDS:
            words += (piece for each in lowered_words(word) for piece in _pieces(each))
        elif _is_name(typed, place):
            words.append(word)
        elif place == len(typed) - 1 > 0 and typed[place - 1].lower() == "the":  # Such as "the mine".
            words.append(word.lower())
    if _is_question(focus):
        plain = [word for word in words if word not in _FRAMING]
        others = [] if asks_for_all(focus) else [word for word in words if word not in _OPENERS]
        words = [word for word in plain if word not in _VAGUE] or plain or others
    return list(dict.fromkeys(words))


def general_subject(typed: list[str], is_stop_word: Callable[[str], bool]) -> list[str]:
    """Pick a focus's subject words. Lists of stop words also have nouns, and a reader may ask in English."""
    words = [word for word in typed if not is_stop_word(word)]
    if len(typed) > 1 and typed[0] in _OPENERS and typed[0] in words:
        words = [word for word in words if word not in STOP_WORDS and word not in _FRAMING]
    return words or [
        word for word in typed if (len(word) > _FUNCTION_LETTERS or not typed[1:]) and word not in STOP_WORDS
    ]


def asks_for_all(focus: str) -> bool:
    """Tell whether a question wants a general summary, as "What is the plot?" does and "Where was it?" doesn't."""
    first, *others = _WORD.findall(focus.lower())
    asks = first in _OPENERS - _PARTICULAR and bool(others)
    return asks and (first.startswith("summar") or others[-1] == "about" or not _ABOUT_ALL.isdisjoint(others))


def _is_question(focus: str) -> bool:
    """Tell whether it is a question or an instruction. A bare phrase, such as "meeting rooms", is all subject."""
    first, *others = _WORD.findall(focus.lower())
    return bool(others) and (first in _OPENERS or "?" in focus)


def _is_name(typed: list[str], place: int) -> bool:
    """Tell by its capitals whether a word is a name. They show nothing at the start, or on every word."""
    word = typed[place]
    if len(word) < 2 or word.islower():
        return False
    if len(typed) == 1 or (word.isupper() and not all(map(str.isupper, typed))):
        return True
    return place > 0 and any(map(str.islower, typed)) and word.lower() not in _OPENERS


def _pieces(word: str) -> list[str]:
    """Cut a word of a script without spaces into pairs of characters."""
    return [word[n : n + 2] for n in range(len(word) - 1)] or [word] if is_spaceless(word) else [word]
