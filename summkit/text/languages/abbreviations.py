"""Each language's abbreviations, from the lists of Unicode's CLDR and of sentencex.

Neither library shows its list, so each is asked whether a sentence would end after the word.
"""

from functools import lru_cache

# Common ones that both lists lack.
_UNLISTED = {
    "es": "aprox atte cmdte cnel coord ctra dcho edif hosp izda lcdo máx mín mtra pdta pdte prov secr sgto tfno tte",
    "nl": "mevr",
    "pt": "depto",
}
_ENDINGS = ("a", "s", "as", "es")


@lru_cache(maxsize=50_000)
def is_abbreviation(word: str, code: str) -> bool:
    """Tell whether a list has the word, which lacks its stop. A title may have a capital, and an ending as "Profa"."""
    forms = {word, word.lower()} if word.istitle() else {word}
    if word.istitle() and code in ("es", "pt"):
        stems = {word.removesuffix(ending) for ending in _ENDINGS}
        forms |= {stem for stem in stems if len(stem) > 3 and stem[-1] not in "aeiou"}
    unlisted = _UNLISTED.get(code, "").split()
    return any(form in unlisted or in_sentencex(form, code) or _in_cldr(form, code) for form in forms)


def in_sentencex(word: str, code: str) -> bool:
    import sentencex

    return len(sentencex.get_sentence_boundaries(code, f"{word}. Xa b")) == 1


def _in_cldr(word: str, code: str) -> bool:
    """Ask ICU. It also takes "llamar." for "mar.", so the word counts only if it needs its first letter."""
    from icu4py.breakers import SentenceBreaker

    def goes_on(ending: str) -> bool:
        return len(list(SentenceBreaker(f"{ending}. Xa b", f"{code}@ss=standard"))) == 1

    return goes_on(word) and not goes_on(word[1:])
