"""Names and numbers of a summary that its source lacks."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import groupby

from summkit.text.letters import SPACELESS, without_accents
from summkit.text.tokens import STOP_WORDS

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
NUMBER_WORDS = {word: value for value, word in enumerate([*_UNITS, "seventeen", "eighteen", "nineteen"])}
NUMBER_WORDS |= {word: 10 * value for value, word in enumerate(_TENS, start=2)}
NUMBER_WORDS |= {tens + _UNITS[unit]: NUMBER_WORDS[tens] + unit for tens in _TENS for unit in range(1, 10)}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
NUMBER_WORDS |= _SCALES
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
_NUMBER = re.compile(r"\d{1,3}(?:[., '’٬]\d{2,3})*[., '’٬]\d{3}(?:[.,٫]\d+)?(?!\d)|\d+(?:[.,٫]\d+)?")
_WORD = re.compile(rf"[^\W\d_{SPACELESS}가-힣]{{2,}}")
_NAME_LETTERS = 5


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


def is_fact(word: str) -> bool:
    """Tell whether it would be taken for a name or a number in the middle of a sentence."""
    return any(_facts(f"a {word}"))


def _facts(sentence: str) -> Iterator[re.Match[str]]:
    tokens = list(_TOKEN.finditer(sentence))
    for place, token in enumerate(tokens):
        word = token[0].lower()
        is_number = word[0].isdecimal() or NUMBER_WORDS.get(word.replace("-", ""), 0) > 1  # "One" is mostly a pronoun.
        is_acronym = len(word) > 1 and token[0].isupper()  # Also US and WHO, which look like stop words.
        if is_number or is_acronym or (place and token[0] == "May"):
            yield token
        elif token[0] != word and len(word) > 1 and word not in STOP_WORDS and word not in _TITLES:
            continues = len(tokens) > 1 and tokens[1][0][0].isupper()
            if place or (word not in _OPENERS and (continues or not word.endswith(_COMMON_ENDINGS))):
                yield token


def _key(token: str) -> str | Decimal:
    if token[0].isdecimal():
        return Decimal(token.replace(",", ""))
    word = "".join(filter(str.isalpha, unicodedata.normalize("NFKD", token.casefold())))
    return Decimal(NUMBER_WORDS[word]) if word in NUMBER_WORDS else word.removesuffix("s")


class ForeignFacts:
    """The names and numbers of a source. Numbers compare by their digits, and names may be inflected."""

    def __init__(self, source: str, stem: Callable[[str], str], is_stop: Callable[[str], bool], nouns: bool) -> None:
        """`nouns` says whether every noun has a capital, as in German."""
        self._stem, self._is_stop, self._capitalizes_nouns = stem, is_stop, nouns
        source = unicodedata.normalize("NFKC", source)
        numbers = [*_NUMBER.findall(source), *re.findall(r"\d+", source)]
        self._known = {*map(_digits, numbers), *map(self._key, set(_WORD.findall(source)))}

    def missing(self, sentences: Iterable[str]) -> list[str]:
        """Return the sentences' names and numbers that the source lacks, each once."""
        found: list[str] = []
        for sentence in (unicodedata.normalize("NFKC", each) for each in sentences):
            found += (number for number in _NUMBER.findall(sentence) if _digits(number) not in self._known)
            for name in self._names(sentence):
                found += [" ".join(word for word in name if self._key(word) not in self._known)]
        return list(filter(None, dict.fromkeys(found)))

    def _names(self, sentence: str) -> Iterator[list[str]]:
        """Yield runs of words with capitals. One alone may only open the sentence, or be a German noun."""
        words = list(_WORD.finditer(sentence))
        for has_capital, run in groupby(words, self._has_capital):
            first, *others = run
            opens = not any(map(str.isalpha, sentence[: first.start()]))
            name = [each[0] for each in (first, *others)]
            ordinary = opens + self._capitalizes_nouns
            if has_capital and (len(name) > ordinary or any(map(str.isupper, name))):
                yield name[1:] if opens and len(name) > 2 else name

    def _has_capital(self, word: re.Match[str]) -> bool:
        return word[0][0].isupper() and (word[0].isupper() or not self._is_stop(word[0].lower()))

    def _key(self, word: str) -> str:
        return without_accents(self._stem(word))[:_NAME_LETTERS]


def _digits(number: str) -> str:
    """Spell a number without marks between its thousands, and with a stop before its decimals."""
    plain = re.sub(r"\D(?=\d{3}(?!\d)|\d\d\D\d)", "", number)
    return "".join(str(int(each)) if each.isdecimal() else "." for each in plain).lstrip("0")
