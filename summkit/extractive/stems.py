"""Documents and summaries as ROUGE sees them: stems, without punctuation."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Sentences, Shard
from summkit.text.tokens import stem

LcsMeasure = Literal["recall", "f1"]


def stemmed(shard: Shard, max_sentences: int) -> Iterator[tuple[Sentences, Sentences]]:
    """Each document's first sentences, and its summary."""
    sources = [source.first(max_sentences) for source in shard.sources]
    used = np.bincount(np.concatenate([each.tokens for each in (*sources, *shard.summaries)]))
    table, numbers = np.full(len(shard.words), -1, dtype=np.int32), dict[str, int]()
    for index in np.flatnonzero(used).tolist():  # Stemming is slow, and long documents have many other words.
        if (word := shard.words[index]).isalnum():
            table[index] = numbers.setdefault(stem(word), len(numbers))

    def convert(sentences: Sentences) -> Sentences:
        tokens = table[sentences.tokens]
        return Sentences(tokens, sentences.lengths).keeping(tokens >= 0)

    for source, summary in zip(sources, shard.summaries, strict=True):
        words = convert(summary)
        yield convert(source), Sentences(words.tokens, words.lengths[words.lengths > 0])


class Stems(Featurizer):
    """The stems of a document's sentences and of its summary, numbered from zero within the document."""

    name = "stems"

    def __init__(self, max_sentences: int) -> None:
        self.max_sentences = max_sentences

    def settings(self) -> Any:
        return self.max_sentences

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for source, summary in stemmed(shard, self.max_sentences):
            _, numbers = np.unique(np.concatenate([source.tokens, summary.tokens]), return_inverse=True)
            source_stems, summary_stems = np.split(numbers.astype(np.int32), [len(source.tokens)])
            yield {
                "stems": source_stems,
                "stem_lengths": source.lengths,
                "summary_stems": summary_stems,
                "summary_stem_lengths": summary.lengths,
            }

    @staticmethod
    def source(row: Features) -> Sentences:
        return Sentences(row["stems"], row["stem_lengths"])

    @staticmethod
    def summary(row: Features) -> Sentences:
        """Empty when summarizing."""
        return Sentences(row["summary_stems"], row["summary_stem_lengths"])


def rouge_l_table(source: Sentences, summary: Sentences, measure: LcsMeasure) -> np.ndarray:
    """ROUGE-L of every pair: (summary sentences, source sentences)."""
    common = cdist(summary.lists(), source.lists(), scorer=LCSseq.similarity, dtype=np.int32)
    if measure == "recall":
        return common / summary.lengths[:, None]
    return 2 * common / (summary.lengths[:, None] + source.lengths)
