"""The languages beside English that summkit is tested with."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import ClassVar

from summkit.text.languages.base import Language
from summkit.text.languages.cuts import Cuts
from summkit.text.languages.proposals import listed_ends


@Language.register("es")
@Language.register("fr")
@Language.register("hi")
@Language.register("it")
@Language.register("nl")
@Language.register("pt")
@Language.register("zh")
class Covered(Language):
    """sentencex's sentences, which keep a quotation whole; ICU's words; Stopwords ISO; and Snowball's stems."""

    _writes_ordinals: ClassVar[bool] = False

    def sentence_ends(self, passage: str) -> Iterable[int]:
        cuts = Cuts(passage, self.code, self.stop_words, self._writes_ordinals, self.capitalizes_nouns)
        return cuts.sound(listed_ends(passage, self.code, self.stop_words))


@Language.register("de")
class German(Covered):
    """German, with ordinals such as "3.", and nouns that have capitals as names do."""

    _writes_ordinals = capitalizes_nouns = True


@Language.register("ja")
class Japanese(Covered):
    """Japanese. What is written all in hiragana is mostly particles and endings."""

    _HIRAGANA = re.compile("[\u3041-\u309f]+")

    def is_stop_word(self, word: str) -> bool:
        return super().is_stop_word(word) or self._HIRAGANA.fullmatch(word) is not None


@Language.register("ru")
class Russian(Covered):
    """Russian. Most writers leave the dots off "ё"."""

    def fold(self, text: str) -> str:
        return super().fold(text).replace("ё", "е")


@Language.register("tr")
class Turkish(Covered):
    """Turkish, with ordinals such as "3.", a dotless "ı", and endings that follow a name after an apostrophe."""

    _writes_ordinals = True
    _ENDING = re.compile(r"(?<=\w)['’]\w+")

    def fold(self, text: str) -> str:
        return self._ENDING.sub("", super().fold(re.sub("I(?!\u0307)", "ı", text)))


@Language.register("ar")
class Arabic(Covered):
    """Arabic. An alef is the same with or without its hamza, and "and" is written onto the next word."""

    _LETTERS = str.maketrans("أإآٱ", "اااا")
    _AND = re.compile(r"\bو(?=ال\w{2})")
    _NEW_CLAUSE = re.compile("،\\s+(?=و(?!ال))")
    _RUNS_ON, _CLAUSE = 400, 100  # In characters.

    def sentence_ends(self, passage: str) -> Iterator[int]:
        """Also cut at a comma and "and", as many writers put a full stop only at a paragraph's end."""
        for start, end in pairwise([0, *super().sentence_ends(passage), len(passage)]):
            for clause in self._NEW_CLAUSE.finditer(passage, start, end) if end - start > self._RUNS_ON else ():
                if min(clause.end() - start, end - clause.end()) >= self._CLAUSE:
                    yield (start := clause.end())
            yield end

    def is_closed(self, sentence: str) -> bool:
        return super().is_closed(sentence) or (sentence.endswith("،") and len(sentence) >= self._CLAUSE - 2)

    def fold(self, text: str) -> str:
        return self._AND.sub("و ", super().fold(text).translate(self._LETTERS))


@Language.register("ur")
class Urdu(Covered):
    """Urdu. Keyboards differ in which yeh, kaf and heh they type. Its list of stop words lacks many of the shortest."""

    _LETTERS = str.maketrans("يىكه", "ییکہ")
    _ENDING = re.compile(r"(?<=\w{2})[یو]ں\Z|(?<=\w{3})[ےہا]\Z")
    """Of number and case. Snowball has no stemmer for it."""

    def fold(self, text: str) -> str:
        return super().fold(text).translate(self._LETTERS)

    def stem(self, word: str) -> str:
        return self._ENDING.sub("", word)

    def is_stop_word(self, word: str) -> bool:
        return super().is_stop_word(word) or (len(word) < 3 and not word.isascii())


@Language.register("ko")
class Korean(Covered):
    """Korean. Particles and endings are written onto a word, whose root mostly has two syllables."""

    _writes_ordinals = True

    def stem(self, word: str) -> str:
        return word[:2] if "가" <= word[0] <= "힣" else re.sub("[가-힣]+", "", word)
