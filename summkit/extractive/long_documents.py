"""Documents that are longer than the extractor reads."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from summkit.data.arrow import ListColumn, map_columns
from summkit.data.corpus import Corpus
from summkit.data.shard_files import sentence_counts
from summkit.runtime import console
from summkit.runtime.errors import is_client, setting
from summkit.summarizer.ranking import Ranking

MOST_AUTO_SENTENCES = 1000


def _training_sizes(corpus: Corpus) -> np.ndarray:
    return np.concatenate([sentence_counts(path) for path in corpus.shard_paths("train")])


def usual_sentences(corpus: Corpus) -> int:
    """Return a `max_sentences` that is enough for nearly all of the training documents."""
    return int(np.clip(np.quantile(_training_sizes(corpus), 0.98, method="higher"), 60, MOST_AUTO_SENTENCES))


def describe_cuts(corpus: Corpus, max_sentences: int, max_tokens: int, max_picks: int) -> Iterator[str]:
    sizes = _training_sizes(corpus)
    if longer := int((sizes > max_sentences).sum()):
        unread = console.percentage(np.maximum(sizes - max_sentences, 0).sum() / sizes.sum())
        yield (
            f"model.max_sentences ({max_sentences}) cuts {longer:,} of the training documents, "
            f"which leaves {unread} of all sentences out of the extractor's reach."
        )
    long_sentences = long_summaries = 0
    for columns in map(map_columns, corpus.shard_paths("train")):
        lengths, summaries = ListColumn(columns["lengths"]), ListColumn(columns["summary_lengths"])
        places = np.arange(len(lengths.values)) - np.repeat(lengths.offsets[:-1], np.diff(lengths.offsets))
        long_sentences += int((lengths.values[places < max_sentences] > max_tokens).sum())
        long_summaries += int((np.diff(summaries.offsets) > max_picks).sum())
    if long_sentences:
        yield f"model.max_sentence_tokens ({max_tokens}) cuts {long_sentences:,} of the training sentences."
    if long_summaries:
        limit = f"model.extractor.max_picks ({max_picks})"
        yield f"{limit} is fewer than the sentences in {long_summaries:,} of the training summaries."


def joined(parts: Sequence[Ranking]) -> Ranking:
    """Join the rankings of a book's parts: first each part's best, then each part's second."""
    if len(parts) == 1:
        return parts[0]
    scores = [score for part in parts for score in part.scores]
    ranks = [rank for part in parts for rank in np.argsort(part.order).tolist()]
    order = sorted(range(len(scores)), key=lambda index: (ranks[index], -scores[index]))
    return Ranking(order, scores, max(part.count for part in parts))


def with_unread(ranking: Ranking, total: int) -> Ranking:
    """Rank the sentences past the model's limit last, and say so."""
    read = len(ranking.order)
    if read == total:
        return ranking
    step = "summarize the document in parts" if is_client() else f"add {setting('model.max_sentences', total)}"
    warning = f"The model read the first {read:,} of {total:,} sentences. To read them all, {step}."
    order, scores = [*ranking.order, *range(read, total)], [*ranking.scores, *[0.0] * (total - read)]
    return replace(ranking, order=order, scores=scores, warnings=[warning])
