"""The codes and the names of languages."""

import re
from collections.abc import Collection
from functools import cache

from summkit.runtime.errors import SummkitError

AUTO = "auto"
UNKNOWN = "und"
JOINER = "+"

# Other codes, the detector's and people's, for the same rules.
ISO_CODES = {"iw": "he", "jw": "jv", "nb": "no", "fil": "tl"} | dict.fromkeys(["zh-Hant", "cmn", "yue"], "zh")


def name_of(code: str) -> str:
    """Return a language's English name."""
    return " and ".join(_names().get(each, f"'{each}'") for each in code.split(JOINER))


def checked_code(typed: str, registered: Collection[str]) -> str:
    """Return the code for what a user typed: "DE", "de-CH", "deu" and "German" all give "de"."""
    if not isinstance(typed, str):
        raise SummkitError(f"A language is a code such as 'de', or '{AUTO}', and not {typed!r:.60}.")
    if typed.strip().lower() == AUTO:
        return AUTO
    return JOINER.join(dict.fromkeys(_one_code(each.strip(), registered) for each in typed.split(JOINER)))


def _one_code(typed: str, registered: Collection[str]) -> str:
    if typed in registered:
        return typed
    from icu4py.locale import Locale

    first = re.split(r"[-_.]", typed.lower())[0]
    code = Locale(first).language if first.isascii() and first.isalpha() and len(first) == 3 else first
    code = ISO_CODES.get(code, code)
    if first == UNKNOWN or code in registered or code in _names():
        return code or UNKNOWN
    if named := [each for each, name in _names().items() if name.lower() == typed.lower()]:
        return named[0]
    raise SummkitError(
        f"{typed[:40]!r} is no language that summkit knows. Give a code such as {', '.join(registered)}; "
        f"or {AUTO}; or {UNKNOWN} for Unicode's general rules."
    )


@cache
def _names() -> dict[str, str]:
    import pycld2

    names = {ISO_CODES.get(code, code): name.replace("_", " ").title() for name, code in reversed(pycld2.LANGUAGES)}
    names |= {"zh": "Chinese", UNKNOWN: "an unknown language"}
    return {code: name for code, name in names.items() if code not in ("un", "xxx")}
