"""The tokens of many sentences at once. English ones are found without making a Python string of each."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise, repeat

import numpy as np

from summkit.text import Language
from summkit.text.languages.english import ENGLISH
from summkit.text.numbering import numbered

try:
    import pyarrow as pa
except ModuleNotFoundError:  # The small install, whose oracle then finds the same tokens more slowly.
    pa = None

_MARK, _LETTER, _SPACE = range(3)
_CODE = ("utf-8", "surrogatepass")
# Few enough that each pass over them stays in a processor's cache.
_CHARACTERS_AT_ONCE = 1 << 16

# Of each byte. Those past ASCII are looked at apart.
_KINDS = bytes(_SPACE if each.isspace() else each.isalnum() for each in map(chr, range(256)))


def number_tokens(sentences: Iterable[str], language: Language = ENGLISH) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The distinct tokens in order of appearance, every token as an index into them, and each sentence's length."""
    if not (language.has_simple_tokens and pa):
        split = list(map(language.tokens, sentences))
        return *numbered(chain.from_iterable(split)), np.fromiter(map(len, split), np.int32)
    encoded = list(map(str.encode, map(str.lower, sentences), repeat(_CODE[0]), repeat(_CODE[1])))
    edges = np.cumsum([-1, *map(len, encoded)]) + np.arange(1, len(encoded) + 2)
    bounds = [*np.flatnonzero(np.diff(edges[:-1] // _CHARACTERS_AT_ONCE, prepend=-1)).tolist(), len(encoded)]
    cut = [_cut(encoded[first:after], edges[first : after + 1] - edges[first]) for first, after in pairwise(bounds)]
    pieces, lengths = zip(*cut or [_cut([], edges)], strict=True)
    chunks = pa.chunked_array(pieces).dictionary_encode().chunks
    words = [word.decode(*_CODE) for word in chunks[-1].dictionary.to_pylist()] if chunks else []
    tokens = (np.frombuffer(each.indices.buffers()[1], np.int32, len(each)) for each in chunks if len(each))
    return words, np.concatenate([np.empty(0, np.int32), *tokens]), np.concatenate(lengths)


def _cut(sentences: Sequence[bytes], edges: np.ndarray) -> tuple["pa.Array", np.ndarray]:
    """The tokens, and how many each sentence has. `edges` is where each begins, with a space before it."""
    text = b" ".join([b"", *sentences])
    kinds = np.frombuffer(bytearray(text.translate(_KINDS)), np.uint8)
    inner = np.empty(0, np.intp) if text.isascii() else _classify_others(text, kinds)
    kept = kinds[1:] != _SPACE
    opens = kept & ((kinds[1:] & kinds[:-1]) != _LETTER)
    opens[inner - 1] = False
    starts = np.flatnonzero(opens)
    closes = kept & np.append(opens[1:] | ~kept[1:], True)[: len(kept)]
    offsets = np.zeros(len(starts) + 1, np.int32)
    np.cumsum(np.flatnonzero(closes) - starts + 1, out=offsets[1:])
    letters = np.frombuffer(text, np.uint8)[1:].compress(kept)
    lengths = np.diff(np.searchsorted(starts, edges)).astype(np.int32)
    return pa.Array.from_buffers(
        pa.binary(), len(starts), [None, pa.py_buffer(offsets), pa.py_buffer(letters)]
    ), lengths


def _classify_others(text: bytes, kinds: np.ndarray) -> np.ndarray:
    """Give the bytes of characters past ASCII their kinds. Returns the places of those that open no character."""
    codes = np.frombuffer(text, np.uint8)
    places = np.flatnonzero(codes > 127)
    opening = codes[places] >= 0xC0
    characters = np.frombuffer(codes[places].tobytes().decode(*_CODE).encode("utf-32-le", _CODE[1]), "<U1")
    found = np.strings.isalnum(characters) * _LETTER + np.strings.isspace(characters) * _SPACE
    kinds[places] = found[np.cumsum(opening) - 1]
    return places[~opening]
