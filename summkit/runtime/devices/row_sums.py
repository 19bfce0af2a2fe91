"""Gathering and adding up the rows of a table, with a gradient that is just as quick."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

_BITS = 32


@dataclass(frozen=True)
class RowSums:
    """Each row of its result is the sum of some rows of a table.

    The gradient is such a map too, the other way round. On a CPU, torch's own adds one row at a time.
    """

    sources: Tensor
    starts: Tensor
    """Where the sources of each row of the result begin."""
    reverse: "RowSums | None" = None

    @classmethod
    def of(cls, sources: np.ndarray, counts: np.ndarray, table_rows: int, trained: bool) -> "RowSums":
        """`counts` has the number of sources of each row of the result. `trained` prepares the quick gradient."""
        reverse = None
        if trained:
            pairs = np.sort(sources.astype(np.int64) << _BITS | np.repeat(np.arange(len(counts)), counts))
            reverse = cls.of(pairs & (1 << _BITS) - 1, np.bincount(sources, minlength=table_rows), len(counts), False)
        starts = np.cumsum(counts) - counts
        return cls(torch.from_numpy(sources.astype(np.int32)), torch.from_numpy(starts.astype(np.int32)), reverse)

    @classmethod
    def across(cls, columns: list[np.ndarray], table_rows: int, trained: bool) -> "RowSums":
        """Each row of the result takes one source from every column."""
        counts = np.full(len(columns[0]), len(columns))
        return cls.of(np.stack(columns, axis=1).ravel(), counts, table_rows, trained)

    def __call__(self, table: Tensor) -> Tensor:
        return _Reversible.apply(table, self) if self.reverse else self._sums(table)

    def _sums(self, table: Tensor) -> Tensor:
        return functional.embedding_bag(self.sources, table.contiguous(), self.starts, mode="sum")


class _Reversible(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, sums: RowSums) -> Tensor:
        context.reverse = sums.reverse
        return sums._sums(table.detach())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.reverse._sums(gradient), None
