"""Words in any script, by Unicode's classes of characters and ICU's dictionaries."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

SPACELESS = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U000323af"
)
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese, for a class of characters."""

_HAS_SPACELESS = re.compile(f"[{SPACELESS}]")
_ACCENT = re.compile("[\u0300-\u036f]")
_SAMPLED = 5000
_NOT_LATIN = re.compile(r"[^\W\d_\0-\u036f\u1e00-\u218f\ufb00-\ufb06]")
CHUNK = re.compile(r"\S+")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
# Hints to a typesetter, the vowel marks of Hebrew and Arabic, and Hindi's nukta, which many writers leave out.
_OPTIONAL = re.compile("[\xad\u200c-\u200f\u2060\ufeff\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u0652\u0670\u093c]")
_IDEOGRAPH = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff1f]"
_WRAP = re.compile(rf"(?<={_IDEOGRAPH})[ \t\r]*\n\s*(?={_IDEOGRAPH})")


def is_spaceless(text: str) -> bool:
    """Tell whether any of it is in a script that has no spaces between words."""
    return not text.isascii() and _HAS_SPACELESS.search(text) is not None


def script_of(text: str) -> str | None:
    """Name the script of the first letter that is not Latin, such as "CYRILLIC". Kana count as "CJK"."""
    found = None if text.isascii() else _NOT_LATIN.search(text)
    name = unicodedata.name(found[0], "").partition(" ")[0] if found else None
    return "CJK" if name and name.startswith(("HIRAGANA", "KATAKANA")) else name


def folded(text: str) -> str:
    """Lower the case, and give accents, ligatures and wide letters one encoding."""
    if text.isascii():
        return text.lower()
    text = without_optional(unicodedata.normalize("NFKC", text)).replace("\u200b", " ").lower()
    # NFKC takes a vowel of Thai and of Lao apart, and ICU's dictionaries have it whole. "İ" leaves its dot behind.
    return text.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3").replace("i\u0307", "i")


def without_optional(text: str) -> str:
    return _OPTIONAL.sub("", text)


def without_wraps(text: str) -> str:
    """Take out the line breaks inside Chinese or Japanese, which stand for no space."""
    return text if text.isascii() else _WRAP.sub("", text)


def without_accents(word: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", word))


def tokens_of(text: str) -> list[str]:
    """Split a text into words and single marks. A vowel sign or an accent stays in its word."""
    runs = _token().findall(text)
    if not is_spaceless(text):
        return runs
    return [word for run in runs for word in (_dictionary_words(run) if is_spaceless(run) else (run,))]


def word_ends(text: str) -> Iterator[int]:
    """Yield the end of each word: what stands between spaces, or a dictionary's word in a script without any."""
    for chunk in CHUNK.finditer(text):
        if not is_spaceless(chunk[0]):
            yield chunk.end()
            continue
        end = chunk.start()
        for piece in _dictionary_words(chunk[0]):
            end += len(piece)
            if any(map(str.isalnum, piece)):
                yield end


def direction(text: str) -> str:
    """Return "rtl" if a third of the letters run leftwards. A browser would go by the first, maybe a name's."""
    kinds = Counter(map(unicodedata.bidirectional, text[:_SAMPLED]))
    return "rtl" if 2 * (kinds["R"] + kinds["AL"]) > kinds["L"] else "ltr"


def encodable(text: str) -> str:
    """Replace each half of a character, which some libraries refuse."""
    return _HALF_CHARACTER.sub("\ufffd", text)


def _dictionary_words(run: str) -> Iterator[str]:
    from icu4py.breakers import WordBreaker

    return iter(WordBreaker(encodable(run), "und"))


@cache
def _token() -> Any:
    """Compile the pattern of a token. `re` has no class for the vowel marks of Hindi and Thai."""
    import regex

    return regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*|\S")
