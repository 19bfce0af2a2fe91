"""What the neural topic models share: a Gaussian posterior, and the bound on a bag's likelihood."""

from abc import abstractmethod
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Count, Fraction, NonNegative
from summkit.data.corpus import Corpus
from summkit.summarizer.models.assets import Assets
from summkit.topics.base import TopicModel, TopicOutput, Topics
from summkit.topics.cooccurrence import Cooccurrence


class Variational(TopicModel):
    """A variational autoencoder of bags. With `sample` off, training too uses the posterior's mean."""

    def __init__(
        self,
        assets: Assets,
        *,
        hidden_size: Count = 256,
        diversity_weight: NonNegative = 2.0,
        coherence_weight: NonNegative = 1.0,
        dropout: Fraction = 0.0,
        sample: bool = True,
        **common: Any,
    ) -> None:
        super().__init__(assets, **common)
        self.diversity_weight = diversity_weight
        self.coherence_weight = coherence_weight
        self.cooccurrence = Cooccurrence(len(self.vocabulary))
        self.sample = sample
        first = nn.Linear(len(self.vocabulary), hidden_size)
        self.encoder = nn.Sequential(first, nn.Tanh(), nn.Dropout(dropout))
        self.mean = nn.Linear(hidden_size, self.topics)
        self.log_deviation = nn.Linear(hidden_size, self.topics)
        nn.init.normal_(first.weight, std=0.5)
        nn.init.constant_(self.log_deviation.bias, -2.0)

    def observe(self, corpus: Corpus) -> None:
        if self.coherence_weight:
            self.cooccurrence.count(corpus.dataset("train", [self.bags]))

    def posterior(self, bags: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and the log of the deviation (Nguyen et al., eq. 1)."""
        hidden = self.encoder(functional.normalize(bags.log1p(), dim=1))
        return self.mean(hidden), self.log_deviation(hidden)

    def transform(self, draw: Tensor) -> tuple[Tensor, Tensor | float]:
        """The latent vector that a draw stands for, and the log-determinant of that map."""
        return draw, 0.0

    @abstractmethod
    def decode(self, latent: Tensor) -> tuple[Topics, Tensor]:
        """The topics, and each document's log-probabilities of words: (batch, vocabulary)."""

    def forward(self, bags: Tensor) -> TopicOutput:
        mean, log_deviation = self.posterior(bags)
        draw = mean
        if self.training and self.sample:
            draw = mean + log_deviation.exp() * torch.randn_like(mean)
        latent, log_determinant = self.transform(draw)
        topics, log_probs = self.decode(latent)
        # Eq. 15's log q(z0) - log|det| - log p(zK), with log p(z0) added and taken away, so that the
        # Gaussians' part is exact and only the flow's part rests on the one draw.
        gaussian = (0.5 * (mean**2 + (2 * log_deviation).exp() - 1) - log_deviation).sum(1)
        penalty = self.diversity_weight * _overlap(topics.topic_words)
        if self.training:
            penalty = penalty - self.coherence_weight * self.cooccurrence(topics.topic_words)
        return TopicOutput(
            topics,
            reconstruction=-(bags * log_probs).sum(1),
            kl=gaussian + 0.5 * (latent**2 - draw**2).sum(1) - log_determinant,
            penalty=penalty,
            words=bags.sum(1),
        )


def _overlap(topic_words: Tensor) -> Tensor:
    """The mean cosine between two different topics."""
    unit = functional.normalize(topic_words, dim=1)
    count = len(unit)
    return (unit.sum(0).square().sum() - count) / (count * (count - 1))
