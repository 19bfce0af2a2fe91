"""The neural topic models, which share a Gaussian posterior and the bound on a bag's likelihood."""

from abc import abstractmethod
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Count, Fraction, NonNegative, Positive, Spec
from summkit.data.arrow import Dataset
from summkit.data.corpus import Corpus
from summkit.summarizer.models.assets import Assets
from summkit.topics.base import TopicModel, TopicOutput, Topics
from summkit.topics.flows import Flow
from summkit.topics.seeding import seed_topics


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
        """Return the mean and the log of the deviation (Nguyen et al., eq. 1)."""
        hidden = self.encoder(functional.normalize(bags.log1p(), dim=1))
        return self.mean(hidden), self.log_deviation(hidden)

    def transform(self, draw: Tensor) -> tuple[Tensor, Tensor | float]:
        """Return the latent vector that a draw stands for, and the log-determinant of that map."""
        return draw, 0.0

    @abstractmethod
    def decode(self, latent: Tensor) -> tuple[Topics, Tensor]:
        """Return the topics, and each document's log-probabilities of words: (batch, vocabulary)."""

    def forward(self, bags: Tensor) -> TopicOutput:
        mean, log_deviation = self.posterior(bags)
        draw = mean + log_deviation.exp() * torch.randn_like(mean) if self.training and self.sample else mean
        latent, log_determinant = self.transform(draw)
        topics, log_probs = self.decode(latent)
        # Eq. 15's log q(z0) - log|det| - log p(zK), with log p(z0) added and taken away, so that the
        # Gaussians' part is exact and only the flow's part rests on the one draw.
        gaussian = (0.5 * (mean**2 + (2 * log_deviation).exp() - 1) - log_deviation).sum(1)
        penalty = self.diversity_weight * _overlap(topics.topic_words)
        if self.training:
            penalty = penalty - self.coherence_weight * self.cooccurrence(topics.topic_words)
        kl = gaussian + 0.5 * (latent**2 - draw**2).sum(1) - log_determinant
        return TopicOutput(topics, reconstruction=-(bags * log_probs).sum(1), kl=kl, penalty=penalty, words=bags.sum(1))


def _overlap(topic_words: Tensor) -> Tensor:
    """Return the mean cosine between two different topics."""
    unit = functional.normalize(topic_words, dim=1)
    return (unit.sum(0).square().sum() - len(unit)) / (len(unit) * (len(unit) - 1))


class Embedded(Variational):
    """Has topics and words as vectors in one space, which model departures from the corpus's word frequencies."""

    background: Tensor

    def __init__(self, assets: Assets, *, embedding_size: Count = 128, **common: Any) -> None:
        super().__init__(assets, **common)
        words = len(self.vocabulary)
        self.to_mixture = nn.Linear(self.topics, self.topics)
        self.topic_vectors = nn.Parameter(torch.randn(self.topics, embedding_size) * 0.3)
        self.word_vectors = nn.Parameter(torch.randn(words, embedding_size) * 0.01)
        self.register_buffer("background", torch.zeros(words))
        nn.init.eye_(self.to_mixture.weight).data *= 2

    @torch.no_grad()
    def initialize(self, corpus: Corpus) -> None:
        background, topics = seed_topics(corpus, self.bags, self.topics)
        self.background.copy_(background.log())
        self.word_vectors.add_((self.topic_vectors.pinverse() @ (topics / background).log()).T)

    def word_logits(self) -> Tensor:
        """Return (topics, vocabulary)."""
        return self.topic_vectors @ self.word_vectors.T + self.background


@TopicModel.register("gsm")
class GaussianSoftmax(Embedded):
    """The extractor's (Miao et al. 2017): each word comes from one topic, and θ is the softmax of a Gaussian draw."""

    def decode(self, latent: Tensor) -> tuple[Topics, Tensor]:
        mixture, topic_words = self.to_mixture(latent).softmax(1), self.word_logits().softmax(1)
        return Topics(mixture, topic_words), (mixture @ topic_words + 1e-12).log()


