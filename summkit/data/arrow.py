"""Memory-mapped Arrow files, whose rows are read without copying."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from summkit.data.featurizer import Features
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import replacing


def write_columns(path: Path, columns: Mapping[str, Any]) -> None:
    batch = pa.record_batch(dict(columns))
    with replacing(path) as scratch, pa.ipc.new_file(str(scratch), batch.schema) as writer:
        writer.write_batch(batch)


def map_columns(path: Path) -> pa.RecordBatch:
    try:
        with pa.memory_map(str(path)) as source:
            return pa.ipc.open_file(source).get_batch(0)
    except (OSError, pa.ArrowException) as error:
        raise SummkitError(
            f"The prepared file {path} is missing or damaged ({error}). Delete {path.parent.parent} and run again."
        ) from error


def list_column(rows: Sequence[np.ndarray]) -> pa.Array:
    """Make one column from a flat array for each row."""
    offsets = np.concatenate([[0], np.cumsum([len(row) for row in rows])])
    return pa.LargeListArray.from_arrays(pa.array(offsets, pa.int64()), pa.array(np.concatenate(rows)))


class ListColumn:
    """The rows of a list column, as read-only views."""

    def __init__(self, column: pa.Array) -> None:
        self.offsets = column.offsets.to_numpy()
        self.values = column.values.to_numpy()

    def __getitem__(self, row: int) -> np.ndarray:
        return self.values[self.offsets[row] : self.offsets[row + 1]]


class Dataset:
    """`files` holds, for each shard, a file for each featurizer. `sizes` is each row's sentence count."""

    def __init__(
        self, files: Sequence[Sequence[Path]], sizes: Sequence[np.ndarray], without: Collection[int] = ()
    ) -> None:
        self._starts = np.cumsum([0, *map(len, sizes)])
        self._rows = np.setdiff1d(np.arange(self._starts[-1]), list(without))
        self.sizes = np.concatenate(sizes)[self._rows]
        self._shards = [
            {name: ListColumn(batch[name]) for batch in map(map_columns, paths) for name in batch.schema.names}
            for paths in files
        ]

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> Features:
        index = self._rows[index]
        shard = int(np.searchsorted(self._starts, index, side="right")) - 1
        row = index - self._starts[shard]
        return {name: column[row] for name, column in self._shards[shard].items()}
