"""Turning bytes into text, as the WHATWG Encoding Standard says: by a byte-order mark, or else by a label."""

import codecs
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any

import webencodings
from pydantic import AfterValidator

from summkit.runtime.errors import SummkitError, caller, option

_WIDER = {"gbk": "gb18030", "euc_jp": "euc_jis_2004", "iso2022_jp": "iso2022_jp_web"}
"""Python's codecs on the left lack characters that the standard has, such as ①."""


class _Iso2022Jp(codecs.BufferedIncrementalDecoder):
    """Decodes ISO-2022-JP with the character set of its 2004 edition, in which alone Python has ①."""

    def __init__(self, errors: str = "strict") -> None:
        super().__init__(errors)
        self.inner = codecs.getincrementaldecoder("iso2022_jp_2004")(errors)

    def reset(self) -> None:
        super().reset()
        self.inner.reset()

    def _buffer_decode(self, content: Any, errors: str, final: bool) -> tuple[str, int]:
        cut = content.find(b"\x1b", -2)  # An escape may go on in the next chunk.
        whole = content if final or cut < 0 else content[:cut]
        return self.inner.decode(whole.replace(b"\x1b$B", b"\x1b$(Q").replace(b"\x1b(J", b"\x1b(B"), final), len(whole)


def _find_codec(name: str) -> codecs.CodecInfo | None:
    def decode(content: Any, errors: str = "strict") -> tuple[str, int]:
        return _Iso2022Jp(errors).decode(bytes(content), True), len(content)

    if name != _WIDER["iso2022_jp"]:
        return None
    return codecs.CodecInfo(codecs.getencoder("iso2022_jp"), decode, incrementaldecoder=_Iso2022Jp, name=name)


codecs.register(_find_codec)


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
        return text_start(content.decode(encoding := codec_for(content, encoding)))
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
