"""Features that compare a sentence with the rest of its document."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.data.featurizer import Features, Featurizer, VocabularyFeaturizer
from summkit.data.shard import Sentences, Shard
from summkit.extractive.methods.grams import Grams
from summkit.extractive.sentence_features import FeatureInputs, Measured, SentenceFeature
from summkit.runtime.devices.collating import collated, column
from summkit.text.numbering import numbered
from summkit.topics import Topics

_OPENING_SENTENCES = 3


@SentenceFeature.register("centrality")
class Centrality(Measured):
    """How much of a sentence recurs elsewhere in the document and in its opening, and how much it is first to say."""

    figures = 10

    @staticmethod
    def measure(shard: Shard) -> Iterator[Sequence[np.ndarray]]:
        # Where words have many forms, one form seldom recurs. English models were trained on the forms.
        _, terms = numbered(map(shard.language.stem, shard.words) if shard.language.is_inflected else shard.words)
        for source in shard.sources:
            words = source.keeping(shard.is_content[source.tokens])
            content = Sentences(terms[words.tokens], words.lengths)
            yield [*_recurrence(Grams.of(content, 1)), *_recurrence(Grams.of(content, 2))]


def _recurrence(grams: Grams) -> Iterator[np.ndarray]:
    others, new = (grams.counts - 1)[grams.numbers], grams.copies == 0
    in_opening = (grams.sentences[grams.firsts] < _OPENING_SENTENCES)[grams.numbers] & ~new
    logs = np.log1p(grams.counts - 1).take(grams.numbers)
    weights = logs / (logs.sum() + 1) * len(others)
    for values in (weights, others > 0, in_opening, new, new * weights):
        yield 2 * np.bincount(grams.sentences, values, len(grams.sizes)) / (grams.sizes + 2)


@SentenceFeature.register("topics")
class TopicCloseness(SentenceFeature):
    """How close the topics of a sentence's words are to the document's mixture."""

    needs_topics = True

    def __init__(self, inputs: FeatureInputs) -> None:
        super().__init__()
        assert inputs.topic_words is not None
        self.vocabulary = inputs.topic_words
        self.project = nn.Linear(2, inputs.output_size, bias=False)
        nn.init.normal_(self.project.weight, std=0.1)

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        return [_TopicWords(self.vocabulary, max_sentences)]

    def forward(self, rows: Sequence[Features], topics: Topics | None) -> Tensor:
        assert topics is not None
        ids, starts, owners = collated(_topic_words, rows, topics.mixture.device)
        with torch.no_grad():
            given_word = functional.normalize(topics.topic_words.T, p=1, dim=1).contiguous()
            loads = functional.embedding_bag(ids, given_word, starts, mode="mean")
            mixtures = topics.mixture[owners]
            lift = ((loads * mixtures).sum(1) * mixtures.shape[1]).log1p()
        return self.project(torch.stack([2 * functional.cosine_similarity(loads, mixtures), lift], dim=1))


def _topic_words(rows: Sequence[Features]) -> tuple[Tensor, Tensor, Tensor]:
    """The words' ids, and each sentence's first word and its document."""
    lengths = column(rows, "topic_lengths").long()
    owners = np.repeat(np.arange(len(rows)), [len(row["topic_lengths"]) for row in rows])
    return column(rows, "topic_ids").long(), lengths.cumsum(0) - lengths, torch.from_numpy(owners)


class _TopicWords(VocabularyFeaturizer):
    name = "topic_ids"

    def __call__(self, shard: Shard) -> Iterator[Features]:
        table = self.vocabulary.ids(shard.words, missing=-1)
        for source in shard.sources:
            read = source.first(self.max_sentences)
            known = Sentences(table[read.tokens], read.lengths).keeping(table[read.tokens] >= 0)
            yield {"topic_ids": known.tokens, "topic_lengths": known.lengths}
