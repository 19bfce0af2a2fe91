"""Random access to a split's prepared features."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from summkit.data.arrow import ListColumn, map_columns
from summkit.data.featurizer import Features


class Dataset:
    """`files` holds, for each shard, a file for each featurizer. `sizes` is each row's sentence count."""

    def __init__(self, files: Sequence[Sequence[Path]], sizes: Sequence[np.ndarray]) -> None:
        self.sizes = np.concatenate(sizes)
        self._starts = np.cumsum([0, *map(len, sizes)])
        self._shards = [
            {name: ListColumn(batch[name]) for batch in map(map_columns, paths) for name in batch.schema.names}
            for paths in files
        ]

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> Features:
        shard = int(np.searchsorted(self._starts, index, side="right")) - 1
        row = index - self._starts[shard]
        return {name: column[row] for name, column in self._shards[shard].items()}
