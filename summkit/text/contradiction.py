"""Telling whether two sentences in nearly the same words say different things."""

import re
import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

from summkit.text.languages.base import Language

_NEGATIONS = {
    "en": "not no never none nobody nothing neither nor cannot without",
    "de": "nicht kein keine keinen keiner keinem keines nie niemals niemand nichts ohne",
    "fr": "pas jamais aucun aucune rien sans non ni",
    "es": "no nunca jamás ningún ninguna ninguno nadie nada sin tampoco",
    "pt": "não nunca jamais nenhum nenhuma ninguém nada sem",
    "it": "non mai nessun nessuno nessuna niente senza",
    "nl": "niet geen nooit niemand niets zonder",
    "ru": "не нет ни никогда никто без",
    "ar": "لا لم لن ليس ليست غير",
    "hi": "नहीं न मत बिना",
    "ko": "안 못",
    "th": "ไม่",
    # These stand for every other language.
    "": "not inte ikke ei nie ne nem nu değil yok δεν не לא אין نہیں نیست tidak bukan không",
}
_NEGATING_PART = re.compile(r"[不没沒未無无非]|ない|なかっ|ません|않|없|^ไม่")
_AFTER_NEGATING_PREFIX = re.compile(r"\b(?:un|in|im|il|ir|non|dis|не)(\w{4,})")
_SAME_POINT, _SAME_WORDS = 0.6, 0.8
"""Shares of the shorter sentence's words that the other must have: to be compared at all, and to be denied."""
_FEW_CHANGES = 2
_MANY_SHARED = 5
"""Fewer words in common are chance, unless they are half of the longer sentence or all of the shorter one."""
_DOTTED = re.compile(r"\b(?:[A-Z]\.){2,}")
_MEANS_NOT = re.compile(r"(?i)\b(?:ca|wo)n['’]t\b| ?n['’]t\b|\b(?:fail(?:s|ed)?|refus(?:es?|ed)|unable) to\b")
_NUMBER = re.compile(r"(?:(?<!\S)[-−])?\d+(?:[.,]\d+)*")
_GROUPED = re.compile(r"[.,](?=\d{3}(?!\d))")
_CAPITALIZED = re.compile(r"(?<![\w'’])[^\W\d_a-z]\w*")
_INNER_CAPITALS = re.compile(r"(?<=\w )[A-Z][A-Za-z]*\b|\b[A-Z]{2,}\b")


