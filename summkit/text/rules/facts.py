"""Names and numbers of a summary that its source lacks."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal

from summkit.text.stop_words import STOP_WORDS

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_NUMBER_WORDS = {word: value for value, word in enumerate([*_UNITS, "seventeen", "eighteen", "nineteen"])}
_NUMBER_WORDS |= {word: 10 * value for value, word in enumerate(_TENS, start=2)}
_NUMBER_WORDS |= {tens + _UNITS[unit]: _NUMBER_WORDS[tens] + unit for tens in _TENS for unit in range(1, 10)}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_NUMBER_WORDS |= _SCALES
_SHORT_SCALES = {"k": "thousand", "m": "million", "bn": "billion", "tn": "trillion"}
_TOKEN = re.compile(
    r"\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+(?:\.\d+)?"
    rf"|(?i:(?:{'|'.join(_TENS)})-(?:{'|'.join(_UNITS[1:10])}))\b|[^\W\d_]+"
)
_TITLES = frozenset("mr mrs ms dr prof sir".split())
# Any word has a capital at the start of a sentence. With one of these endings it is unlikely to be a name.
_COMMON_ENDINGS = ("s", "ly", "ed", "ing", "tion", "ment")
_OPENERS = frozenset("despite overall due meanwhile furthermore moreover instead thus hence unlike prior".split())

MISSING_FACTS = "These names or numbers are not in the document"


class Facts:
    """The names and numbers of an English source. Letter case, accents, plurals and "3" for "three" don't matter."""

    def __init__(self, source: str) -> None:
        self._known = {_key(token) for token in set(_TOKEN.findall(unicodedata.normalize("NFC", source)))}
        self._known |= {_key(scale) for short, scale in _SHORT_SCALES.items() if short in self._known}

    def missing(self, sentences: Iterable[str]) -> list[str]:
        """Return the sentences' names and numbers that the source lacks, each once."""
        missing: list[str] = []
        for sentence in sentences:
            end = None
            for token in _facts(unicodedata.normalize("NFC", sentence)):
                if _key(token[0]) in self._known:
                    continue
                if end is not None and token.string[end : token.start()] in (" ", "-") and token[0].isalpha():
                    missing[-1] += token.string[end : token.end()]
                else:
                    missing.append(token[0])
                end = token.end() if token[0].isalpha() else None
        return list(dict.fromkeys(missing))


def number_value(word: str) -> int | None:
    """Return the value of an English number word in lower case, such as "twelve"."""
    return _NUMBER_WORDS.get(word)


def is_fact(word: str) -> bool:
    """Tell whether it would be taken for a name or a number in the middle of a sentence."""
    return any(_facts(f"a {word}"))


def _facts(sentence: str) -> Iterator[re.Match[str]]:
    tokens = list(_TOKEN.finditer(sentence))
    for place, token in enumerate(tokens):
        word = token[0].lower()
        is_number = word[0].isdecimal() or _NUMBER_WORDS.get(word.replace("-", ""), 0) > 1  # "One" is mostly a pronoun.
        is_acronym = len(word) > 1 and token[0].isupper()  # Also US and WHO, which look like stop words.
        if is_number or is_acronym or (place and token[0] == "May"):
            yield token
        elif token[0] != word and len(word) > 1 and word not in STOP_WORDS and word not in _TITLES:
            continues = len(tokens) > 1 and tokens[1][0][0].isupper()
            if (
                place
                or (continues and word not in _OPENERS)
                or not (word.endswith(_COMMON_ENDINGS) or word in _OPENERS)
            ):
                yield token


def _key(token: str) -> str | Decimal:
    if token[0].isdecimal():
        return Decimal(token.replace(",", ""))
    word = "".join(filter(str.isalpha, unicodedata.normalize("NFKD", token.casefold())))
    return Decimal(_NUMBER_WORDS[word]) if word in _NUMBER_WORDS else word.removesuffix("s")
