"""Tokenizing a group of documents at once. Such a shard is the unit of preparing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from operator import itemgetter

import numpy as np

from summkit.runtime.batching import chunks
from summkit.text import Candidates, Language
from summkit.text.languages.english import ENGLISH
from summkit.text.splitting.rules import SUMMARY_SPLITTER
from summkit.text.vocabulary import numbered

try:
    import pyarrow as pa
except ModuleNotFoundError:  # The small install, whose oracle then finds the same tokens more slowly.
    pa = None

_MARK, _LETTER, _SPACE = range(3)
_KINDS = bytes(_SPACE if each.isspace() else each.isalnum() for each in map(chr, range(256)))
_CODE = ("utf-8", "surrogatepass")
_BYTES_AT_ONCE = 1 << 16  # Few enough that each pass over them stays in a processor's cache.


@dataclass(frozen=True)
class Sentences:
    """Sentences laid end to end: all their tokens in one array, and each one's length in another."""

    tokens: np.ndarray
    lengths: np.ndarray

    def first(self, sentences: int) -> "Sentences":
        lengths = self.lengths[:sentences]
        return Sentences(self.tokens[: lengths.sum()], lengths)

    def keeping(self, kept: np.ndarray) -> "Sentences":
        """Keep only the tokens where `kept` is true. Every sentence stays, even if it is now empty."""
        places = np.flatnonzero(kept)
        ends = places.searchsorted(self.lengths.cumsum()).astype(np.int32)
        ends[1:] -= ends[:-1].copy()
        return Sentences(self.tokens.take(places), ends)

    def lists(self) -> list[list[int]]:
        tokens, ends = self.tokens.tolist(), np.cumsum(self.lengths).tolist()
        return [tokens[start:end] for start, end in zip([0, *ends], ends, strict=False)]


@dataclass(frozen=True)
class Shard:
    """Tokenized documents, as a `Featurizer` is given them.

    Tokens are indexes into the shard's own `words`, so any vocabulary, bag or stemming is one table lookup.
    """

    words: Sequence[str]
    documents: Sequence[Candidates]
    sources: Sequence[Sentences]
    summaries: Sequence[Sentences]
    """The first reference of each document."""
    language: Language = ENGLISH
    """The model's, whatever the documents are in, since its vocabulary is of that language's tokens."""

    @cached_property
    def is_word(self) -> np.ndarray:
        """For each of `words`, whether it is no mark."""
        return np.fromiter(map(str.isalnum, map(itemgetter(0), self.words)), bool, len(self.words))

    @cached_property
    def is_content(self) -> np.ndarray:
        """For each of `words`, whether it is a content word."""
        return np.fromiter(map(self.language.is_content_word, self.words), bool, len(self.words))

    @classmethod
    def tokenize(cls, documents: Sequence[Candidates], language: Language = ENGLISH) -> "Shard":
        texts = [document.sentences for document in documents] + list(map(summary_sentences, documents))
        words, tokens, lengths = number_tokens(chain.from_iterable(texts), language)
        sentences = np.cumsum([0, *map(len, texts)])
        starts = np.concatenate([[0], np.cumsum(lengths)])
        rows = [Sentences(tokens[starts[a] : starts[b]], lengths[a:b]) for a, b in pairwise(sentences.tolist())]
        return cls(words, documents, rows[: len(documents)], rows[len(documents) :], language)


def summary_sentences(document: Candidates) -> list[str]:
    """Split the first reference into sentences."""
    return Candidates.split(next(iter(document.references), ""), SUMMARY_SPLITTER, language=document.language).sentences


def number_tokens(sentences: Iterable[str], language: Language = ENGLISH) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Return the distinct tokens in order of appearance, every token as an index into them, and the lengths.

    Simple tokens are cut from the text's bytes. That makes no Python string of each, and is three times as fast.
    """
    if not (language.has_simple_tokens and pa):
        split = list(map(language.tokens, sentences))
        return *numbered(chain.from_iterable(split)), np.fromiter(map(len, split), np.int32)
    encoded = [sentence.lower().encode(*_CODE) for sentence in sentences]
    groups = list(chunks(encoded, len, _BYTES_AT_ONCE, len(encoded))) or [[]]
    pieces, lengths = zip(*map(_cut, groups), strict=True)
    arrays = pa.chunked_array(pieces).dictionary_encode().chunks
    words = [word.decode(*_CODE) for word in arrays[-1].dictionary.to_pylist()] if arrays else []
    tokens = (np.frombuffer(each.indices.buffers()[1], np.int32, len(each)) for each in arrays if len(each))
    return words, np.concatenate([np.empty(0, np.int32), *tokens]), np.concatenate(lengths, dtype=np.int32)


def _cut(sentences: Sequence[bytes]) -> tuple["pa.Array", np.ndarray]:
    """Return the tokens, and how many each sentence has."""
    text = b" ".join([b"", *sentences])
    kinds = np.frombuffer(bytearray(text.translate(_KINDS)), np.uint8)
    inside_characters = _classify_past_ascii(text, kinds)
    kept = kinds[1:] != _SPACE
    opens = kept & ((kinds[1:] & kinds[:-1]) != _LETTER)
    opens[inside_characters - 1] = False
    starts = np.flatnonzero(opens)
    ends = np.flatnonzero(kept & np.append(opens[1:] | ~kept[1:], True)[: len(kept)]) + 1
    offsets = np.concatenate([[0], np.cumsum(ends - starts)])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(np.frombuffer(text, np.uint8)[1:].compress(kept))]
    lengths = np.diff(starts.searchsorted(np.cumsum([0, *(len(sentence) + 1 for sentence in sentences)])))
    return pa.Array.from_buffers(pa.large_binary(), len(starts), buffers), lengths


def _classify_past_ascii(text: bytes, kinds: np.ndarray) -> np.ndarray:
    """Give the bytes of characters past ASCII their kinds, and return the places of those that open no character."""
    codes = np.frombuffer(text, np.uint8)
    places = np.flatnonzero(codes > 127)
    opening = codes[places] >= 0xC0
    characters = np.frombuffer(codes[places].tobytes().decode(*_CODE).encode("utf-32-le", _CODE[1]), "<U1")
    found = np.strings.isalnum(characters) * _LETTER + np.strings.isspace(characters) * _SPACE
    kinds[places] = found[np.cumsum(opening) - 1]
    return places[~opening]
