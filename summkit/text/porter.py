"""Porter's stemmer (1980), with the departures of NLTK's, which rouge-score uses. NLTK takes seconds to import."""

from collections.abc import Mapping, Sequence

Step = Mapping[str, Sequence[tuple[str, str]]]


def _table(pairs: str) -> dict[str, str]:
    return {old: new for old, _, new in (pair.partition(">") for pair in pairs.split())}


def _step(pairs: str) -> Step:
    """Group suffixes, the longest first, by their last two letters, which rule most words out at once."""
    step: dict[str, list[tuple[str, str]]] = {}
    for old, new in sorted(_table(pairs).items(), key=lambda pair: -len(pair[0])):
        step.setdefault(old[-2:], []).append((old, new))
    return step


_IRREGULAR = _table("skies>sky dying>die lying>lie tying>tie innings>inning outings>outing cannings>canning") | {
    word: word for word in "sky news inning outing canning howe proceed exceed succeed".split()
}
_STEP_2 = _step(
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e ousli>ous ization>ize "
    "ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble fulli>ful"
)
_STEP_3 = _step("icate>ic ative alize>al iciti>ic ical>ic ful ness")
_STEP_4 = _step("al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize")
_SHAPES = bytes(ord("v" if chr(code) in "aeiou" else "c") for code in range(256))


def porter_stem(word: str) -> str:
    """Stem a lower-case word of three letters or more."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    word = _without_participle(_without_plural(word))
    if word.endswith("y") and len(word) > 2 and _shape(word[:-1]).endswith("c"):
        word = word[:-1] + "i"
    word = _replaced(_step_2(word), _STEP_3, 1)
    if word.endswith(("sion", "tion")):
        word = word[:-3] if _measure(word[:-3]) > 1 else word
    else:
        word = _replaced(word, _STEP_4, 2)
    if word.endswith("e") and _measure(word[:-1]) > _ends_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _shape(word: str) -> str:
    """Write a v for each vowel and a c for each consonant. After a consonant, y is a vowel."""
    if "y" not in word:
        return word.encode("ascii", "replace").translate(_SHAPES).decode()
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape.endswith("c")) else "c"
    return shape


def _measure(stem: str) -> int:
    """Return the paper's m: the number of vowel-consonant sequences."""
    return _shape(stem).count("vc")


def _ends_short(stem: str) -> bool:
    """Test the paper's condition *o: the stem ends consonant, vowel, consonant."""
    shape = _shape(stem)
    return shape == "vc" or (shape.endswith("cvc") and stem[-1] not in "wxy")


def _replaced(word: str, step: Step, least: int) -> str:
    """Replace the longest suffix that matches, if the rest has a measure of at least `least`."""
    for old, new in step.get(word[-2:], ()):
        if word.endswith(old):
            return word[: -len(old)] + new if _measure(word[: -len(old)]) >= least else word
    return word


def _without_plural(word: str) -> str:
    if word.endswith("sses") or (word.endswith("ies") and len(word) != 4):
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


def _without_participle(word: str) -> str:
    if word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    stem = word.removesuffix("ed" if word.endswith("ed") else "ing")
    if stem == word or "v" not in _shape(stem):
        return word
    if stem[-2:] == 2 * stem[-1] and _shape(stem).endswith("c"):
        return stem if stem[-1] in "lsz" else stem[:-1]
    return stem + "e" if stem.endswith(("at", "bl", "iz")) or (_measure(stem) == 1 and _ends_short(stem)) else stem


def _step_2(word: str) -> str:
    if word.endswith("alli") and _measure(word[:-4]):
        word = word[:-2]
    if word.endswith("logi"):
        return word[:-1] if _measure(word[:-3]) else word
    return _replaced(word, _STEP_2, 1)
