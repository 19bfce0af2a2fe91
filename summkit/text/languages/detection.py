"""Which language a text is in, by Chromium's detector, CLD2. It loads in milliseconds, and takes microseconds."""

import re
from collections import Counter

from summkit.text.languages.codes import ISO_CODES, UNKNOWN
from summkit.text.letters import without_optional

_PIECE = 400
_FIRST_PIECES, _MORE_PIECES = 3, 24
# CLD2 refuses control characters and what Unicode leaves unassigned for good.
_REFUSED = re.compile(
    "[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef"
    + "".join(chr(plane << 16 | last) for plane in range(17) for last in (0xFFFE, 0xFFFF))
    + "]"
)
_LETTER = re.compile(r"[^\W\d_]")
_LATIN = re.compile("[A-Za-z\xc0-\u024f\u1e00-\u1eff]")
# Scots, Klingon and Pig Latin are what it calls odd English.
_CODES = ISO_CODES | dict.fromkeys(["sco", "tlh", "zzp"], "en")


def detected(text: str) -> dict[str, int]:
    """Return each language's percentage, the largest first, or nothing where Latin letters leave a doubt."""
    found = _shares(_sample(text, _FIRST_PIECES))
    if list(found) == ["en"] or len(text) <= _PIECE * _FIRST_PIECES:
        return found
    return _shares(_sample(text, _MORE_PIECES))


def likeliest(text: str) -> str | None:
    """Return the code of the language that has the largest share."""
    return next(iter(detected(text)), None)


def is_latin(text: str) -> bool:
    """Tell whether at least half of its letters are Latin."""
    sample = _sample(text, _MORE_PIECES)
    return sample.isascii() or 2 * len(_LATIN.findall(sample)) >= len(_LETTER.findall(sample))


def _sample(text: str, pieces: int) -> str:
    """Take pieces from all over the text, since a paper may open with an abstract in English."""
    step = len(text) // pieces
    return text if step <= _PIECE else " ".join(text[start : start + _PIECE] for start in range(0, pieces * step, step))


def _shares(sample: str) -> dict[str, int]:
    import pycld2

    sample = sample if sample.isascii() else without_optional(sample)  # With its vowels, Arabic looks like Sindhi.
    try:
        reliable, _, found = pycld2.detect(sample, isPlainText=True)
    except (pycld2.error, ValueError):
        reliable, _, found = pycld2.detect(sample := _REFUSED.sub(" ", sample), isPlainText=True)
    if not reliable:
        if is_latin(sample) and not (len(sample) > _PIECE and found[0][1] != "un"):
            return {}
        found = pycld2.detect(sample, isPlainText=True, bestEffort=True)[2]
    shares = Counter[str]()
    for _, code, percentage, _ in found:
        if code != "un":
            shares[UNKNOWN if code.startswith("xx") else _CODES.get(code, code)] += percentage
    return dict(shares.most_common()) or ({} if is_latin(sample) else {UNKNOWN: 100})
