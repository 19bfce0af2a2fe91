"""A document's sentences as hashed stems."""

import zlib
from dataclasses import dataclass
from functools import cache

import numpy as np

from summkit.data.shard import Sentences
from summkit.extractive.methods.extract_search import ORDERS
from summkit.extractive.methods.grams import Grams
from summkit.text import Candidates, Language
from summkit.text.term_counts import TermCounts, WordMemo


@dataclass(frozen=True)
class Stemmed:
    """The stems that ROUGE would see in each sentence, which has its speaker's name as it would in a summary."""

    candidates: Candidates
    text: Sentences
    hashes: np.ndarray  # For each distinct stem, in rising order: its hash,
    is_content: np.ndarray  # and whether it is a content word's.
    grams: list[Grams]  # Of each order.

    @classmethod
    def of(cls, candidates: Candidates) -> "Stemmed":
        language, table = candidates.language, candidates.term_counts
        if candidates.turns:
            table = TermCounts.of(list(map(candidates.labelled, range(len(candidates.spans)))), language)
        hashes, stems = np.unique(_hashes(table.words, language), return_inverse=True)
        is_content = np.zeros(len(hashes), dtype=bool)
        is_content[stems] = table.is_content[table.word_terms]
        text = Sentences(stems[table.tokens], table.lengths)
        return cls(candidates, text, hashes, is_content, [Grams.of(text, order) for order in ORDERS])

    @property
    def eligible(self) -> np.ndarray:
        """Whether each sentence may be picked."""
        candidates = self.candidates
        return np.array(candidates.eligible) if candidates.outline else np.ones(len(candidates.spans), dtype=bool)

    def reference(self) -> Sentences:
        """Return the first reference in the same stems. Those that the document lacks all get one further number."""
        language = self.candidates.language
        hashes = _hashes(language.words(self.candidates.references[0]), language)
        places = self.hashes.searchsorted(hashes)
        known = np.append(self.hashes, -1)[places] == hashes
        return Sentences(np.where(known, places, len(self.hashes)), np.array([len(hashes)]))


def _hashes(words: list[str], language: Language) -> np.ndarray:
    return np.fromiter(map(_hashes_of(language).__getitem__, words), np.int64, len(words))


@cache
def _hashes_of(language: Language) -> WordMemo[int]:
    return WordMemo(lambda word: zlib.crc32(language.stem(word).encode(errors="replace")))
