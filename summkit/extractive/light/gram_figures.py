"""What the light model knows of each word and bigram. Archives store a weight for each column, in this order."""

from collections.abc import Iterator

import numpy as np

from summkit.extractive.light.linear import Figures, bucket
from summkit.extractive.light.stemmed import Stemmed
from summkit.extractive.methods.gains import mention_weights


def gram_figures(
    stemmed: Stemmed, scores: np.ndarray, allowed: np.ndarray, words: float
) -> Iterator[tuple[np.ndarray, Figures]]:
    """Yield, for each order, the occurrences that an extract of the `allowed` sentences could have, and their figures.

    The k-th occurrence of an n-gram stands for the summary's having k of them. `scores` are the sentences', and
    `words` is the summary's likely length.
    """
    text, scores = stemmed.text, (scores - scores[allowed].max()).clip(-20, 0)
    # A summary of that length is drawn from the sentences in three ways: as the default method expects, and in a
    # softer and a sharper proportion to their scores.
    shares = np.array([mention_weights(len(scores)), np.exp(scores), np.exp(3 * scores)])
    shares *= words / (shares @ text.lengths).clip(1e-9)[:, None]
    starts, of_stems = text.lengths.cumsum() - text.lengths, np.zeros((2, len(stemmed.hashes)))
    for order, grams in enumerate(stemmed.grams):
        copies = grams.copies
        within = np.bincount(grams.numbers, allowed[grams.sentences], len(grams.keys))
        wanted = np.flatnonzero(copies < within[grams.numbers])
        numbers, copies = grams.numbers[wanted], copies[wanted]
        firsts, counts = grams.firsts[numbers], grams.counts[numbers]
        first, last, places = grams.sentences[firsts], grams.sentences[firsts + counts - 1], grams.places[firsts]
        rates = [np.log(np.bincount(grams.numbers, each[grams.sentences])[numbers] + 1e-3) for each in shares]
        best = np.maximum.reduceat(scores[grams.sentences], grams.firsts)[numbers]
        log_counts, soft_rate = np.log(counts), rates[1]
        main = np.array([*rates, best, log_counts])
        stems = text.tokens[places + np.arange(order + 1)[:, None]]
        is_content, hashes, later = stemmed.is_content[stems], stemmed.hashes[stems], np.log1p(copies)
        content = is_content.mean(0)
        columns = [
            main,
            main * content,
            [content, counts == 1, np.maximum(soft_rate, 0), np.maximum(soft_rate, -2)],
            [np.log1p(first), first / len(scores), (last - first) / len(scores), np.log1p(places - starts[first])],
            [later, later > 0, later**2, later * content, later * soft_rate, later * log_counts, copies / counts],
        ]
        if order == 0:
            of_stems[:, stems[0]] = soft_rate, log_counts
            buckets = [bucket(0, hashes[0])]
        else:
            columns += [of_stems[:, stems].min(1), of_stems[:, stems].max(1), [is_content.all(0)]]
            buckets = [bucket(*hashes), bucket(1, hashes[0]), bucket(2, hashes[1])]
        rows = np.arange(len(wanted))
        yield wanted, Figures.of(np.concatenate(columns, dtype=np.float32).T, [(rows, each, 0.3) for each in buckets])
