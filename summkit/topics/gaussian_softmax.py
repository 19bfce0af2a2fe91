"""The Gaussian-softmax neural topic model (Miao, Grefenstette and Blunsom 2017)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Count, Fraction, NonNegative
from summkit.data.corpus import Corpus
from summkit.summarizer.assets import Assets
from summkit.topics.base import TopicModel, TopicOutput, Topics
from summkit.topics.seeding import seed_topics


@TopicModel.register("gsm")
class GaussianSoftmax(TopicModel):
    """A variational autoencoder whose mixture is the softmax of a Gaussian draw."""

    background: Tensor

    def __init__(
        self,
        assets: Assets,
        *,
        hidden_size: Count = 256,
        embedding_size: Count = 128,
        diversity_weight: NonNegative = 1.0,
        dropout: Fraction = 0.0,
        sample: bool = True,
        **common: Any,
    ) -> None:
        super().__init__(assets, **common)
        words = len(self.vocabulary)
        self.diversity_weight = diversity_weight
        self.sample = sample
        self.encoder = nn.Sequential(nn.Linear(words, hidden_size), nn.Tanh(), nn.Dropout(dropout))
        self.mean = nn.Linear(hidden_size, self.topics)
        self.log_deviation = nn.Linear(hidden_size, self.topics)
        self.to_mixture = nn.Linear(self.topics, self.topics)
        self.topic_vectors = nn.Parameter(torch.randn(self.topics, embedding_size) * 0.3)
        self.word_vectors = nn.Parameter(torch.randn(words, embedding_size) * 0.01)
        self.register_buffer("background", torch.zeros(words))
        nn.init.normal_(self.encoder.get_parameter("0.weight"), std=0.5)
        nn.init.eye_(self.to_mixture.weight).data *= 2
        nn.init.constant_(self.log_deviation.bias, -2.0)

    @torch.no_grad()
    def initialize(self, corpus: Corpus) -> None:
        # The vectors model departures from the corpus's word frequencies, not the frequencies again.
        background, topics = seed_topics(corpus, self.bags, self.topics)
        self.background.copy_(background.log())
        self.word_vectors.add_((self.topic_vectors.pinverse() @ (topics / background).log()).T)

    def forward(self, bags: Tensor) -> TopicOutput:
        hidden = self.encoder(functional.normalize(bags.log1p(), dim=1))
        mean, log_deviation = self.mean(hidden), self.log_deviation(hidden)
        draw = mean
        if self.training and self.sample:
            draw = mean + log_deviation.exp() * torch.randn_like(mean)
        mixture = self.to_mixture(draw).softmax(1)
        topic_words = (self.topic_vectors @ self.word_vectors.T + self.background).softmax(1)
        return TopicOutput(
            Topics(mixture, topic_words),
            reconstruction=-(bags * (mixture @ topic_words + 1e-12).log()).sum(1),
            kl=(0.5 * (mean**2 + (2 * log_deviation).exp() - 1) - log_deviation).sum(1),
            penalty=self.diversity_weight * _overlap(topic_words),
            words=bags.sum(1),
        )


def _overlap(topic_words: Tensor) -> Tensor:
    """The mean cosine between two different topics."""
    unit = functional.normalize(topic_words, dim=1)
    count = len(unit)
    return (unit.sum(0).square().sum() - count) / (count * (count - 1))
