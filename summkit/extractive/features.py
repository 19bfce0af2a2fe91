"""What the extractor reads from the prepared cache."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Sentences, Shard
from summkit.text.tokens import stem
from summkit.text.vocabulary import Vocabulary

PADDING, UNKNOWN = 0, 1

LabelMeasure = Literal["recall", "f1"]


def commonest_words(corpus: Corpus, size: int, min_count: int) -> list[str]:
    counted = corpus.word_counts
    return ["<pad>", "<unk>", *counted.words[: min(size, int((counted.counts >= min_count).sum()))]]


class WordIds(Featurizer):
    """The first sentences' word ids, each sentence cut to `max_tokens` if that is given."""

    name = "word_ids"

    def __init__(self, vocabulary: Vocabulary, max_sentences: int, max_tokens: int | None) -> None:
        self.vocabulary = vocabulary
        self.max_sentences = max_sentences
        self.max_tokens = max_tokens

    def settings(self) -> Any:
        return [self.vocabulary.digest, self.max_sentences, self.max_tokens]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        table = self.vocabulary.ids(shard.words, UNKNOWN).astype(np.min_scalar_type(len(self.vocabulary)))
        for source in shard.sources:
            read = source.first(self.max_sentences)
            if self.max_tokens and read.lengths.max() > self.max_tokens:
                starts = np.repeat(np.cumsum(read.lengths) - read.lengths, read.lengths)
                read = read.keeping(np.arange(len(read.tokens)) - starts < self.max_tokens)
            yield {"word_ids": table[read.tokens], "sentence_lengths": read.lengths}


def stemmed(shard: Shard, max_sentences: int) -> Iterator[tuple[Sentences, Sentences]]:
    """Each document's first sentences and its summary as ROUGE sees them: stems, without punctuation."""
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


def rouge_l_table(source: Sentences, summary: Sentences, measure: LabelMeasure) -> np.ndarray:
    """ROUGE-L of every pair: (summary sentences, source sentences)."""
    common = cdist(summary.lists(), source.lists(), scorer=LCSseq.similarity, dtype=np.int32)
    if measure == "recall":
        return common / summary.lengths[:, None]
    return 2 * common / (summary.lengths[:, None] + source.lengths)


class Labels(Featurizer):
    """For each reference sentence in order, the unused source sentence with the best ROUGE-L."""

    name = "labels"

    def __init__(self, max_sentences: int, measure: LabelMeasure) -> None:
        self.max_sentences = max_sentences
        self.measure = measure

    def settings(self) -> Any:
        return [self.max_sentences, self.measure]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for source, summary in stemmed(shard, self.max_sentences):
            labels: list[int] = []
            for scores in rouge_l_table(source, summary, self.measure)[: len(source.lengths)]:
                scores[labels] = -1
                labels.append(int(scores.argmax()))
            # A summary without words ties every sentence, and a tie goes to the first.
            yield {"labels": np.array(labels or [0], dtype=np.int32)}
