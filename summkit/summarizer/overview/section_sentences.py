"""Choosing, without a model, the sentence that says what a section is about."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from summkit.text import Candidates
from summkit.text.letters import is_spaceless

_EXAMINED = 60
_COLUMNS = 190
"""A longer sentence takes more than two lines of a terminal."""
_HEADING_WORTH = 0.6
_IF_IT_DANGLES = 0.4
_IF_SAID_ALREADY = 0.2


def best_sentences(
    prose: Candidates, parts: Sequence[range], headings: Sequence[str], said: Collection[int]
) -> Iterator[tuple[int, float] | None]:
    """Yield each part's best sentence with its score, or None if it has no whole one. `said` are in the summary."""
    table, checks, taken = prose.term_counts, prose.checks, list(said)
    edges = [table.sentences.searchsorted([part.start, part.stop]) for part in parts]
    counts = np.array([np.bincount(table.terms[a:b], minlength=len(table.is_content)) for a, b in edges], float)
    counts *= table.is_content
    counts[:, table.terms_of(prose.language.filler_words)] = 0
    # A term tells of a part if the part has it often, and has much of what the document has of it.
    worths = np.log1p(counts) * np.sqrt(counts / (counts.sum(axis=0) + 1))
    for part, heading, worth, (first, after) in zip(parts, headings, worths, edges, strict=True):
        named = table.terms_of(set(prose.language.words(heading)))
        worth[named] += _HEADING_WORTH * worth.max(initial=0) * table.is_content[named]
        sums = np.bincount(table.sentences[first:after] - part.start, worth[table.terms[first:after]], len(part))
        scores = sums * _priors(prose, part)
        best, most = None, 0.0
        for place in np.argsort(-scores, kind="stable")[:_EXAMINED].tolist():
            index, score = part[place], scores[place]
            if score <= most:
                break
            if checks.is_usable(index):
                score *= 1 if checks.antecedent(index) is None else _IF_IT_DANGLES
                score *= _IF_SAID_ALREADY if checks.repeats(index, taken) else 1
                score *= 0.5 if prose.sentences[index].endswith(("?", "？")) else 1
                best, most = (index, score) if score > most else (best, most)
        taken += [] if best is None else [best]
        yield None if best is None else (best, float(most / scores.max()))


def _priors(prose: Candidates, part: range) -> np.ndarray:
    """Return a factor for each sentence, which favours the part's opening and a length of a line or two."""
    if not part:
        return np.zeros(0)
    eligible = np.array(prose.eligible[part.start : part.stop])
    words = prose.term_counts.lengths[part.start : part.stop]
    columns = np.fromiter(map(len, prose.sentences[part.start : part.stop]), float, len(part))
    columns *= 1 + is_spaceless(prose.sentences[part.start])
    # Only under a heading does a writer open with the subject.
    opening = 1 + (0.2 if eligible[0] else 1.5) / np.maximum(eligible.cumsum(), 1)
    return eligible * opening * np.minimum(_COLUMNS / columns, 1) ** 1.5 / np.sqrt(words + 8)