@TopicModel.register("vae")
class Vae(Embedded):
    """The baseline of Nguyen et al. (2021): θ = softmax(relu(W z)), and words come from softmax(φ θ + background)."""

    def __init__(
        self, assets: Assets, *, diversity_weight: NonNegative = 0.1, coherence_weight: NonNegative = 2.0, **common: Any
    ) -> None:
        super().__init__(assets, diversity_weight=diversity_weight, coherence_weight=coherence_weight, **common)

    def decode(self, latent: Tensor) -> tuple[Topics, Tensor]:
        mixture = self.to_mixture(latent).relu().softmax(1)
        logits = self.word_logits()
        return Topics(mixture, logits.softmax(1)), (mixture @ logits).log_softmax(1)


@TopicModel.register("flow")
class FlowVae(Vae):
    """The abstractor's: `vae`, with the draw passed through `steps` invertible maps (eq. 2)."""

    def __init__(self, assets: Assets, *, flow: Spec[Flow] = Spec("planar"), steps: Count = 4, **common: Any) -> None:
        super().__init__(assets, **common)
        self.flows = nn.ModuleList(flow.build(self.topics, step) for step in range(steps))

    def transform(self, draw: Tensor) -> tuple[Tensor, Tensor]:
        total = draw.new_zeros(len(draw))
        for flow in self.flows:
            draw, log_determinant = flow(draw)
            total = total + log_determinant
        return draw, total


class _BatchNorm(nn.BatchNorm1d):
    """Uses its running statistics for a batch that is too small to have any."""

    def forward(self, values: Tensor) -> Tensor:
        own = self.training and len(values) >= 8
        return functional.batch_norm(values, self.running_mean, self.running_var, training=own)


@TopicModel.register("prodlda")
class ProdLda(Variational):
    """A product of topics, under a Gaussian that approximates Dirichlet(`alpha`) (Srivastava and Sutton 2017)."""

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


class Cooccurrence(nn.Module):
    """Records which words some training documents have. Only the loss reads it, so no archive stores it."""

    present: Tensor  # (vocabulary, bytes): a bit for each document. There are none until `count` is called.

    def __init__(self, words: int) -> None:
        super().__init__()
        self.register_buffer("present", torch.zeros(words, 0, dtype=torch.uint8), persistent=False)
        self.documents = 0

    def count(self, dataset: Dataset) -> None:
        sample = np.sort(np.random.default_rng(0).permutation(len(dataset))[:10_000])
        present = np.zeros((len(self.present), -(-len(sample) // 64) * 8), dtype=np.uint8)
        for column, row in enumerate(sample):
            present[dataset[row]["bag_words"], column // 8] |= 1 << column % 8
        self.documents = len(sample)
        self.present = torch.from_numpy(present).to(self.present.device)

    def forward(self, topic_words: Tensor) -> Tensor:
        """Return the mean NPMI of two words drawn from a topic's top 20. A word drawn twice counts as 0."""
        if not self.documents:
            return topic_words.new_zeros(())
        weights, words = topic_words.topk(min(20, topic_words.shape[1]))
        weights = weights / weights.sum(1, keepdim=True)
        return torch.einsum("ti,tij,tj->t", weights, self._npmi(words), weights).mean()

    def _npmi(self, words: Tensor) -> Tensor:
        """Map (topics, words) to (topics, words, words)."""
        together = _shared_bits(self.present[words]) / self.documents
        alone = together.diagonal(dim1=1, dim2=2)
        npmi = (alone[:, :, None] * alone[:, None]).log() / together.log() - 1
        # The limits where the formula has none: words that never meet, and words that are everywhere.
        npmi = npmi.where(together > 0, -1).where(together < 1, 0)
        return npmi.masked_fill(torch.eye(words.shape[1], dtype=torch.bool, device=words.device), 0)


def _shared_bits(rows: Tensor) -> Tensor:
    """Count the bits that each two rows both have: (topics, words, bytes) to (topics, words, words)."""
    if not rows.is_cpu:
        return _shared_bits_by_product(rows)
    counts = [np.bitwise_count(each[:, None] & each).sum(2, dtype=np.uint16) for each in rows.numpy().view("u8")]
    return torch.from_numpy(np.array(counts, dtype=np.float32))


def _shared_bits_by_product(rows: Tensor) -> Tensor:
    bits = (rows[..., None] >> torch.arange(8, dtype=torch.uint8, device=rows.device) & 1).flatten(2).float()
    return bits @ bits.mT
