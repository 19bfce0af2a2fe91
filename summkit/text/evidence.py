"""Finding the sentences of a document that bear on a claim."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import filterfalse

from summkit.text.languages.base import Language
from summkit.text.languages.english import ENGLISH

_MOST_COVERING = 3
_LEAST_GAIN = 0.1
"""The share of a claim's weight that one more sentence must add."""
_OPENING = 3
_MOST_AROUND = 50
_REPEATED_SHARE = 0.7
_COMMON = 500
"""A word that more sentences have finds no new ones. It only counts for those that rarer words have found."""
_DENIED = "not"


def content_stems(sentence: str, language: Language = ENGLISH) -> set[str]:
    return set(map(language.stem, filterfalse(language.is_stop_word, language.words(sentence))))


def likeness(ours: Set[str], theirs: Set[str]) -> float:
    """Return Dice's coefficient of two sentences' `content_stems`."""
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def gist(sentence: str, language: Language = ENGLISH) -> set[str]:
    """Return the content stems, and one more word if the sentence is a denial."""
    return content_stems(sentence, language) | ({_DENIED} if language.denies(sentence) else set())


def is_repeat(new: Set[str], earlier: Set[str]) -> bool:
    """Tell whether a sentence with this `gist` only repeats an earlier one, with no other number or denial."""
    alike = (_DENIED in new) == (_DENIED in earlier) and not any(map(str.isdigit, "".join(new - earlier)))
    return bool(new) and alike and len(new & earlier) >= _REPEATED_SHARE * len(new)


class Evidence:
    """An index of some sentences. A search takes about the same time, however many they are."""

    def __init__(self, sentences: Sequence[str], language: Language = ENGLISH) -> None:
        self.sentences = sentences
        self.language = language
        self._places: dict[str, list[int]] = defaultdict(list)
        for index, sentence in enumerate(sentences):
            for word in content_stems(sentence, language):
                self._places[word].append(index)

    def closest(self, claim: str) -> tuple[int, float]:
        """Return the sentence that has most of the claim's content words, and their share."""
        words = content_stems(claim, self.language)
        order, shared = self._ranked(dict.fromkeys(sorted(words & self._places.keys()), 1.0))
        return (order[0], shared[order[0]] / len(words)) if order else (0, 0.0)

    def known_share(self, claim: str) -> float:
        """Return the share of the claim's content words that are anywhere in the document."""
        words = content_stems(claim, self.language)
        return len(words & self._places.keys()) / max(len(words), 1)

    def ranked(self, claim: str) -> list[int]:
        """Return the sentences that share a word with it, the best first. Rare words count for more."""
        return self._ranked(self._weights(claim))[0]

    def covering(self, claim: str) -> list[int]:
        """Return the best sentence, then those that have the most of what the claim says beyond it."""
        left, chosen = self._weights(claim), list[int]()
        least = _LEAST_GAIN * sum(left.values())
        while left and len(chosen) < _MOST_COVERING:
            (best, *_), gains = self._ranked(left)
            if chosen and gains[best] < least:
                break
            chosen.append(best)
            has = content_stems(self.sentences[best], self.language)
            left = {word: weight for word, weight in left.items() if word not in has}
        return chosen or [0]

    def around(self, claim: str) -> list[int]:
        """Return the covering sentences, then ever less likely ones: those before them, which say who "he" is, the
        opening, which says what it is all about, and the rest."""
        covering, ranked = self.covering(claim), self.ranked(claim)[:_MOST_AROUND]
        before = [index - 1 for index in covering if index]
        after = [index + 1 for index in covering if index + 1 < len(self.sentences)]
        first = range(min(len(self.sentences), _MOST_AROUND))
        return list(dict.fromkeys([*covering, *before, *first[:_OPENING], *ranked, *after, *first]))

    def _weights(self, claim: str) -> dict[str, float]:
        known = sorted(content_stems(claim, self.language) & self._places.keys())
        return {word: math.log(1 + len(self.sentences) / len(self._places[word])) for word in known}

    def _ranked(self, weights: dict[str, float]) -> tuple[list[int], dict[int, float]]:
        gains: dict[int, float] = defaultdict(float)
        for word in sorted(weights, key=lambda word: len(self._places[word])):
            places = self._places[word]
            if len(places) > _COMMON:
                places = [index for index in gains if _has(places, index)] if gains else places[:_COMMON]
            for index in places:
                gains[index] += weights[word]
        return sorted(gains, key=lambda index: (-gains[index], index)), gains


def _has(ordered: Sequence[int], index: int) -> bool:
    place = bisect_left(ordered, index)
    return place < len(ordered) and ordered[place] == index
