"""How often each word occurs in a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from summkit.data.arrow import map_columns, write_columns
from summkit.runtime.processes import Map

# Bounds memory on any corpus. Past this many distinct words the rarest are forgotten between merges,
# far below the reach of any vocabulary.
_MOST_WORDS = 1_000_000
_SHARDS_A_MERGE = 8
_FILES_A_JOB = 64


@dataclass(frozen=True)
class WordCounts:
    """The commonest word first, and ties in alphabetical order."""

    words: list[str]
    counts: np.ndarray
    document_counts: np.ndarray

    @classmethod
    def read(cls, path: Path) -> "WordCounts":
        columns = map_columns(path)
        return cls(columns["word"].to_pylist(), columns["count"].to_numpy(), columns["documents"].to_numpy())


def merge_word_counts(files: Sequence[Path], map_function: Map, target: Path) -> None:
    """Many files are first merged in groups, side by side."""
    if len(files) <= _FILES_A_JOB:
        return _merge((files, target))
    starts = range(0, len(files), _FILES_A_JOB)
    jobs = [(files[start : start + _FILES_A_JOB], target.with_suffix(f".{start}.arrow")) for start in starts]
    list(map_function(_merge, jobs))
    _merge(([partial for _, partial in jobs], target))
    for _, partial in jobs:
        partial.unlink()


def _merge(job: tuple[Sequence[Path], Path]) -> None:
    files, target = job
    merged: list[pa.RecordBatch] = []
    for start in range(0, len(files), _SHARDS_A_MERGE):
        table = pa.Table.from_batches([*merged, *map(map_columns, files[start : start + _SHARDS_A_MERGE])])
        sums = table.group_by("word", use_threads=False).aggregate([("count", "sum"), ("documents", "sum")])
        table = pa.table({"word": sums["word"], "count": sums["count_sum"], "documents": sums["documents_sum"]})
        table = table.sort_by([("count", "descending"), ("word", "ascending")]).slice(0, _MOST_WORDS)
        merged = table.combine_chunks().to_batches()
    write_columns(target, {name: merged[0][name] for name in merged[0].schema.names})
