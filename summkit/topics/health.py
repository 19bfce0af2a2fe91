"""Figures that show whether a topic model has collapsed."""

import torch

from summkit.topics.base import Topics

TOP_WORDS = 10


def diversity(topics: Topics) -> float:
    """The share of distinct words among all topics' top words. It is low when topics repeat each other."""
    top = topics.topic_words.topk(min(TOP_WORDS, topics.topic_words.shape[1])).indices
    return len(top.unique()) / top.numel()


def spread(topics: Topics) -> float:
    """The mixtures' mean total-variation distance from their average: 0 when all documents get the same."""
    return float(torch.mean((topics.mixture - topics.mixture.mean(0)).abs().sum(1) / 2))
