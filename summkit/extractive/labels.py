"""Which sentences the supervised stage teaches an extractor to pick."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from summkit.config import Component
from summkit.config.spec import to_json
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Sentences, Shard
from summkit.extractive.methods.extract_search import ExtractSearch, Room
from summkit.extractive.stems import LcsMeasure, rouge_l_table, stemmed


class Labels(Component, Featurizer):
    """Chooses among a document's first `max_sentences` by comparing with the reference. Its attributes key the cache.

    Examples:
        >>> class First(Labels):
        ...     def choose(self, source, summary):
        ...         return [0]
    """

    kind = "labels"
    default_implementation = "recall"
    name = "labels"

    def __init__(self, max_sentences: int) -> None:
        self.max_sentences = max_sentences

    def settings(self) -> Any:
        return [type(self).__qualname__, to_json(vars(self))]

    @abstractmethod
    def choose(self, source: Sentences, summary: Sentences) -> list[int]:
        """Return distinct sentence numbers, in the order to pick them. Tokens are stems, without punctuation."""

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for source, summary in stemmed(shard, self.max_sentences):
            # A summary without words ties every sentence, and a tie goes to the first.
            yield {"labels": np.array(self.choose(source, summary) or [0], dtype=np.int32)}


@Labels.register("recall")
class RecallLabels(Labels):
    """For each reference sentence in order, the unused sentence with the best ROUGE-L recall."""

    measure: ClassVar[LcsMeasure] = "recall"

    def choose(self, source: Sentences, summary: Sentences) -> list[int]:
        labels: list[int] = []
        for scores in rouge_l_table(source, summary, self.measure)[: len(source.lengths)]:
            scores[labels] = -1
            labels.append(int(scores.argmax()))
        return labels


@Labels.register("f1")
class F1Labels(RecallLabels):
    """As `recall`, but by ROUGE-L F1, which prefers shorter sentences."""

    measure = "f1"


@Labels.register("greedy")
class GreedyLabels(Labels):
    """As the oracle does: the sentence that most raises the extract's ROUGE-1 + ROUGE-2, until none does."""

    def choose(self, source: Sentences, summary: Sentences) -> list[int]:
        count = len(source.lengths)
        return ExtractSearch.against(source, summary).greedy(Room(np.ones(count), count, free=True))
