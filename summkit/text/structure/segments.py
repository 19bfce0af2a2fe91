"""Dividing a text without headings where its subject changes.

The text is cut into small blocks, and each becomes a vector of its rarer terms. The vectors of a stretch on one
subject point the same way, so their sum is long. Dynamic programming finds the division with the longest sums.
"""

import numpy as np

from summkit.text.candidates import Candidates

_MOST_BLOCKS = 160
_BLOCK_WORDS = 40
_MOST_TERMS = 1200
_LEAST_WORDS = 120
_LEAST_SHARE = 0.3
"""No segment is shorter than this share of the mean, so that an aside doesn't become one."""
_USUAL_WORDS = 250


def segment_starts(candidates: Candidates, most: int) -> list[int]:
    """Return the first sentence of each of at most that many segments. A short text is one segment."""
    total = int(candidates.term_counts.lengths.sum())
    count = min(most, round(1.25 * (total / _USUAL_WORDS) ** 0.5), total // _USUAL_WORDS)
    return best_division(candidates, count) if count > 1 else [0]


def best_division(candidates: Candidates, count: int) -> list[int]:
    """Return the first sentences of that many segments, or of fewer if the text has too few places to cut."""
    before = np.concatenate([[0], candidates.term_counts.lengths.cumsum()])
    firsts = _blocks(candidates, before)
    edges = before[[*firsts, -1]]
    worth = _lengths_of_sums(_vectors(candidates, firsts))
    worth[edges[None, :] - edges[:, None] < max(_LEAST_WORDS, _LEAST_SHARE * edges[-1] / count)] = -np.inf
    best, steps = worth[0], list[np.ndarray]()
    while len(steps) < count - 1 and np.isfinite((totals := best[:, None] + worth)[:, -1].max()):
        best = totals.max(axis=0)
        steps.append(totals.argmax(axis=0))
    cuts = [len(firsts)]
    for step in reversed(steps):
        cuts.append(step[cuts[-1]])
    return [0, *firsts[cuts[:0:-1]].tolist()]


def _blocks(candidates: Candidates, before: np.ndarray) -> np.ndarray:
    """Return each block's first sentence. It opens a paragraph or a turn, unless the text has only long ones."""
    assert candidates.outline
    size = max(_BLOCK_WORDS, before[-1] / _MOST_BLOCKS)
    places = np.flatnonzero(np.isin(candidates.origins, candidates.outline.starts))
    if len(places) * 5 * size < before[-1]:
        places = np.arange(len(candidates.spans))
    return np.union1d(0, places[np.unique(before[places] // size, return_index=True)[1]])


def _vectors(candidates: Candidates, firsts: np.ndarray) -> np.ndarray:
    """Return a tf-idf row for each block. A term that is in only one block joins none, so it is left out."""
    table = candidates.term_counts
    totals = table.by_term(table.counts) * table.is_content
    totals[table.terms_of(candidates.language.filler_words)] = 0
    terms = np.argsort(-totals, kind="stable")[: min(_MOST_TERMS, np.count_nonzero(totals))]
    columns = np.full(len(totals), len(terms))
    columns[terms] = np.arange(len(terms))
    blocks = np.arange(len(firsts)).repeat(np.diff([*firsts, len(table.lengths)]))
    cells = blocks[table.sentences] * (width := len(terms) + 1) + columns[table.terms]
    counts = np.bincount(cells, table.counts, len(firsts) * width).reshape(-1, width)[:, :-1].astype(np.float32)
    blocks_with = np.count_nonzero(counts, axis=0)
    return np.log1p(counts) * (np.log(len(firsts) / blocks_with) * (blocks_with > 1)).astype(np.float32)


def _lengths_of_sums(vectors: np.ndarray) -> np.ndarray:
    """Return the length of `vectors[i:j].sum(0)` for each i and j, from the running sums of their products."""
    vectors = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    # A matrix product this small only sets BLAS's threads spinning.
    products = np.einsum("it,jt->ij", vectors, vectors)
    sums = np.pad(products.cumsum(axis=0, dtype=float).cumsum(axis=1), (1, 0))
    return np.sqrt(np.maximum(sums.diagonal()[:, None] + sums.diagonal() - 2 * sums, 0))
