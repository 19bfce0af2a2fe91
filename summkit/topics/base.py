"""The interface of topic models."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from summkit.config import Component, Count
from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features
from summkit.runtime.devices.hardware import full_precision, send
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.terms import Term, Terms
from summkit.topics.bags import Bags, topic_words

WANTED = "wanted_topic"  # The feature by which a row asks for a topic.
COUNT_FILE = "topic_count.json"


@dataclass(frozen=True)
class Topics:
    """The topics of a batch of documents, as a fusion is given them.

    Attributes:
        mixture: (batch, topics), each document's topic proportions.
        topic_words: (topics, vocabulary), each topic's distribution over the topic model's own words.
    """

    mixture: Tensor
    topic_words: Tensor


@dataclass(frozen=True)
class TopicOutput:
    """What a topic model returns: the topics, and the parts of its loss."""

    topics: Topics
    reconstruction: Tensor  # (batch,): the negative log-likelihood of each bag.
    kl: Tensor  # (batch,): the divergence of each posterior from the prior.
    penalty: Tensor  # A scalar regulariser of the topics, in nats a word.
    words: Tensor  # (batch,): the size of each bag.

    def terms(self, weight: float, kl_weight: float = 1.0) -> Terms:
        """Return the loss in nats a word, so that `weight` means the same on short and on long documents."""
        words = self.words.sum()
        loss = self.reconstruction.sum() + kl_weight * self.kl.sum() + self.penalty * words
        return {
            "topic": Term(loss, words, weight),
            "topic_reconstruction": Term(self.reconstruction.sum(), words),
            "topic_kl": Term(self.kl.sum(), len(self.kl)),
        }


class TopicModel(Component, nn.Module, ABC):
    """Infers a mixture of topics from a bag of words. Its vocabulary leaves out words above `max_document_share`.

    Examples:
        >>> model = TopicModel.by_name("gsm")(Assets({"topics": ["ferry", "apple", "pear"]}), topics=2)
        >>> model(torch.tensor([[0.0, 2.0, 1.0]])).topics.mixture.shape
        torch.Size([1, 2])
    """

    kind = "topic_model"
    default_implementation = "gsm"

    def __init__(
        self,
        assets: Assets,
        *,
        topics: Annotated[int, Field(ge=2)] | Literal["auto"] = 50,
        vocabulary_size: Count = 10_000,
        max_document_share: Annotated[float, Field(gt=0, le=1)] = 0.5,
    ) -> None:
        nn.Module.__init__(self)
        self.topics: int = assets.file(COUNT_FILE, lambda: _suited_count(assets)) if topics == "auto" else topics
        self.vocabulary = assets.vocabulary(
            "topics", lambda corpus: topic_words(corpus, vocabulary_size, max_document_share)
        )
        self.bags = Bags(self.vocabulary)

    def initialize(self, corpus: Corpus) -> None:
        """Set the weights that start from the data."""

    def observe(self, corpus: Corpus) -> None:
        """Take what the loss needs from the training data. Unlike `initialize`, also called on a trained model."""

    @abstractmethod
    def forward(self, bags: Tensor) -> TopicOutput:
        """Infer topics from (batch, vocabulary) counts. A bag may be empty. Outside training, don't sample."""

    def read(self, rows: Sequence[Features], device: torch.device) -> TopicOutput:
        """Infer the rows' topics. A row that asks for a topic gets that alone as its mixture."""
        with full_precision(device):  # Sums of thousands of log-probabilities need it.
            output: TopicOutput = self(self.bags.collate(rows, device))
        if not any(WANTED in row for row in rows):
            return output
        wanted = np.array([row[WANTED][0] if WANTED in row else -1 for row in rows])[:, None]
        alone = send((wanted == np.arange(self.topics)).astype(np.float32), device)
        mixture = torch.where(send(wanted >= 0, device), alone, output.topics.mixture)
        return replace(output, topics=replace(output.topics, mixture=mixture))


def _suited_count(assets: Assets) -> int:
    """Return a number of topics that leaves each enough documents, and that a person can read through."""
    assert assets.corpus is not None
    return int(np.clip(round(assets.corpus.totals["train"]["documents"] ** 0.5 / 1.5), 3, 50))
