"""Looking up the sentences that have a word."""

import numpy as np


class WordIndex:
    """Built from parallel arrays that say which sentence has which word, in the order of the sentences."""

    def __init__(self, sentences: np.ndarray, words: np.ndarray, sentence_count: int, word_count: int) -> None:
        order = words.argsort(kind="stable")
        self._sentences = sentences[order]
        self._firsts = words[order].searchsorted(np.arange(word_count + 1))
        self.sizes = np.bincount(sentences, minlength=sentence_count)
        """How many words each sentence has."""

    def sentences_with(self, words: np.ndarray) -> list[np.ndarray]:
        """Return each word's sentences, in order."""
        return [self._sentences[self._firsts[word] : self._firsts[word + 1]] for word in words.tolist()]

    def tally(self, groups: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Return the sentences that are in any of the groups, and the number of groups that each is in."""
        return np.unique(np.concatenate([self._sentences[:0], *groups]), return_counts=True)
