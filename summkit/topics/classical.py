"""What the topic models that are fitted once, and then frozen, share."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from summkit.config import Count
from summkit.data.corpus import Corpus
from summkit.data.dataset import Dataset
from summkit.data.featurizer import Features
from summkit.runtime import console
from summkit.runtime.devices.tensors import load_tensors, save_tensors
from summkit.summarizer.models.assets import Assets
from summkit.topics.base import TopicModel, TopicOutput, Topics

_INFERENCE_ROUNDS = 50


class Sample:
    """Training documents in a random order, read from the cache on each pass."""

    def __init__(self, dataset: Dataset, most: int, seed: int) -> None:
        self.dataset = dataset
        self.seed = seed
        self.numbers = np.random.default_rng(seed).permutation(len(dataset))[:most]

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        """As gensim takes a corpus."""
        for row in self.rows():
            yield list(zip(row["bag_words"].tolist(), row["bag_counts"].tolist(), strict=True))

    def rows(self) -> Iterator[Features]:
        return (self.dataset[number] for number in self.numbers)


class Classical(TopicModel):
    """Fitted on at most `max_documents`. All that it learns is in buffers, so it runs, and is stored, as tensors."""

    def __init__(self, assets: Assets, *, max_documents: Count = 50_000, **common: Any) -> None:
        super().__init__(assets, **common)
        self.max_documents = max_documents

    @abstractmethod
    def fit(self, sample: Sample) -> None:
        """Fill the buffers."""

    @abstractmethod
    def fit_settings(self) -> Any:
        """A JSON value of the subclass's options, which keys the cache."""

    def initialize(self, corpus: Corpus) -> None:
        sample = Sample(corpus.dataset("train", [self.bags]), self.max_documents, torch.initial_seed() % 2**32)
        name = type(self).__name__.lower()

        def write(path: Path) -> None:
            console.note(f"Fitting the topic model on {len(sample):,} of {len(sample.dataset):,} documents.")
            self.fit(sample)
            save_tensors(path, self.state_dict())

        settings = [self.vocabulary.digest, self.topics, len(sample), sample.seed, self.fit_settings()]
        self.load_state_dict(load_tensors(corpus.derived(name, settings, ".safetensors", write)))

    @staticmethod
    def output(bags: Tensor, mixture: Tensor, topic_words: Tensor, kl: Tensor) -> TopicOutput:
        reconstruction = -(bags * (mixture @ topic_words + 1e-12).log()).sum(1)
        return TopicOutput(Topics(mixture, topic_words), reconstruction, kl, bags.new_zeros(()), bags.sum(1))


def infer_shapes(bags: Tensor, word_weights: Tensor, prior: Tensor | float) -> Tensor:
    """Mean-field inference, which LDA and Poisson factors share: the prior plus each topic's expected word count.

    `word_weights` is (topics, vocabulary). The rounds are fixed, so that a batch gives what a document does alone.
    """
    if bags.is_cpu:  # On a GPU, the host would have to wait to learn how many they are.
        present = bags.any(0)
        bags, word_weights = bags[:, present], word_weights[:, present]
    shapes = prior + bags.sum(1, keepdim=True).expand(-1, len(word_weights)) / len(word_weights)
    for _ in range(_INFERENCE_ROUNDS):
        weights = shapes.digamma().softmax(1)
        shapes = prior + weights * ((bags / (weights @ word_weights + 1e-30)) @ word_weights.T)
    return shapes
