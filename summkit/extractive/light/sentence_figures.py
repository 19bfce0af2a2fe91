"""What the light model knows of each sentence. Archives store a weight for each column, so their order is a format."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from summkit.extractive.light.linear import Figures, Hashed, bucket
from summkit.extractive.light.stemmed import Stemmed
from summkit.extractive.methods.gains import gains
from summkit.extractive.methods.grams import Grams, changes
from summkit.text.structure.line_roles import line_starts

COLUMNS = 66
"""The first is the default method's score, as a share of the best sentence's."""
_SUMMARY_WORDS = 75
_OPENING_SENTENCES = 3


class _Recurrence(NamedTuple):
    """Shares of each sentence's content words, or of its bigrams that have one."""

    weight: np.ndarray  # Each counts by how often it recurs in the document.
    repeated: np.ndarray
    in_opening: np.ndarray  # It was first said in the opening.
    new: np.ndarray  # It is said here first. The last two are the first two, for only those.
    new_weight: np.ndarray
    new_repeated: np.ndarray


def sentence_figures(stemmed: Stemmed) -> Figures:
    opens = _opens_paragraph(stemmed)
    return Figures.of(dense_figures(stemmed, opens), list(_words(stemmed, opens)))


def dense_figures(stemmed: Stemmed, opens: np.ndarray | None = None) -> np.ndarray:
    """Return (sentences, `COLUMNS`), each figure of about unit size."""
    opens = _opens_paragraph(stemmed) if opens is None else opens
    lengths, eligible = stemmed.text.lengths, stemmed.eligible
    worth = gains(stemmed.candidates, _SUMMARY_WORDS, position_weight=1)[0]
    worth, ranks = worth / (worth.max() or 1), (-worth).argsort(kind="stable").argsort()
    size = np.log1p(lengths) - 3
    words, pairs = (_recurrence(stemmed, grams, int(eligible.argmax())) for grams in stemmed.grams)
    # These are also given for the sentence's paragraph, and those `beside` for the sentences on either side.
    of_words = [words.weight, words.repeated, words.new, words.new_weight]
    shared = np.array([worth, size, *of_words, pairs.weight, pairs.repeated, pairs.new_weight, pairs.new_repeated])
    beside = np.array([worth, words.weight, words.new, pairs.weight, pairs.repeated, pairs.new_weight])
    paragraphs, firsts = opens.cumsum() - 1, np.flatnonzero(opens)
    sizes = np.bincount(paragraphs)
    columns = [
        shared,
        (np.add.reduceat(shared, firsts, axis=1) / sizes)[:, paragraphs],
        np.concatenate([beside[:, :1], beside[:, :-1]], axis=1),
        np.concatenate([beside[:, 1:], beside[:, -1:]], axis=1),
        [words.in_opening, words.new_repeated, pairs.in_opening, pairs.new, size**2, lengths < 6],
        [np.log(worth + 0.02) / 2, np.log1p(ranks) / 3, 1 / (1 + ranks)],
        [np.log(sizes[paragraphs]), np.log1p(paragraphs) / 3, opens, np.append(opens[1:], True)],
        *_places(eligible, opens),
    ]
    return np.concatenate(columns, dtype=np.float32).T


def _opens_paragraph(stemmed: Stemmed) -> np.ndarray:
    candidates = stemmed.candidates
    opens = np.zeros(len(candidates.outline.roles if candidates.outline else candidates.spans), dtype=bool)
    opens[candidates.outline.starts if candidates.outline else line_starts(candidates)] = True
    opens = opens[candidates.origins] if candidates.outline else opens
    opens[0] = True
    return opens


def _last(marked: np.ndarray) -> np.ndarray:
    """Return, for each sentence, the last marked one up to it, or else the first."""
    return np.maximum.accumulate(np.arange(len(marked)) * marked)


def _places(eligible: np.ndarray, opens: np.ndarray) -> Iterator[list[np.ndarray] | np.ndarray]:
    """Measure how far a sentence is from the start, the end, its paragraph's start and its heading."""
    indexes, places = np.arange(len(opens)), np.maximum(eligible.cumsum() - 1, 0)
    left, heading = places[-1] + 1 - places, _last(~eligible)
    under, depth = ~eligible[heading], indexes - heading
    yield places == np.arange(3)[:, None]
    yield (np.log2(1 + places) - np.arange(1, 9)[:, None]).clip(0, 1)  # A curve of any shape, in eight pieces.
    yield [1 / (1 + places), places / (places[-1] + 1), np.log(left) / 3, 1 / left, 1 / (1 + indexes - _last(opens))]
    yield [~eligible, under, under / (1 + depth), under * np.log1p(depth) / 3, indexes == len(indexes) - 1]


def _recurrence(stemmed: Stemmed, grams: Grams, first: int) -> _Recurrence:
    is_content = stemmed.is_content[stemmed.text.tokens]
    kept = is_content[grams.places]
    if grams is not stemmed.grams[0]:
        kept = kept | is_content[grams.places + 1]
    others, new = (grams.counts - 1)[grams.numbers] * kept, (grams.copies == 0) & kept
    in_opening = (grams.sentences[grams.firsts] < first + _OPENING_SENTENCES)[grams.numbers] & kept & ~new
    logs = np.log1p(others)
    logs *= kept.sum() / (logs.sum() + 1)
    totals = np.bincount(grams.sentences, kept, len(grams.sizes)) + 2
    measures = (logs, others > 0, in_opening, new, new * logs, new & (others > 0))
    return _Recurrence(*(np.bincount(grams.sentences, values, len(totals)) / totals for values in measures))


def _words(stemmed: Stemmed, opens: np.ndarray) -> Iterator[Hashed]:
    """Yield a sentence's words, and the words that open it, its neighbours, its paragraph and its heading.

    Each role has a salt of its own. The smaller a value, the more evidence its weight needs.
    The values were chosen on news, patents and papers.
    """
    words, lengths = stemmed.grams[0], stemmed.text.lengths
    once = changes(words.numbers) | changes(words.sentences)
    owners = words.sentences[once]
    yield owners, bucket(1, stemmed.hashes[words.keys])[words.numbers[once]], (lengths[owners] + 3.0) ** -0.5

    rows, starts = np.arange(len(lengths)), lengths.cumsum() - lengths
    hashes = np.append(stemmed.hashes[stemmed.text.tokens], [0, 0])
    one = hashes[starts] * (lengths > 0)
    two = bucket(one, hashes[starts + 1] * (lengths > 1))
    firsts = np.unique(two, return_index=True)[1]
    yield from [(rows, bucket(2, one), 0.4), (rows, bucket(3, two), 0.4), (firsts, bucket(4, two[firsts]), 0.3)]
    yield rows[1:], bucket(5, one[:-1]), 0.2

    paragraphs, opening = opens.cumsum() - 1, _last(opens)
    around = np.concatenate([[0], one[opens], [0]])
    yield from [(rows, bucket(6, one[opening]), 0.2 * ~opens), (rows, bucket(7, two[opening]), 0.3)]
    yield from [(rows, bucket(8, around[paragraphs]), 0.2), (rows, bucket(9, around[paragraphs + 2]), 0.2)]

    is_heading = ~stemmed.eligible
    heading = _last(is_heading)
    under = 0.4 * is_heading[heading]
    yield rows, bucket(10, one[heading]), under
    yield rows, bucket(11, one[heading]), under / np.sqrt(1 + rows - heading)
