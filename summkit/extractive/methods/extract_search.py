"""Finding the extract with the best ROUGE, against a reference that is known or only predicted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from summkit.data.shard import Sentences
from summkit.extractive.methods.grams import Grams, changes
from summkit.summarizer import Length
from summkit.summarizer.ranking import Ranking
from summkit.text import Candidates
from summkit.text.checks import SentenceChecks

ORDERS = (1, 2)


@dataclass(frozen=True)
class Overlap:
    """Computes the F1 of extracts in one order of n-grams."""

    # These three have an entry for each n-gram of each sentence, leaving out those that can earn nothing.
    numbers: np.ndarray
    sentences: np.ndarray
    counts: np.ndarray
    firsts: np.ndarray  # Where each n-gram's occurrences begin in `worth`.
    worth: np.ndarray  # The running sum of the occurrences' chances.
    sizes: np.ndarray
    reference_size: float
    weight: float

    @classmethod
    def of(cls, grams: Grams, chances: np.ndarray, reference_size: float, weight: float) -> "Overlap":
        """`chances` has, for the k-th occurrence of each n-gram, the chance that the reference has k of them."""
        useful = (np.bincount(grams.numbers, chances, len(grams.keys)) > 0)[grams.numbers]
        numbers, sentences = grams.numbers[useful], grams.sentences[useful]
        starts = np.flatnonzero(changes(numbers) | changes(sentences))
        worth = np.concatenate([[0], np.cumsum(chances, dtype=np.float64)])
        entries = numbers[starts], sentences[starts], np.diff(starts, append=len(numbers))
        return cls(*entries, grams.firsts, worth, grams.sizes, reference_size, weight)

    def within(self, allowed: np.ndarray) -> "Overlap":
        """Return a quicker copy that scores only extracts of the sentences where `allowed` is true."""
        kept = np.flatnonzero(allowed[self.sentences])
        new = changes(self.numbers[kept])
        entries = {"numbers": np.cumsum(new) - 1, "sentences": self.sentences[kept], "counts": self.counts[kept]}
        return replace(self, **entries, firsts=self.firsts[self.numbers[kept[new]]])

    def adding(self, taken: np.ndarray) -> np.ndarray:
        """Return the weighted F1 if each sentence in turn were added to those where `taken` is true."""
        held = taken.take(self.sentences).nonzero()[0]
        numbers, reached = self.numbers.take(held), self.firsts.copy()
        np.add.at(reached, numbers, self.counts.take(held))
        before = self.worth.take(reached)
        gains = self.worth.take(reached.take(self.numbers) + self.counts, mode="clip") - before.take(self.numbers)
        gains[held] = 0
        hits = (before - self.worth.take(self.firsts)).sum() + np.bincount(self.sentences, gains, len(taken))
        sizes = self.sizes[taken].sum() + self.sizes * ~taken + self.reference_size
        return self.weight * 2 * hits / np.maximum(sizes, 1)


class Room:
    """Says which sentences an extract may still take. Each has a cost, and their sum has a limit.

    A `free` extract ends as soon as more would lower its score. With `checks`, a sentence that has a dangling
    reference fits only after its antecedent, and no sentence fits beside one that it repeats.
    """

    def __init__(self, costs: np.ndarray, limit: int, free: bool, checks: SentenceChecks | None = None) -> None:
        self.costs, self.limit, self.free, self.checks = costs, limit, free, checks
        self.allowed: list[int] = np.flatnonzero(np.isfinite(costs)).tolist()
        self.dangling = [index for index in self.allowed if checks.antecedent(index) is not None] if checks else []
        self._repeats: dict[int, list[int]] = {}
        self._resolves: dict[int, set[int]] = {}

    @classmethod
    def of(cls, document: Candidates, length: Length, wanted: Sequence[int], read: int) -> "Room":
        """Make the room for the `wanted` sentences and their antecedents, among the first `read`."""
        budget, checks = length.budget(document), document.checks if document.outline else None
        if checks:
            wanted = [n for each in filter(checks.is_usable, wanted) for n in checks.with_antecedents(each) or [each]]
        costs = np.full(read, np.inf)
        costs[list(wanted)] = 1 if budget is None else [document.word_count(n) for n in wanted]
        limit = (length.sentences or read) if budget is None else budget
        return cls(costs, limit, budget is None and length.sentences is None, checks)

    def fitting(self, taken: Sequence[int]) -> np.ndarray:
        """Mark the sentences that may be added to those taken."""
        barred = list(taken)
        if checks := self.checks:
            for index in set(taken) - self._repeats.keys():
                self._repeats[index] = checks.repeats(index, self.allowed)
                self._resolves[index] = {each for each in self.dangling if checks.has_antecedent_in(each, [index])}
            barred += [each for index in taken for each in self._repeats[index]]
            barred += set(self.dangling).difference(*(self._resolves[index] for index in taken))
        fits = self.costs + self.costs[list(taken)].sum() <= self.limit
        fits[barred] = False
        return fits

    def is_antecedent(self, index: int, others: Sequence[int]) -> bool:
        """Tell whether any of the others would be left with a dangling reference without this sentence."""
        checks = self.checks
        return bool(checks and not all(checks.has_antecedent_in(each, others) for each in others if each > index))

    def chains(self) -> list[range]:
        """Return each sentence with a dangling reference, after the antecedents that must come in with it."""
        return list(filter(None, map(self.checks.with_antecedents, self.dangling))) if self.checks else []


class ExtractSearch:
    """Searches for the extract with the highest sum of the overlaps' scores."""

    def __init__(self, overlaps: Sequence[Overlap]) -> None:
        self.overlaps = overlaps
        self.sentences = len(overlaps[0].sizes)
        self._scores: dict[frozenset[int], np.ndarray] = {}

    @classmethod
    def against(cls, source: Sentences, reference: Sentences, bigram_weight: float = 0.5) -> "ExtractSearch":
        """Make the search for a weighted mean of ROUGE-1 and ROUGE-2 against a known reference."""
        whole = Sentences(reference.tokens, np.array([len(reference.tokens)]))
        overlaps = []
        for order, weight in zip(ORDERS, (1 - bigram_weight, bigram_weight), strict=True):
            grams, wanted = Grams.of(source, order), Grams.of(whole, order)
            overlaps.append(Overlap.of(grams, grams.matched(wanted), len(wanted.numbers), weight))
        return cls(overlaps)

    def within(self, room: Room) -> "ExtractSearch":
        """Return a quicker search that scores only what the room could take."""
        return ExtractSearch([overlap.within(np.isfinite(room.costs)) for overlap in self.overlaps])

    def adding(self, taken: Sequence[int]) -> np.ndarray:
        """Return the score with each sentence added in turn. That of a sentence already taken is the extract's own."""
        if (key := frozenset(taken)) not in self._scores:  # Searches from different starts soon meet.
            if len(self._scores) == 128:
                self._scores.clear()
            mask = np.zeros(self.sentences, dtype=bool)
            mask[list(taken)] = True
            self._scores[key] = np.add(*(overlap.adding(mask) for overlap in self.overlaps))
        return self._scores[key]

    def greedy(self, room: Room, start: Sequence[int] = ()) -> list[int]:
        """Add the best sentence that fits, again and again."""
        taken = list(start)
        while (fitting := room.fitting(taken)).any():
            scores = self.adding(taken)
            best = int(np.where(fitting, scores, -1).argmax())
            if room.free and taken and scores[best] <= scores[taken[0]]:
                break
            taken.append(best)
        return taken

    def improved(self, room: Room, taken: list[int]) -> list[int]:
        """Exchange or drop one sentence at a time, for as long as that raises the score."""
        settled = 0
        while settled < len(taken):
            (out, *rest), settled = taken, settled + 1
            taken = [*rest, out]
            if room.is_antecedent(out, rest):
                continue
            scores, allowed = self.adding(rest), room.fitting(rest)
            allowed[rest] = room.free
            best = int(np.where(allowed, scores, -1).argmax())
            if scores[best] > scores[out] + 1e-9:  # With gains from rounding, the search might never end.
                taken, settled = self.greedy(room, list(dict.fromkeys([*rest, best]))), 0
        return taken

    def best(self, room: Room, chains: int = 3) -> list[int]:
        """Search from nothing and from the best `chains`: single steps never get past a poor antecedent."""
        found = [self.improved(room, self.greedy(room))]
        gains = self.adding([])
        for chain in sorted(room.chains(), key=lambda chain: -gains[chain[-1]])[:chains]:
            if all(room.fitting(chain[:place])[index] for place, index in enumerate(chain)):
                found.append(self.improved(room, self.greedy(room, chain)))
        return max(found, key=lambda taken: self.adding(taken)[taken[0]] if taken else 0)

    def ranking(self, taken: Sequence[int]) -> Ranking:
        """Rank that extract first. A sentence's score is what it earns alone."""
        alone = self.adding([])
        order = list(dict.fromkeys([*taken, *np.argsort(-alone, kind="stable").tolist()]))
        return Ranking(order, alone.tolist(), len(taken) or 1)
