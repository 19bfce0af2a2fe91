"""Adding up terms over steps and workers."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

from summkit.summarizer.terms import Terms


def as_table(terms: Terms, device: torch.device) -> Tensor:
    """(terms, 2): each total and count, without gradients."""
    values = (value for term in terms.values() for value in (term.total, term.count))
    # Unlike a copy, filling in a number on a GPU doesn't make the host wait.
    tensors = (value if isinstance(value, Tensor) else torch.full((), value, device=device) for value in values)
    return torch.stack([tensor.detach().double() for tensor in tensors]).view(-1, 2)


class Tally:
    def __init__(self) -> None:
        self.totals: dict[str, float] = defaultdict(float)
        self.counts: dict[str, float] = defaultdict(float)

    def add(self, name: str, total: float, count: float = 1) -> None:
        self.totals[name] += total
        self.counts[name] += count

    @classmethod
    def merged(cls, tallies: Iterable["Tally"]) -> "Tally":
        merged = cls()
        for tally in tallies:
            for name, total in tally.totals.items():
                merged.add(name, total, tally.counts[name])
        return merged

    def means(self) -> dict[str, float]:
        return {name: total / (self.counts[name] or 1) for name, total in self.totals.items()}
