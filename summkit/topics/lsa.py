"""Latent semantic analysis (Deerwester et al. 1990)."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from summkit.summarizer.models.assets import Assets
from summkit.topics.base import TopicModel, TopicOutput
from summkit.topics.classical import Classical, Sample


@TopicModel.register("lsa")
class Lsa(Classical):
    """The leading singular vectors of tf-idf, fitted by gensim and frozen.

    Vectors and coordinates have signs, so their squares stand in for word distributions and mixtures.
    """

    rarity: Tensor
    directions: Tensor

    def __init__(self, assets: Assets, **common: Any) -> None:
        super().__init__(assets, **common)
        self.register_buffer("rarity", torch.ones(len(self.vocabulary)))
        self.register_buffer("directions", torch.zeros(self.topics, len(self.vocabulary)))

    def fit_settings(self) -> Any:
        return None

    def fit(self, sample: Sample) -> None:
        from gensim.models import LsiModel, TfidfModel

        tfidf = TfidfModel(sample, wlocal=np.log1p, wglobal=lambda having, total: np.log((1 + total) / having))
        self.rarity.copy_(torch.tensor([tfidf.idfs.get(word, 0.0) for word in range(len(self.vocabulary))]))
        model = LsiModel(tfidf[sample], self.topics, dict(enumerate(self.vocabulary.words)), random_seed=sample.seed)
        found = model.get_topics()  # Fewer than were asked for, if the documents span fewer.
        self.directions[: len(found)] = torch.from_numpy(found)

    def forward(self, bags: Tensor) -> TopicOutput:
        coordinates = functional.normalize(bags.log1p() * self.rarity, dim=1) @ self.directions.T
        return self.output(bags, _shares(coordinates), _shares(self.directions), bags.new_zeros(len(bags)))


def _shares(values: Tensor) -> Tensor:
    """Equal shares for a row of zeros."""
    return functional.normalize(values.square() + 1e-12, p=1, dim=1, eps=0)
