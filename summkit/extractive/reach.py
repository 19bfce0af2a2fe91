"""Documents that are longer than the extractor reads."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from summkit.data.corpus import Corpus
from summkit.data.shard_files import sentence_counts
from summkit.summarizer.ranking import Ranking

_AUTO_SHARE = 0.98
_AUTO_SENTENCES = (60, 1000)


def training_sizes(corpus: Corpus) -> np.ndarray:
    return np.concatenate([sentence_counts(path) for path in corpus.shard_paths("train")])


def usual_sentences(corpus: Corpus) -> int:
    """Enough for nearly all of the training documents."""
    return int(np.clip(np.quantile(training_sizes(corpus), _AUTO_SHARE, method="higher"), *_AUTO_SENTENCES))


def joined(parts: Sequence[Ranking]) -> Ranking:
    """A book's ranking, from those of its parts: first each part's best, then each part's second."""
    if len(parts) == 1:
        return parts[0]
    scores, ranks = list[float](), list[int]()
    for part in parts:
        scores += part.scores
        ranks += np.argsort(part.order).tolist()
    order = sorted(range(len(scores)), key=lambda index: (ranks[index], -scores[index]))
    return Ranking(order, scores, max(part.count for part in parts))


def with_unread(ranking: Ranking, total: int) -> Ranking:
    """Rank the sentences past the model's limit last, and say so."""
    read = len(ranking.order)
    if read == total:
        return ranking
    warning = (
        f"The model read the first {read:,} of {total:,} sentences. "
        f"To read them all, add --set model.max_sentences={total}."
    )
    order, scores = [*ranking.order, *range(read, total)], [*ranking.scores, *[0.0] * (total - read)]
    return replace(ranking, order=order, scores=scores, warnings=[warning])
