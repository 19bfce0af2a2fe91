"""Features of where a sentence stands and how it looks."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from summkit.data.featurizer import Features
from summkit.data.shard import Shard
from summkit.extractive.sentence_features import FeatureInputs, Measured, SentenceFeature
from summkit.text import Language
from summkit.topics import Topics

_HEADING_WORDS = 12
_HEADING_BUCKETS = 512


@SentenceFeature.register("position")
class Position(Measured):
    """How far a sentence is from the start and from the end."""

    figures = 5

    @staticmethod
    def measure(shard: Shard) -> Iterator[Sequence[np.ndarray]]:
        for source in shard.sources:
            places = np.arange(count := len(source.lengths))
            yield 2 / (1 + places), 2 * places / count - 1, np.log1p(places) / 2, np.log(count - places) / 2, places < 3


@SentenceFeature.register("length")
class SentenceLength(Measured):
    """Its words, its share of marks, and whether it ends on a stop."""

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
    """By its first word, so that "2. Methods" and "Method and materials" meet. Zero is for no heading."""
    word = next(filter(language.can_name_section, language.tokens(heading)), "")
    return 1 + zlib.crc32(word[:6].encode()) % (_HEADING_BUCKETS - 1)
