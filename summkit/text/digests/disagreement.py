"""Showing both sides where the sources of a digest disagree on a point that it has."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from summkit.text.candidates import Candidates
from summkit.text.contradiction import claim_of
from summkit.text.rules.completeness import Grade
from summkit.text.term_counts import WordIndex

_SHARED = 0.5
"""Two sentences are compared if this share of the shorter one's content words is in the other."""
_LENGTH_RATIO = 4
_COMPARED = 200
_MOST_OTHER_VERSIONS = 2


class Disagreements:
    """Finds the sentences of other sources that contradict a given one."""

    def __init__(self, pool: Candidates) -> None:
        self.pool = pool
        table = pool.term_counts
        entries = np.flatnonzero(table.is_content[table.terms])
        self.sentences, self.terms = table.sentences[entries], table.terms[entries]
        self.words = WordIndex(self.sentences, self.terms, len(table.lengths), len(table.is_content))

    def of(self, index: int) -> list[int]:
        """Return a sentence for each other version of the point, the nearest in wording first."""
        pool, versions = self.pool, [index]
        for other in self._on_the_point_of(index):
            claims = [claim_of(pool.sentences[each], pool.language) for each in (other, *versions)]
            if all(map(claims[0].contradicts, claims[1:])) and pool.checks.grade(other) != Grade.BROKEN:
                versions.append(other)
            if len(versions) > _MOST_OTHER_VERSIONS:
                break
        return versions[1:]

    def _on_the_point_of(self, index: int) -> Iterator[int]:
        terms = self.terms[self.sentences.searchsorted(index) : self.sentences.searchsorted(index + 1)]
        found, shared = self.words.tally(self.words.sentences_with(terms))
        sizes = self.words.sizes[found]
        fewer, more = np.minimum(sizes, len(terms)), np.maximum(sizes, len(terms))
        alike = (shared >= _SHARED * fewer) & (more <= _LENGTH_RATIO * fewer)
        alike &= self.pool.owners[found] != self.pool.owners[index]
        ranked = found[alike][(-shared / more)[alike].argsort(kind="stable")].tolist()
        distinct = {self.pool.sentences[each]: each for each in reversed(ranked) if self.pool.eligible[each]}
        yield from [each for each in ranked if distinct.get(self.pool.sentences[each]) == each][:_COMPARED]


def with_both_sides(
    disputes: Disagreements, picks: Sequence[int], room: int, in_words: bool
) -> tuple[list[int], list[int]]:
    """Add the sentences that contradict the picks, which are the best first, in the place of the weakest picks.

    `room` is in words if `in_words`, and otherwise in sentences. Returns the new picks, and the contradicting
    sentences that did not fit.
    """
    pool = disputes.pool
    versions = {pick: disputes.of(pick) for pick in picks}
    if all(other in versions for others in versions.values() for other in others):
        return list(picks), []
    chosen, unshown = dict[int, None](), list[int]()

    def take(indexes: Iterable[int]) -> bool:
        nonlocal room
        new = [index for index in indexes if index not in chosen]
        cost = sum(map(pool.word_count, new)) if in_words else len(new)
        if fits := cost <= room:
            chosen.update(dict.fromkeys(new))
            room -= cost
        return fits

    def with_context(pick: int) -> list[int]:
        return [index for index in pool.checks.with_antecedents(pick) or [pick] if index in versions]

    for pick in sorted(picks, key=lambda pick: pick != pool.answer):
        own, others = with_context(pick), versions[pick]
        if take([*own, *others[:1]]):
            for other in others[1:]:
                take([other])
        elif others and not chosen and take(own):  # Any later pick is left out, since it can't be shown fairly.
            unshown.append(others[0])
    return list(chosen) or list(picks), unshown
