"""Documents and summaries as ROUGE sees them: stems, without punctuation."""

from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from typing import Literal

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from summkit.data.featurizer import Features, OpeningFeaturizer
from summkit.data.shard import Sentences, Shard
from summkit.text.vocabulary import numbered

LcsMeasure = Literal["recall", "f1"]


def stemmed(shard: Shard, max_sentences: int) -> Iterator[tuple[Sentences, Sentences]]:
    """Yield the stems of each document's first sentences, and those of its summary."""
    sources = [source.first(max_sentences) for source in shard.sources]
    used = np.bincount(np.concatenate([each.tokens for each in (*sources, *shard.summaries)]))
    places = np.flatnonzero(used)  # Stemming is slow, and long documents have many other words.
    words = list(map(shard.words.__getitem__, places.tolist()))
    is_word = shard.is_word[places]
    table = np.full(len(shard.words), -1, dtype=np.int32)
    table[places[is_word]] = numbered(map(shard.language.stem, compress(words, is_word.tolist())))[1]

    def convert(sentences: Sentences) -> Sentences:
        tokens = table.take(sentences.tokens)
        return Sentences(tokens, sentences.lengths).keeping(tokens >= 0)

    for source, summary in zip(sources, shard.summaries, strict=True):
        stems = convert(summary)
        yield convert(source), Sentences(stems.tokens, stems.lengths[stems.lengths > 0])


class Stems(OpeningFeaturizer):
    """Gives the stems of a document's sentences and of its summary, numbered from zero within the document."""

    name = "stems"

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for source, summary in stemmed(shard, self.max_sentences):
            _, numbers = np.unique(np.concatenate([source.tokens, summary.tokens]), return_inverse=True)
            source_stems, summary_stems = np.split(numbers.astype(np.int32), [len(source.tokens)])
            yield {
                "stems": source_stems,
                "stem_lengths": source.lengths,
                "summary_stems": summary_stems,
                "summary_stem_lengths": summary.lengths,
            }

    @staticmethod
    def source(row: Features) -> Sentences:
        return Sentences(row["stems"], row["stem_lengths"])

    @staticmethod
    def summary(row: Features) -> Sentences:
        return Sentences(row["summary_stems"], row["summary_stem_lengths"])  # Empty when summarizing.


def count_actions(rows: Sequence[Features]) -> int:
    """Count a pointer's actions in a batch: each sentence of the longest document, and the stop."""
    return max(len(row["stem_lengths"]) for row in rows) + 1


def rouge_l_table(source: Sentences, summary: Sentences, measure: LcsMeasure) -> np.ndarray:
    """Return ROUGE-L of every pair: (summary sentences, source sentences)."""
    # Each of the summary's stems becomes a character. Other stems are in no common subsequence.
    codes = np.zeros(max(source.tokens.max(initial=0), summary.tokens.max(initial=0)) + 1, dtype="<u4")
    codes[summary.tokens] = np.unique(summary.tokens, return_inverse=True)[1] + 1
    common = cdist(_spelled(summary, codes), _spelled(source, codes), scorer=LCSseq.similarity, dtype=np.int32)
    if measure == "recall":
        return common / summary.lengths[:, None]
    return 2 * common / (summary.lengths[:, None] + source.lengths)


def _spelled(sentences: Sentences, codes: np.ndarray) -> list[str]:
    """Turn each sentence into a string, which rapidfuzz reads far faster than a list."""
    coded = codes.take(sentences.tokens)
    kept = Sentences(coded, sentences.lengths).keeping(coded > 0)
    text = kept.tokens.tobytes().decode("utf-32-le", "surrogatepass")
    return [text[start:end] for start, end in pairwise([0, *kept.lengths.cumsum().tolist()])]
