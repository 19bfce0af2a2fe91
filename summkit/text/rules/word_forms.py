"""Finding the forms that a word takes in a text."""

from collections.abc import Callable, Iterator, Sequence

from summkit.text.letters import is_spaceless, without_accents
from summkit.text.tokens import TERM_LETTERS, stem

# A word of this many letters is also looked for inside others: "Kosten" in "Baukosten".
_PART_OF_COMPOUND = 5
_PART_WITHOUT_VOWELS = 3
_LONGEST_ENDING = 5


def english_forms(words: Sequence[str], among: Sequence[str]) -> Iterator[list[int]]:
    # Stemming is slow, and only words that begin alike could match, or those of another script.
    alike: dict[str, list[int]] = {word[:2].lower(): [] for word in words} | {"": []}
    for number, word in enumerate(among):
        if (opening := word[:2] if word.isascii() else "") in alike:
            alike[opening].append(number)
    for word in map(str.lower, words):
        yield [number for number in {*alike[word[:2]], *alike[""]} if _is_form_of(word, among[number])]


def _is_form_of(word: str, other: str) -> bool:
    if is_spaceless(other):
        return word in other
    if not word.isascii():
        return other.startswith(word[:TERM_LETTERS])
    return word[:2] == other[:2] and (stem(word) == stem(other) or word.removesuffix("s") == other.removesuffix("s"))


def general_forms(words: Sequence[str], among: Sequence[str], stem: Callable[[str], str]) -> Iterator[list[int]]:
    """Match words by their stems or, since stemmers miss irregular endings, by how they begin."""
    stems = list(map(stem, among))
    for word in words:
        root, has_case = stem(word), word != word.upper()
        is_part = word.isalpha() and len(word) >= (_PART_OF_COMPOUND if has_case else _PART_WITHOUT_VOWELS)
        found = [number for number, other in enumerate(among) if stems[number] == root or (is_part and word in other)]
        yield found or (_like_at_the_start(word, among, has_case) if is_part else [])


def _like_at_the_start(word: str, among: Sequence[str], has_case: bool) -> list[int]:
    """Find the words that match but for the last two letters, or but for a missing ending."""
    word, least = without_accents(word), _PART_OF_COMPOUND if has_case else _PART_WITHOUT_VOWELS
    opening, others = word[: max(len(word) - 2, least)], map(without_accents, among)
    shortest = max(len(word) - _LONGEST_ENDING, _PART_OF_COMPOUND)
    return [
        number
        for number, other in enumerate(others)
        if other.startswith(opening) or (len(other) >= shortest and word.startswith(other))
    ]
