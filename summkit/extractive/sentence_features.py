"""Sentence features: cheap facts about a sentence that its words alone don't tell."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Component
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Sentences, Shard
from summkit.extractive.light.sentence_figures import COLUMNS, dense_figures
from summkit.extractive.light.stemmed import Stemmed
from summkit.extractive.methods.grams import Grams
from summkit.runtime.devices.collating import collated, column
from summkit.text import Language, Request
from summkit.text.structure.outline import prose_candidates
from summkit.text.vocabulary import Vocabulary, numbered
from summkit.topics import Topics
from summkit.topics.sentences import ContentWords

_OPENING_SENTENCES = 3
_HEADING_WORDS = 12
_HEADING_BUCKETS = 512


@dataclass(frozen=True)
class FeatureInputs:
    """Gives a feature the width of its vectors, and the topic model's vocabulary if the model has one."""

    output_size: int
    topic_words: Vocabulary | None


class SentenceFeature(Component, nn.Module, ABC):
    """Gives each sentence a vector, which is added to the sentence encoder's. Its constructor takes `FeatureInputs`.

    Examples:
        >>> SentencePosition(FeatureInputs(8, None))([{"sentenceposition_figures": np.ones(15, "f")}], None).shape
        torch.Size([3, 8])
    """

    kind = "sentence_feature"
    needs_topics: ClassVar[bool] = False

    @abstractmethod
    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        """Return the featurizers of what it reads from the rows."""

    @abstractmethod
    def forward(self, rows: Sequence[Features], topics: Topics | None) -> Tensor:
        """Return (sentences of all the rows, output size)."""


class Measured(SentenceFeature):
    """Projects a few cached figures, each of about unit size."""

    figures: ClassVar[int]

    def __init__(self, inputs: FeatureInputs) -> None:
        super().__init__()
        self.project = nn.Linear(self.figures, inputs.output_size, bias=False)
        nn.init.normal_(self.project.weight, std=0.1)
        self.column = f"{type(self).__name__.lower()}_figures"

    @staticmethod
    @abstractmethod
    def measure(shard: Shard) -> Iterator[Sequence[np.ndarray]]:
        """Yield, for each document, each figure of all of its sentences."""

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        return [_Measurements(self.column, self.measure, max_sentences)]

    def read(self, rows: Sequence[Features]) -> Tensor:
        return collated(column, rows, self.project.weight.device, self.column).view(-1, self.figures)

    def forward(self, rows: Sequence[Features], topics: Topics | None) -> Tensor:
        return self.project(self.read(rows))


@dataclass
class _Measurements(Featurizer):
    name: str
    measure: Callable[[Shard], Iterator[Sequence[np.ndarray]]]
    max_sentences: int

    def settings(self) -> Any:
        return self.max_sentences

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for figures in self.measure(shard):
            yield {self.name: np.stack(figures, axis=1, dtype=np.float32)[: self.max_sentences].ravel()}


@SentenceFeature.register("position")
class SentencePosition(Measured):
    """How far a sentence is from the start and from the end."""

    figures = 5

    @staticmethod
    def measure(shard: Shard) -> Iterator[Sequence[np.ndarray]]:
        for source in shard.sources:
            places = np.arange(count := len(source.lengths))
            yield 2 / (1 + places), 2 * places / count - 1, np.log1p(places) / 2, np.log(count - places) / 2, places < 3


@SentenceFeature.register("length")
class SentenceLength(Measured):
    """A sentence's word count, its share of punctuation, and whether it ends on a stop."""

    figures = 4

    @staticmethod
    def measure(shard: Shard) -> Iterator[Sequence[np.ndarray]]:
        is_word, is_closed = shard.is_word, shard.language.is_closed
        for document, source in zip(shard.documents, shard.sources, strict=True):
            words = source.keeping(is_word[source.tokens]).lengths
            unclosed = np.array([not is_closed(sentence) for sentence in document.sentences])
            yield np.log1p(words) - 3, words.clip(max=200) / 40, 3 - 3 * words / source.lengths.clip(1), unclosed


