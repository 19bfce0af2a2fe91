"""Turning bytes into text, as the WHATWG Encoding Standard says: by a byte-order mark, or else by a label."""

import codecs
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

import webencodings
from pydantic import AfterValidator

from summkit.runtime.errors import SummkitError, caller, option

_WIDER = {"gbk": "gb18030", "euc_jp": "euc_jis_2004"}
"""Python's codecs on the left lack characters that the standard has, such as ①."""


def codec_for(start: bytes, label: str) -> str:
    """Name Python's codec for a text with these first bytes. An unknown label raises `LookupError`."""
    return _codec_for(start[:3] if start[:1] >= b"\xef" else b"", label)  # No byte-order mark begins lower.


@lru_cache(maxsize=256)
def _codec_for(start: bytes, label: str) -> str:
    standard = webencodings.lookup(label) or webencodings.lookup(codecs.lookup(label).name)
    if not standard or standard.name == "replacement":  # Browsers read neither cp437 nor ISO-2022-KR.
        return label
    codec = webencodings.decode(start, standard, "ignore")[1].codec_info.name
    return _WIDER.get(codec, codec)


def decoded(content: bytes, name: str, encoding: str, declared: str | None = None) -> str:
    """Decode a whole text. Where it is not valid in `encoding`, the label that it declares counts."""
    try:
        if (encoding := codec_for(content, encoding)) == "iso2022_jp":  # Python has ① only in a later edition's set.
            return content.replace(b"\x1b$B", b"\x1b$(Q").replace(b"\x1b(J", b"\x1b(B").decode("iso2022_jp_2004")
        return text_start(content.decode(encoding))
    except (UnicodeError, LookupError) as error:
        if declared:
            return decoded(content, name, declared)
        raise not_text(name, encoding, error) from error


def text_start(text: str) -> str:
    """Remove the byte-order mark from a file's first characters, and check that they are text."""
    if "\0" in text[:100]:
        raise UnicodeError("it holds zero bytes")
    return text.removeprefix("\ufeff")


def checked_encoding(name: str) -> str:
    with suppress(LookupError):
        "".encode(codec_for(b"", name))
        return name
    raise ValueError(f"'{name}' is not a text encoding; common ones are utf-8, utf-16 and cp1252")


Encoding = Annotated[str, AfterValidator(checked_encoding)]


def not_text(where: str, encoding: str, cause: object) -> SummkitError:
    if caller() == "page":
        return SummkitError(f"{where} is not {encoding} text. Open it, and save it as UTF-8.")
    advice = f"Name its encoding with {option('encoding')} (such as cp1252 or shift_jis), or save it as UTF-8."
    return SummkitError(f"{where} is not {encoding} text ({cause}). {advice}")
