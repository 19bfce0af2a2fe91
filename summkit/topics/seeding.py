"""A start for topics that are distinct and each useful, which keeps most of them from dying."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from summkit.data.corpus import Corpus
from summkit.topics.bags import Bags

_DOCUMENTS = 4000
_ROUNDS = 8
# The share of a topic that starts as the corpus's own word frequencies.
_SMOOTHING = 0.2


def seed_topics(corpus: Corpus, bags: Bags, topics: int) -> tuple[Tensor, Tensor]:
    """The corpus's word distribution, and those of clusters of its documents: (topics, vocabulary)."""
    dataset = corpus.dataset("train", [bags])
    sample = np.sort(torch.randperm(len(dataset))[:_DOCUMENTS].numpy())
    counts = bags.collate([dataset[row] for row in sample], torch.device("cpu"))
    background = functional.normalize(counts.sum(0) + 0.1, p=1, dim=0)

    rarity = ((1 + len(counts)) / ((counts > 0).sum(0) + 0.5)).log()
    members = _clusters(functional.normalize(counts.log1p() * rarity, dim=1), topics)
    clusters = members @ functional.normalize(counts, p=1, dim=1)
    return background, functional.normalize(clusters, p=1, dim=1).lerp(background, _SMOOTHING)


def _clusters(points: Tensor, count: int) -> Tensor:
    """Spherical k-means, as a membership table (count, points). An empty cluster takes a random point."""
    members = points.new_zeros(count, len(points))
    for step in range(_ROUNDS + 1):
        if step:
            nearest = (points @ functional.normalize(members @ points, dim=1).T).argmax(1)
            members = functional.one_hot(nearest, count).T.float()
        empty = (members.sum(1) == 0).nonzero()[:, 0]
        members[empty, torch.randperm(len(points))[torch.arange(len(empty)) % len(points)]] = 1
    return members
