"""The words of a focus that name its subject."""

import re

from summkit.text.stop_words import STOP_WORDS

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=\w)['’](?:s|t|d|m|ll|re|ve)\b", re.IGNORECASE)
_OPENERS = frozenset(
    """what who whom whose when where why how which is are was were do does did can could please tell give list
    summarize summarise describe explain discuss compare outline""".split()
)
# In a question, these say what to do or name the document itself.
_FRAMING = _OPENERS | frozenset(
    """summary overview contrast discussed discussing discussion discussions talk talked talking mention mentioned
    think thought happen happens happened know main key overall entire point points topic topics subject gist
    document text article paper report meeting story plot setting book""".split()
)
# These are a question's subject only if it has no other.
_VAGUE = frozenset(
    """opinion opinions view views perspective significance importance role relationship group team respond
    response general""".split()
)


def subject_words(focus: str) -> list[str]:
    """Distinct and in lower case, but for an acronym that would otherwise be a stop word, such as "WHO"."""
    typed = _WORD.findall(_ENDING.sub("", focus))
    shouted = focus.isupper() and len(typed) > 1
    words = [word if word.isupper() and len(word) > 1 and not shouted else word.lower() for word in typed]
    words = [word if word.lower() in STOP_WORDS else word.lower() for word in words if word not in STOP_WORDS]
    if is_question(focus):
        words = [word for word in words if word not in _FRAMING]
        words = [word for word in words if word not in _VAGUE] or words
    return list(dict.fromkeys(words))


def is_question(focus: str) -> bool:
    """Or an instruction. A bare phrase, such as "meeting rooms", is all subject."""
    first, *others = _WORD.findall(focus.lower())
    return bool(others) and (first in _OPENERS or "?" in focus)
