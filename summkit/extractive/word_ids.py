"""The extractor's vocabulary, and sentences as its ids."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.text.vocabulary import Vocabulary

PADDING, UNKNOWN = 0, 1


def commonest_words(corpus: Corpus, size: int, min_count: int) -> list[str]:
    counted = corpus.word_counts
    return ["<pad>", "<unk>", *counted.words[: min(size, int((counted.counts >= min_count).sum()))]]


@dataclass
class WordIds(Featurizer):
    """Gives the first sentences' word ids, each sentence cut to `max_tokens` if that is given."""

    name = "word_ids"
    vocabulary: Vocabulary
    max_sentences: int
    max_tokens: int | None

    def settings(self) -> Any:
        return [self.vocabulary.digest, self.max_sentences, self.max_tokens]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        table = self.vocabulary.ids(shard.words, UNKNOWN).astype(np.min_scalar_type(len(self.vocabulary)))
        for source in shard.sources:
            read = source.first(self.max_sentences)
            if self.max_tokens and read.lengths.max() > self.max_tokens:
                starts = np.repeat(np.cumsum(read.lengths) - read.lengths, read.lengths)
                read = read.keeping(np.arange(len(read.tokens)) - starts < self.max_tokens)
            yield {"word_ids": table.take(read.tokens), "sentence_lengths": read.lengths}
