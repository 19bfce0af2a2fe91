"""Poisson factor analysis (Zhou et al. 2012), in its gamma-Poisson form (Canny 2004)."""

from itertools import chain
from typing import Any

import torch
from torch import Tensor
from torch.distributions import Gamma, kl_divergence
from torch.nn import functional

from summkit.config import Count, Positive
from summkit.data.corpus import Corpus
from summkit.runtime.batching import chunks
from summkit.summarizer.models.assets import Assets
from summkit.topics.base import TopicModel, TopicOutput
from summkit.topics.classical import Classical, Sample, infer_shapes
from summkit.topics.seeding import seed_topics

_BATCH_SIZE = 256
_WORD_PRIOR = 0.01


@TopicModel.register("pfa")
class PoissonFactors(Classical):
    """Counts are Poisson(θ Φ), with θ_k ~ Gamma(`shape`, rate_k). Fitted by online variational EM, and frozen."""

    topic_words: Tensor
    rates: Tensor

    def __init__(self, assets: Assets, *, passes: Count = 1, shape: Positive = 0.1, **common: Any) -> None:
        super().__init__(assets, **common)
        self.passes = passes
        self.shape = shape
        self.register_buffer("topic_words", torch.ones(self.topics, len(self.vocabulary)) / len(self.vocabulary))
        self.register_buffer("rates", torch.ones(self.topics))

    def fit_settings(self) -> Any:
        return [self.passes, self.shape]

    def initialize(self, corpus: Corpus) -> None:
        self.topic_words.copy_(seed_topics(corpus, self.bags, self.topics)[1])
        super().initialize(corpus)

    def fit(self, sample: Sample) -> None:
        rows = chain.from_iterable(sample.rows() for _ in range(self.passes))
        counts, strengths = torch.zeros_like(self.topic_words), torch.zeros_like(self.rates)
        for number, batch in enumerate(chunks(rows, lambda row: 1, _BATCH_SIZE, _BATCH_SIZE), start=1):
            bags = self.bags.collate(batch, self.rates.device)
            posterior, word_weights = self._posterior(bags), self._word_weights()
            weights = posterior.concentration.digamma().softmax(1)
            expected = word_weights * (weights.T @ (bags / (weights @ word_weights + 1e-30)))
            # Running means for one document, in which early batches fade.
            share = number**-0.6 * len(batch) / min(_BATCH_SIZE, len(sample) * self.passes)
            counts.lerp_(expected / len(batch), share)
            strengths.lerp_(posterior.mean.mean(0), share)
            self.topic_words.copy_(functional.normalize(counts * len(sample) + _WORD_PRIOR, p=1, dim=1))
            self.rates.copy_(self.shape / strengths)

    def _word_weights(self) -> Tensor:
        return self.topic_words / (1 + self.rates[:, None])

    def _posterior(self, bags: Tensor) -> Gamma:
        return Gamma(infer_shapes(bags, self._word_weights(), self.shape), 1 + self.rates, validate_args=False)

    def forward(self, bags: Tensor) -> TopicOutput:
        posterior = self._posterior(bags)
        # Checking their arguments would make the host wait for a GPU.
        prior = Gamma(torch.full_like(self.rates, self.shape), self.rates, validate_args=False)
        kl = kl_divergence(posterior, prior).sum(1)
        return self.output(bags, functional.normalize(posterior.mean, p=1, dim=1), self.topic_words, kl)
