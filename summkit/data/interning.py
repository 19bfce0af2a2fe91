"""`tokenize` for many sentences at once, without making a Python string of each token."""

import sys
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import pyarrow as pa

from summkit.data.batching import chunks

_MARK, _LETTER, _SPACE = range(3)
_CODE = ("utf-32-le", "surrogatepass")
# Few enough that each pass over them stays in a processor's cache.
_CHARACTERS_AT_ONCE = 1 << 17


def number_tokens(sentences: Iterable[str]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The distinct tokens in order of appearance, every token as an index into them, and each sentence's length."""
    cut = [_cut(chunk) for chunk in chunks(map(str.lower, sentences), len, _CHARACTERS_AT_ONCE, sys.maxsize)]
    pieces, lengths = zip(*cut or [_cut([])], strict=True)
    numbered = pa.chunked_array(pieces).dictionary_encode().combine_chunks()
    words = [word.decode(*_CODE) for word in numbered.dictionary.to_pylist()]
    return words, numbered.indices.to_numpy(), np.concatenate(lengths)


def _cut(sentences: Sequence[str]) -> tuple[pa.Array, np.ndarray]:
    """The tokens, at four bytes a character, and how many each sentence has."""
    codes = np.frombuffer(" ".join(["", *sentences]).encode(*_CODE), dtype="<u4")
    kinds = _kinds().take(codes)
    places = np.flatnonzero(kinds != _SPACE)
    starts = np.flatnonzero((kinds.take(places) & kinds.take(places - 1)) != _LETTER)
    offsets = np.append(starts, len(places)).astype(np.int32) * codes.itemsize
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(codes.take(places))]
    edges = np.cumsum([0, *(len(sentence) + 1 for sentence in sentences)])
    lengths = np.diff(np.searchsorted(places.take(starts), edges)).astype(np.int32)
    return pa.Array.from_buffers(pa.binary(), len(starts), buffers), lengths


@cache
def _kinds() -> np.ndarray:
    """Of every code point."""
    characters = np.arange(sys.maxunicode + 1, dtype=np.uint32).view("U1")
    return (np.strings.isalnum(characters) * _LETTER + np.strings.isspace(characters) * _SPACE).astype(np.uint8)
