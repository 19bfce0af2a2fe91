"""Figures that show whether a topic model has collapsed."""

from collections.abc import Iterator, Mapping

from torch import Tensor

from summkit.topics.base import Topics

TOP_WORDS = 10


def top_words(topics: Topics, count: int = TOP_WORDS) -> Tensor:
    """Return each topic's likeliest words: (topics, count)."""
    return topics.topic_words.topk(min(count, topics.topic_words.shape[1])).indices


def diversity(topics: Topics) -> float:
    """Return the share of distinct words among all topics' top words. It is low when topics repeat each other."""
    top = top_words(topics)
    return len(top.unique()) / top.numel()


def spread(topics: Topics) -> float:
    """Return the mixtures' mean total-variation distance from their average: 0 when all documents get the same."""
    return float((topics.mixture - topics.mixture.mean(0)).abs().sum(1).mean() / 2)


def collapses(metrics: Mapping[str, float]) -> Iterator[tuple[str, str]]:
    """Yield each of a validation's figures that shows a collapse, with a warning."""
    if (share := metrics.get("topic_diversity", 1)) < 0.3:
        cause = f"only {share:.0%} of their top words are distinct"
        yield "topic_diversity", f"The topics have collapsed: {cause}. Use fewer topics, or train them for longer."
    if (distance := metrics.get("topic_spread", 1)) < 0.03:
        cause = f"every document gets nearly the same mixture (spread {distance:.3f}), so a fusion learns nothing"
        advice = "Train them for longer, at a higher rate or with a longer kl_warmup."
        yield "topic_spread", f"The topics have collapsed: {cause} from them. {advice}"
