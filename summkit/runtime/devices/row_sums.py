"""Gathering and adding up the rows of a table, with a gradient that is just as quick."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True)
class RowSums:
    """Maps a table to a result, each of whose rows is the sum of some of the table's.

    The gradient is such a map too, the other way round. On a CPU, torch's own takes about four times as long.
    """

    sources: Tensor
    starts: Tensor
    """Where the sources of each row of the result begin."""
    reverse: "RowSums | None" = None

    @classmethod
    def of(cls, sources: np.ndarray, counts: np.ndarray, table_rows: int, trained: bool) -> "RowSums":
        """Sum `counts[i]` consecutive sources for row i of the result. `trained` prepares the quick gradient."""
        reverse = None
        if trained:
            pairs = np.sort(sources.astype(np.int64) << 32 | np.repeat(np.arange(len(counts)), counts))
            reverse = cls.of(pairs & 0xFFFFFFFF, np.bincount(sources, minlength=table_rows), len(counts), False)
        starts = np.cumsum(counts) - counts
        return cls(torch.from_numpy(sources.astype(np.int32)), torch.from_numpy(starts.astype(np.int32)), reverse)

    @classmethod
    def across(cls, columns: list[np.ndarray], table_rows: int, trained: bool) -> "RowSums":
        """Sum one source from every column for each row of the result."""
        counts = np.full(len(columns[0]), len(columns))
        return cls.of(np.stack(columns, axis=1).ravel(), counts, table_rows, trained)

    def __call__(self, table: Tensor) -> Tensor:
        return _Reversible.apply(table, self) if self.reverse else _summed(table, self)


def _summed(table: Tensor, sums: RowSums) -> Tensor:
    return functional.embedding_bag(sums.sources, table.contiguous(), sums.starts, mode="sum")


class _Reversible(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, sums: RowSums) -> Tensor:
        context.reverse = sums.reverse
        return _summed(table.detach(), sums)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return _summed(gradient, context.reverse), None