@SentenceFeature.register("section")
class Section(Measured):
    """The words of the heading above it, and how far it is from that heading and from its paragraph's start."""

    figures = 5

    def __init__(self, inputs: FeatureInputs) -> None:
        super().__init__(inputs)
        self.headings = nn.Embedding(_HEADING_BUCKETS, inputs.output_size)
        nn.init.zeros_(self.headings.weight)

    @staticmethod
    def measure(shard: Shard) -> Iterator[Sequence[np.ndarray]]:
        language = shard.language
        for document in shard.documents:
            ends = [0, *(end for _, end in document.spans)]
            opens = np.array(["\n" in document.text[a:b] for a, (b, _) in zip(ends, document.spans, strict=False)])
            opens[0] = True
            heads = opens & [
                not language.is_closed(each) and language.count_words(each) <= _HEADING_WORDS
                for each in document.sentences
            ]
            places = np.arange(len(heads))
            heading, paragraph = (np.maximum.accumulate(places * starts) for starts in (heads, opens))
            buckets = np.zeros(len(heads))
            buckets[heads] = [_bucket(document.sentences[place], language) for place in places[heads]]
            yield (
                buckets[heading],
                heads,
                np.log1p(places - heading) / 2,
                2 / (1 + places - heading),
                1 / (1 + places - paragraph),
            )

    def forward(self, rows: Sequence[Features], topics: Topics | None) -> Tensor:
        buckets, figures = self.read(rows).split([1, self.figures - 1], dim=1)
        return self.headings(buckets[:, 0].long()) + self.project(torch.cat([buckets.sign(), figures], dim=1))


def _bucket(heading: str, language: Language) -> int:
    """Hash a heading by its first word, so that "2. Methods" and "Method and materials" meet. Zero means none."""
    word = next(filter(language.can_name_section, language.tokens(heading)), "")
    return 1 + zlib.crc32(word[:6].encode()) % (_HEADING_BUCKETS - 1)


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


@SentenceFeature.register("light")
class LightFigures(Measured):
    """The default method's score, and the light model's other figures of a sentence's place, content and context."""

    figures = COLUMNS

    @staticmethod
    def measure(shard: Shard) -> Iterator[Sequence[np.ndarray]]:
        for document in shard.documents:
            plain = document.but(request=Request(), relevance=None, answer=None)
            # A training document is not yet cut down to its prose, so each sentence takes the figures of the nearest.
            prose = prose_candidates(plain, readable=True, with_headings=True)
            nearest = np.searchsorted([end for _, end in prose.spans[:-1]], [a for a, _ in document.spans], "right")
            yield list(dense_figures(Stemmed.of(prose))[nearest].T)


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
        return [ContentWords(self.vocabulary, max_sentences)]

    def forward(self, rows: Sequence[Features], topics: Topics | None) -> Tensor:
        assert topics is not None
        ids, starts, owners = collated(_topic_words, rows, topics.mixture.device)
        with torch.no_grad():
            given_word = functional.normalize(topics.topic_words.T, p=1, dim=1).contiguous()
            loads = functional.embedding_bag(ids, given_word, starts, mode="mean")
            mixtures = topics.mixture[owners]
            lift = ((loads * mixtures).sum(1) * mixtures.shape[1]).log1p()
        return self.project(torch.stack([2 * functional.cosine_similarity(loads, mixtures), lift], dim=1))


def _topic_words(rows: Sequence[Features]) -> list[Tensor]:
    """Return the ids of the words that the topics know, and each sentence's first word and its document."""
    ids = np.concatenate([row["content_topic_ids"][row["content_words"]] for row in rows])
    known = Sentences(ids, np.concatenate([row["content_lengths"] for row in rows])).keeping(ids >= 0)
    owners = np.repeat(np.arange(len(rows)), [len(row["content_lengths"]) for row in rows])
    tables = known.tokens, known.lengths.cumsum() - known.lengths, owners
    return [torch.from_numpy(table).long() for table in tables]