@dataclass(frozen=True)
class Claim:
    """What a sentence asserts, as far as its words show."""

    words: tuple[str, ...]
    """The stems of its content words, its numbers and its names, in order."""
    numbers: frozenset[str]
    names: frozenset[str]
    negated: frozenset[str]
    """The word after each negation, or before one that ends the sentence."""
    opposites: frozenset[str]
    """Such as "safe" for "unsafe"."""

    def contradicts(self, other: "Claim") -> bool:
        """Tell whether one denies what the other states, or has another number or name in the same place."""
        if self._replaces_a_word(other):
            return True
        ours, theirs = set(self.words), set(other.words)
        facts = (self.numbers | self.names | other.numbers | other.names) - (ours & theirs)
        common = (ours & theirs) | (ours & other.opposites) | (theirs & self.opposites)
        shared, fewer = len(common), min(len(ours - facts), len(theirs - facts))
        plain = [each - facts - self.names - other.names for each in (common, ours, theirs)]
        if not shared or shared < _SAME_POINT * fewer or 2 * len(plain[0]) < min(map(len, plain[1:])):
            return False
        if shared < min(_MANY_SHARED, max(len(ours), len(theirs)) / 2, fewer):
            return False
        if len((ours ^ theirs) - facts) <= _FEW_CHANGES <= shared and self._differs_anywhere(other):
            return True
        if self.slots(self.numbers - theirs) & other.slots(other.numbers - ours):
            return True
        if shared >= _SAME_WORDS * fewer and (self.denies(other) or other.denies(self)):
            return True
        return self._replaces_a_name(other)

    def _differs_anywhere(self, other: "Claim") -> bool:
        """Tell whether two sentences that are otherwise the same differ in a number, a name or a negation."""
        ours, theirs = set(self.words), set(other.words)
        if (self.numbers - theirs and other.numbers - ours) or (self.names - theirs and other.names - ours):
            return True
        if bool(self.negated) != bool(other.negated):
            return not (self.opposites & other.negated or other.opposites & self.negated)
        # "Killed 3 and injured 12" and "injured 3 and killed 12".
        one = {word: number for word, number in pairwise(self.words) if number in self.numbers}
        two = {word: number for word, number in pairwise(other.words) if number in other.numbers}
        return ours == theirs and len(one) > 1 and one.keys() == two.keys() and one != two

    def _replaces_a_name(self, other: "Claim") -> bool:
        """Look for one name in another's place. The ends don't count, as each report names its own source there."""
        changes = SequenceMatcher(None, self.words, other.words, autojunk=False).get_opcodes()
        ours, theirs = self.names - set(other.words), other.names - set(self.words)
        return any(
            kind == "replace" and ours.issuperset(self.words[a:b]) and theirs.issuperset(other.words[c:d])
            for kind, a, b, c, d in changes[1:-1]
        )

    def denies(self, other: "Claim") -> bool:
        # "Did not respond" and "did not immediately respond" negate different words, and agree.
        is_matched = len(self.negated) == len(other.negated) and self.words != other.words
        if (self.negated - other.negated) & set(other.words) and not is_matched:
            return True
        opposite = self.opposites & (set(other.words) - set(self.words))
        return bool(opposite) and len(self.negated) == len(other.negated)

    def _replaces_a_word(self, other: "Claim") -> bool:
        """Look for one word in another's place, as "open" for "shut", or two swapped, as in "Ann beat Bob"."""
        if len(self.words) != len(other.words) or len(self.words) < 2 or len(self.negated) != len(other.negated):
            return False
        changed = [place for place, word in enumerate(self.words) if word != other.words[place]]
        if len(changed) != 2 or changed[1] - changed[0] == 1:
            return len(changed) == 1
        pair = {self.words[place] for place in changed}
        return pair == {other.words[place] for place in changed} and (pair <= self.numbers or pair <= self.names)

    def slots(self, wanted: frozenset[str]) -> set[tuple[str, str]]:
        """Return the pairs of neighbouring words that have a wanted one, with a blank in its place."""
        words = ["" if word in wanted else word for word in self.words]
        return {pair for pair in pairwise(words) if any(pair) and not all(pair)}


@lru_cache(maxsize=4096)
def claim_of(sentence: str, language: Language) -> Claim:
    language, text = language.for_text(sentence), unicodedata.normalize("NFC", sentence)
    text = language.respell(_DOTTED.sub(lambda letters: letters[0].replace(".", ""), text))  # "U.S." is "US".
    names = {word for each in _CAPITALIZED.findall(text) if each[0].isupper() for word in language.words(each)}
    # "May", "US" and the "A" of "room A" are no stop words.
    inner = {each.lower() for each in _INNER_CAPITALS.findall(text)} - {"i", "the"}
    negations = _NEGATIONS.get(language.code.partition("-")[0], _NEGATIONS[""]).split()
    text = _NUMBER.sub(lambda number: f" {_digits(number[0])} ", _MEANS_NOT.sub(" not", text))
    words, numbers, negated_at = list[str](), set[str](), list[int]()
    for word, following in pairwise([*language.words(text), ""]):
        if word == "one" and (following == "of" or negated_at[-1:] == [len(words)]):  # "One of", "no one".
            continue
        if word in negations or (not word.isascii() and _NEGATING_PART.search(word)):
            negated_at.append(len(words))
        elif word[0].isdecimal() or language.number_value(word) is not None:
            words.append(word if word[0].isdecimal() else str(language.number_value(word)))
            numbers.add(words[-1])
        elif word in inner or (len(word) > 1 and not language.is_stop_word(word)):
            words.append(language.stem(word))
    negated = frozenset(words[min(place, len(words) - 1)] for place in negated_at if words)
    named = frozenset(map(language.stem, names)).intersection(words)
    opposites = frozenset(map(language.stem, _AFTER_NEGATING_PREFIX.findall(text.lower())))
    return Claim(tuple(words), frozenset(numbers), named, negated, opposites)


def contradict(one: str, other: str, language: Language) -> bool:
    return one != other and claim_of(one, language).contradicts(claim_of(other, language))


def _digits(number: str) -> str:
    """Spell a number as one word, and the same whatever marks its thousands."""
    digits = re.sub(r"[.,]", "p", _GROUPED.sub("", number))
    return digits if digits[0].isdecimal() else f"{digits[1:]}m"
