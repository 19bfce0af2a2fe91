"""Finding the extract with the best ROUGE, against a reference that is known or only predicted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from summkit.data.shard import Sentences
from summkit.extractive.methods.grams import Grams, changes
from summkit.summarizer import Length
from summkit.summarizer.ranking import Ranking
from summkit.text import Candidates

ORDERS = (1, 2)

# An exchange must gain more than rounding can, or the search might never end.
_LEAST_GAIN = 1e-9
_CHAINS_TRIED = 3
_REMEMBERED = 128


@dataclass(frozen=True)
class Overlap:
    """The F1 of extracts in one order of n-grams."""

    numbers: np.ndarray
    sentences: np.ndarray
    counts: np.ndarray
    """These three have an entry for each n-gram of each sentence, leaving out those that can earn nothing."""
    firsts: np.ndarray
    """Where each n-gram's occurrences begin in `worth`, which is the running sum of their chances."""
    worth: np.ndarray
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
        """Quicker, and the same for extracts of the sentences where `allowed` is true."""
        kept = np.flatnonzero(allowed[self.sentences])
        new = changes(self.numbers[kept])
        entries = {"numbers": np.cumsum(new) - 1, "sentences": self.sentences[kept], "counts": self.counts[kept]}
        return replace(self, **entries, firsts=self.firsts[self.numbers[kept[new]]])

    def adding(self, taken: np.ndarray) -> np.ndarray:
        """The weighted F1 if each sentence in turn were added to those where `taken` is true."""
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
    """Which sentences an extract may still take. Each has a cost, and their sum has a limit."""

    def __init__(self, costs: np.ndarray, limit: int, free: bool) -> None:
        self.costs = costs
        self.limit = limit
        self.free = free
        """Whether it should end as soon as more would lower its score."""

    @classmethod
    def of(cls, document: Candidates, length: Length, candidates: Sequence[int], read: int) -> "Room":
        """For the `candidates` among the first `read` sentences."""
        budget = length.budget(document)
        costs = np.full(read, np.inf)
        if document.outline:
            candidates = sorted(
                {
                    n
                    for each in filter(document.checks.is_usable, candidates)
                    for n in document.checks.with_antecedents(each) or [each]
                }
            )
        costs[list(candidates)] = 1 if budget is None else [document.word_count(n) for n in candidates]
        limit = (length.sentences or read) if budget is None else budget
        free = budget is None and length.sentences is None
        return PassageRoom(costs, limit, free, document) if document.outline else cls(costs, limit, free)

    def fitting(self, taken: Sequence[int]) -> np.ndarray:
        fits = self.costs + self.costs[list(taken)].sum() <= self.limit
        fits[list(taken)] = False
        return fits

    def holds_up(self, index: int, others: Sequence[int]) -> bool:
        """Whether any of the others leans on this sentence."""
        return False

    def chains(self) -> list[range]:
        """Sentences that can come in only together."""
        return []


class PassageRoom(Room):
    """A sentence fits only after the one that it leans on, and not beside one that it repeats."""

    def __init__(self, costs: np.ndarray, limit: int, free: bool, body: Candidates) -> None:
        super().__init__(costs, limit, free)
        self.body = body
        self.candidates: list[int] = np.flatnonzero(np.isfinite(costs)).tolist()
        self.leaning = [index for index in self.candidates if body.checks.antecedent(index) is not None]
        self.alone = np.ones(len(costs), dtype=bool)
        self.alone[self.leaning] = False
        self.effects: dict[int, tuple[list[int], list[int]]] = {}

    def fitting(self, taken: Sequence[int]) -> np.ndarray:
        fits, supported = super().fitting(taken), self.alone.copy()
        effects = list(map(self._effects, taken))
        fits[[index for repeats, _ in effects for index in repeats]] = False
        supported[[index for _, leaners in effects for index in leaners]] = True
        return fits & supported

    def holds_up(self, index: int, others: Sequence[int]) -> bool:
        return not all(self.body.checks.has_antecedent_in(each, others) for each in others if each > index)

    def chains(self) -> list[range]:
        return list(filter(None, map(self.body.checks.with_antecedents, self.leaning)))

    def _effects(self, index: int) -> tuple[list[int], list[int]]:
        """The sentences that taking this one shuts out, and those that it lets in."""
        if index not in self.effects:
            repeats = self.body.checks.repeats(index, self.candidates)
            self.effects[index] = (
                repeats,
                [each for each in self.leaning if self.body.checks.has_antecedent_in(each, [index])],
            )
        return self.effects[index]


class ExtractSearch:
    def __init__(self, overlaps: Sequence[Overlap]) -> None:
        self.overlaps = overlaps
        self.sentences = len(overlaps[0].sizes)
        self._scores: dict[frozenset[int], np.ndarray] = {}

    @classmethod
    def against(cls, source: Sentences, reference: Sentences, bigram_weight: float = 0.5) -> "ExtractSearch":
        """For a weighted mean of ROUGE-1 and ROUGE-2."""
        whole = Sentences(reference.tokens, np.array([len(reference.tokens)]))
        overlaps = []
        for order, weight in zip(ORDERS, (1 - bigram_weight, bigram_weight), strict=True):
            grams, wanted = Grams.of(source, order), Grams.of(whole, order)
            overlaps.append(Overlap.of(grams, grams.matched(wanted), len(wanted.numbers), weight))
        return cls(overlaps)

    def within(self, room: Room) -> "ExtractSearch":
        """One that scores only what the room could take."""
        return ExtractSearch([overlap.within(np.isfinite(room.costs)) for overlap in self.overlaps])

    def adding(self, taken: Sequence[int]) -> np.ndarray:
        """The score with each sentence in turn. That of a sentence already taken is the extract's own."""
        if (key := frozenset(taken)) not in self._scores:  # Searches from different starts soon meet.
            if len(self._scores) == _REMEMBERED:
                self._scores.clear()
            mask = np.zeros(self.sentences, dtype=bool)
            mask[list(taken)] = True
            self._scores[key] = reduce(np.add, (overlap.adding(mask) for overlap in self.overlaps))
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
            if room.holds_up(out, rest):
                continue
            scores, allowed = self.adding(rest), room.fitting(rest)
            allowed[rest] = room.free
            best = int(np.where(allowed, scores, -1).argmax())
            if scores[best] > scores[out] + _LEAST_GAIN:
                taken, settled = self.greedy(room, list(dict.fromkeys([*rest, best]))), 0
        return taken

    def best(self, room: Room) -> list[int]:
        """One step at a time never reaches a good sentence that leans on a poor one, so the best such also start."""
        found = [self.improved(room, self.greedy(room))]
        gains = self.adding([])
        for chain in sorted(room.chains(), key=lambda chain: -gains[chain[-1]])[:_CHAINS_TRIED]:
            if all(room.fitting(chain[:place])[index] for place, index in enumerate(chain)):
                found.append(self.improved(room, self.greedy(room, chain)))
        return max(found, key=lambda taken: self.adding(taken)[taken[0]] if taken else 0) if found[1:] else found[0]

    def ranking(self, taken: Sequence[int]) -> Ranking:
        """That extract first. A sentence's score is what it earns alone."""
        alone = self.adding([])
        order = list(dict.fromkeys([*taken, *np.argsort(-alone, kind="stable").tolist()]))
        return Ranking(order, alone.tolist(), len(taken) or 1)
