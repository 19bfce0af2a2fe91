"""The order of a pool's chosen sentences: for a reader, and for a model that reads one document."""

from collections.abc import Mapping, Sequence
from itertools import chain, groupby

from summkit.text.candidates import Candidates
from summkit.text.digests.disagreement import Disagreements, with_both_sides
from summkit.text.digests.search import SENTENCE_WORDS, best_sentences
from summkit.text.rules.dangling_references import ANY

CONDENSED_WORDS = 1000
"""About what a news article has, and an encoder-decoder reads."""
_LOOKED_AHEAD = 20


def reading_order(pool: Candidates, scores: Mapping[int, float]) -> list[int]:
    """Order the sentences that have scores. Each document's stay together, and early ones come first.

    A document waits for another that introduces a name or a thing which it only refers to.
    """
    groups = [list(group) for _, group in groupby(sorted(scores), pool.owners.__getitem__)]
    groups.sort(key=lambda group: (pool.depths[group[0]], -scores[group[0]]))
    order, mentioned = list[int](), set[str]()
    while groups:
        ready = (group for group in groups[:_LOOKED_AHEAD] if _is_introduced(pool, group, mentioned))
        groups.remove(group := next(ready, groups[0]))
        order += group
        mentioned.update([ANY], *map(pool.checks.content_words, group))
    return order


def condensed(pool: Candidates, words: int = CONDENSED_WORDS) -> Candidates:
    """Keep what the documents agree on most, with nothing said twice, and the sentences that contradict it.

    The best come first, where models expect them, each with its antecedents.
    """
    choice = best_sentences(pool, words, in_words=True)
    count = max(words // SENTENCE_WORDS, 1)
    picks = choice.picks or pool.without_fragments((-choice.scores).argsort(kind="stable").tolist())[:count]
    picks, _ = with_both_sides(Disagreements(pool), picks, words, in_words=True)
    if pool.is_thread:
        return pool.only(sorted(picks))
    ranks = {index: rank for rank, index in enumerate(picks)}
    runs: list[list[int]] = []
    for index in sorted(picks):
        if index - 1 in ranks and pool.checks.antecedent(index) is not None and pool.depths[index]:
            runs[-1].append(index)
        else:
            runs.append([index])
    return pool.only(list(chain.from_iterable(sorted(runs, key=lambda run: min(map(ranks.__getitem__, run))))))


def _is_introduced(pool: Candidates, group: Sequence[int], mentioned: set[str]) -> bool:
    return all(
        not (need := pool.checks.antecedent(index)) or need in mentioned or pool.checks.has_antecedent_in(index, group)
        for index in group
    )
