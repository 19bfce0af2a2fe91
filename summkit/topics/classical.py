"""The topic models that are fitted once and then frozen: LDA, LSA and Poisson factors."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor
from torch.distributions import Dirichlet, Gamma, kl_divergence
from torch.nn import functional

from summkit.config import Count, Positive
from summkit.data.arrow import Dataset
from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features
from summkit.runtime import console
from summkit.runtime.batching import chunks
from summkit.runtime.devices.tensors import load_tensors, save_tensors
from summkit.summarizer.models.assets import Assets
from summkit.topics.base import TopicModel, TopicOutput, Topics
from summkit.topics.seeding import seed_topics

_BATCH_SIZE = 256


class Sample:
    """Reads training documents from the cache on each pass, in one random order. gensim takes it as a corpus."""

    def __init__(self, dataset: Dataset, most: int, seed: int) -> None:
        self.dataset, self.seed = dataset, seed
        self.numbers = np.random.default_rng(seed).permutation(len(dataset))[:most]

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        for row in self.rows():
            yield list(zip(row["bag_words"].tolist(), row["bag_counts"].tolist(), strict=True))

    def rows(self) -> Iterator[Features]:
        return (self.dataset[number] for number in self.numbers)


class Classical(TopicModel):
    """Fitted on at most `max_documents`. All that it learns is in buffers, so it runs, and is stored, as tensors."""

    fit_options: ClassVar[tuple[str, ...]] = ()  # The attributes on which the fit depends. They key the cache.

    def __init__(self, assets: Assets, *, max_documents: Count = 50_000, **common: Any) -> None:
        super().__init__(assets, **common)
        self.max_documents = max_documents

    @abstractmethod
    def fit(self, sample: Sample) -> None:
        """Fill the buffers."""

    def initialize(self, corpus: Corpus) -> None:
        sample = Sample(corpus.dataset("train", [self.bags]), self.max_documents, torch.initial_seed() % 2**32)

        def write(path: Path) -> None:
            console.note(f"Fitting the topic model on {len(sample):,} of {len(sample.dataset):,} documents.")
            self.fit(sample)
            save_tensors(path, self.state_dict())

        options = [getattr(self, name) for name in self.fit_options] or None
        settings = [self.vocabulary.digest, self.topics, len(sample), sample.seed, options]
        self.load_state_dict(load_tensors(corpus.derived(type(self).__name__.lower(), settings, ".safetensors", write)))


def _output(bags: Tensor, mixture: Tensor, topic_words: Tensor, kl: Tensor) -> TopicOutput:
    reconstruction = -(bags * (mixture @ topic_words + 1e-12).log()).sum(1)
    return TopicOutput(Topics(mixture, topic_words), reconstruction, kl, bags.new_zeros(()), bags.sum(1))


def _infer_shapes(bags: Tensor, word_weights: Tensor, prior: Tensor | float) -> Tensor:
    """Return the prior plus each topic's expected word count, by mean-field inference.

    `word_weights` is (topics, vocabulary). The rounds are fixed, so that a batch gives what a document does alone.
    """
    if bags.is_cpu:  # On a GPU, the host would have to wait to learn how many they are.
        present = bags.any(0)
        bags, word_weights = bags[:, present], word_weights[:, present]
    shapes = prior + bags.sum(1, keepdim=True).expand(-1, len(word_weights)) / len(word_weights)
    for _ in range(50):
        weights = shapes.digamma().softmax(1)
        shapes = prior + weights * ((bags / (weights @ word_weights + 1e-30)) @ word_weights.T)
    return shapes


@TopicModel.register("lda")
class Lda(Classical):
    """Latent Dirichlet allocation (Blei et al. 2003), fitted by gensim and frozen. `alpha` is by default 1 / topics."""

    fit_options = ("passes", "alpha")
    word_shapes: Tensor  # (topics, vocabulary): the parameters of each topic's Dirichlet posterior.

    def __init__(self, assets: Assets, *, passes: Count = 3, alpha: Positive | None = None, **common: Any) -> None:
        super().__init__(assets, **common)
        self.passes = passes
        self.alpha = alpha or 1 / self.topics
        self.register_buffer("word_shapes", torch.ones(self.topics, len(self.vocabulary)))

    def fit(self, sample: Sample) -> None:
        from gensim.models import LdaModel

        model = LdaModel(
            sample,
            self.topics,
            dict(enumerate(self.vocabulary.words)),
            alpha=self.alpha,
            passes=self.passes,
            chunksize=int(np.clip(len(sample) // 10, 8, 2000)),  # Ten updates a pass, also on a small corpus.
            eval_every=None,
            random_state=sample.seed,
        )
        self.word_shapes.copy_(torch.from_numpy(model.state.get_lambda()))

    def forward(self, bags: Tensor) -> TopicOutput:
        totals = self.word_shapes.sum(1, keepdim=True)
        shapes = _infer_shapes(bags, (self.word_shapes.digamma() - totals.digamma()).exp(), self.alpha)
        # Checking their arguments would make the host wait for a GPU.
        prior = Dirichlet(torch.full_like(shapes, self.alpha), validate_args=False)
        kl = kl_divergence(Dirichlet(shapes, validate_args=False), prior)
        return _output(bags, functional.normalize(shapes, p=1, dim=1), self.word_shapes / totals, kl)


@TopicModel.register("lsa")
class Lsa(Classical):
    """Latent semantic analysis (Deerwester et al. 1990): the leading singular vectors of tf-idf, fitted by gensim.

    Vectors and coordinates have signs, so their squares stand in for word distributions and mixtures.
    """

    rarity: Tensor
    directions: Tensor

    def __init__(self, assets: Assets, **common: Any) -> None:
        super().__init__(assets, **common)
        self.register_buffer("rarity", torch.ones(len(self.vocabulary)))
        self.register_buffer("directions", torch.zeros(self.topics, len(self.vocabulary)))

    def fit(self, sample: Sample) -> None:
        from gensim.models import LsiModel, TfidfModel

        tfidf = TfidfModel(sample, wlocal=np.log1p, wglobal=lambda having, total: np.log((1 + total) / having))
        self.rarity.copy_(torch.tensor([tfidf.idfs.get(word, 0.0) for word in range(len(self.vocabulary))]))
        model = LsiModel(tfidf[sample], self.topics, dict(enumerate(self.vocabulary.words)), random_seed=sample.seed)
        found = model.get_topics()  # Fewer than were asked for, if the documents span fewer.
        self.directions[: len(found)] = torch.from_numpy(found)

    def forward(self, bags: Tensor) -> TopicOutput:
        coordinates = functional.normalize(bags.log1p() * self.rarity, dim=1) @ self.directions.T
        return _output(bags, _shares(coordinates), _shares(self.directions), bags.new_zeros(len(bags)))


def _shares(values: Tensor) -> Tensor:
    """Normalize each row's squares. A row of zeros gets equal shares."""
    return functional.normalize(values.square() + 1e-12, p=1, dim=1, eps=0)


