"""Figures that show whether a topic model has collapsed."""

from collections.abc import Iterator, Mapping

import torch
from torch import Tensor

from summkit.topics.base import Topics

TOP_WORDS = 10

_LEAST_DIVERSITY = 0.3
_LEAST_SPREAD = 0.03


def top_words(topics: Topics, count: int = TOP_WORDS) -> Tensor:
    """(topics, count): each topic's likeliest words."""
    return topics.topic_words.topk(min(count, topics.topic_words.shape[1])).indices


def diversity(topics: Topics) -> float:
    """The share of distinct words among all topics' top words. It is low when topics repeat each other."""
    top = top_words(topics)
    return len(top.unique()) / top.numel()


def spread(topics: Topics) -> float:
    """The mixtures' mean total-variation distance from their average: 0 when all documents get the same."""
    return float(torch.mean((topics.mixture - topics.mixture.mean(0)).abs().sum(1) / 2))


def collapses(metrics: Mapping[str, float]) -> Iterator[tuple[str, str]]:
    """Each of a validation's figures that shows a collapse, with a warning."""
    if (share := metrics.get("topic_diversity", 1)) < _LEAST_DIVERSITY:
        yield (
            "topic_diversity",
            (
                f"The topics have collapsed: only {share:.0%} of their top words are distinct. "
                "Use fewer topics, or train them for longer."
            ),
        )
    if (distance := metrics.get("topic_spread", 1)) < _LEAST_SPREAD:
        yield (
            "topic_spread",
            (
                f"The topics have collapsed: every document gets nearly the same mixture (spread {distance:.3f}), so "
                "a fusion learns nothing from them. Train them for longer, at a higher rate or with a longer kl_warmup."
            ),
        )
