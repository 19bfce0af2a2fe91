"""Names and numbers that a source lacks, in languages other than English."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from summkit.text.letters import SPACELESS, without_accents

_NUMBER = re.compile(r"\d{1,3}(?:[., '’٬]\d{2,3})*[., '’٬]\d{3}(?:[.,٫]\d+)?(?!\d)|\d+(?:[.,٫]\d+)?")
_WORD = re.compile(rf"[^\W\d_{SPACELESS}가-힣]{{2,}}")
_NAME_LETTERS = 5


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
