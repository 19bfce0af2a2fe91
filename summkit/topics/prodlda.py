"""ProdLDA (Srivastava and Sutton 2017)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Fraction, NonNegative, Positive
from summkit.summarizer.models.assets import Assets
from summkit.topics.base import TopicModel, Topics
from summkit.topics.variational import Variational

_FEWEST_FOR_STATISTICS = 8


class _BatchNorm(nn.BatchNorm1d):
    """Uses its running statistics for a batch that is too small to have any."""

    def forward(self, values: Tensor) -> Tensor:
        own = self.training and len(values) >= _FEWEST_FOR_STATISTICS
        return functional.batch_norm(values, self.running_mean, self.running_var, training=own)


@TopicModel.register("prodlda")
class ProdLda(Variational):
    """A product of topics, with batch norm, under the Gaussian that approximates a Dirichlet(`alpha`) prior."""

    def __init__(
        self,
        assets: Assets,
        *,
        alpha: Positive = 1.0,
        mixture_dropout: Fraction = 0.2,
        diversity_weight: NonNegative = 0.0,
        coherence_weight: NonNegative = 0.0,
        **common: Any,
    ) -> None:
        super().__init__(assets, diversity_weight=diversity_weight, coherence_weight=coherence_weight, **common)
        self.prior_deviation = ((1 - 1 / self.topics) / alpha) ** 0.5
        self.mean_norm = _BatchNorm(self.topics, affine=False)
        self.mixture_dropout = nn.Dropout(mixture_dropout)
        self.logits = nn.Parameter(torch.randn(self.topics, len(self.vocabulary)) * 0.02)
        self.word_norm = _BatchNorm(len(self.vocabulary), affine=False)
        self.background = nn.Parameter(torch.zeros(len(self.vocabulary)))

    def posterior(self, bags: Tensor) -> tuple[Tensor, Tensor]:
        mean, log_deviation = super().posterior(bags)
        return self.mean_norm(mean), log_deviation

    def decode(self, latent: Tensor) -> tuple[Topics, Tensor]:
        # The latent vector is kept in units of the prior's deviation, so that its own prior is standard.
        mixture = (self.prior_deviation * latent).softmax(1)
        logits = self.word_norm(self.mixture_dropout(mixture) @ self.logits) + self.background
        return Topics(mixture, self.logits.softmax(1)), logits.log_softmax(1)