@TopicModel.register("pfa")
class PoissonFactors(Classical):
    """Poisson factor analysis (Zhou et al. 2012), fitted by online variational EM and frozen.

    In its gamma-Poisson form (Canny 2004), counts are Poisson(θ Φ), with θ_k ~ Gamma(`shape`, rate_k).
    """

    fit_options = ("passes", "shape")
    topic_words: Tensor
    rates: Tensor

    def __init__(self, assets: Assets, *, passes: Count = 1, shape: Positive = 0.1, **common: Any) -> None:
        super().__init__(assets, **common)
        self.passes = passes
        self.shape = shape
        self.register_buffer("topic_words", torch.ones(self.topics, len(self.vocabulary)) / len(self.vocabulary))
        self.register_buffer("rates", torch.ones(self.topics))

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
            self.topic_words.copy_(functional.normalize(counts * len(sample) + 0.01, p=1, dim=1))
            self.rates.copy_(self.shape / strengths)

    def _word_weights(self) -> Tensor:
        return self.topic_words / (1 + self.rates[:, None])

    def _posterior(self, bags: Tensor) -> Gamma:
        return Gamma(_infer_shapes(bags, self._word_weights(), self.shape), 1 + self.rates, validate_args=False)

    def forward(self, bags: Tensor) -> TopicOutput:
        posterior = self._posterior(bags)
        # Checking their arguments would make the host wait for a GPU.
        prior = Gamma(torch.full_like(self.rates, self.shape), self.rates, validate_args=False)
        kl = kl_divergence(posterior, prior).sum(1)
        return _output(bags, functional.normalize(posterior.mean, p=1, dim=1), self.topic_words, kl)
