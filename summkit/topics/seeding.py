"""A start for topics that are distinct and each useful, which keeps most of them from dying."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from summkit.data.corpus import Corpus
from summkit.topics.bags import Bags


def seed_topics(corpus: Corpus, bags: Bags, topics: int) -> tuple[Tensor, Tensor]:
    """Return the corpus's word distribution, and those of clusters of its documents: (topics, vocabulary)."""
    dataset = corpus.dataset("train", [bags])
    sample = np.sort(torch.randperm(len(dataset))[:5000].numpy())
    counts = bags.collate([dataset[row] for row in sample], torch.device("cpu"))
    background = functional.normalize(counts.sum(0) + 0.1, p=1, dim=0)

    # In place, because each copy of this table takes up to 200 MB.
    points = counts.sign()
    rarity = ((1 + len(counts)) / (points.sum(0) + 0.5)).log()
    torch.log1p(counts, out=points).mul_(rarity)
    members = _clusters(functional.normalize(points, dim=1, out=points), topics)
    clusters = members @ functional.normalize(counts, p=1, dim=1, out=counts)
    # A fifth of each topic starts as the corpus's own word frequencies.
    return background, functional.normalize(clusters, p=1, dim=1).lerp(background, 0.2)


def _clusters(points: Tensor, count: int) -> Tensor:
    """Return spherical k-means' memberships (count, points). A cluster keeps the point that it grew from."""
    members = kept = functional.one_hot(_founders(points, count), len(points)).float()
    for _ in range(8):
        affinity = 30 * (points @ functional.normalize(members @ points, dim=1).T)
        # Sinkhorn's steps even out the clusters' sizes. One of a few odd documents makes a topic of rare words.
        for _ in range(20):
            affinity = affinity.log_softmax(0).log_softmax(1)
        members = functional.one_hot(affinity.argmax(1), count).T.float().maximum(kept)
    return members


def _founders(points: Tensor, count: int) -> Tensor:
    """Run greedy k-means++: of a few points far from those chosen, take the one that most others are near."""
    distances, chosen = torch.ones(len(points)), []
    for _ in range(count):
        candidates = torch.multinomial(distances + 1e-6, num_samples=8, replacement=True)
        options = (1 - points[candidates] @ points.T).clamp(min=0).square().minimum(distances)
        best = options.sum(1).argmin()
        distances = options[best]
        chosen.append(candidates[best])
    return torch.stack(chosen)
