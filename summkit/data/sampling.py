"""Taking the sample that `data.limit` asks for, while reading little more than the sample."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from summkit.data.parts import SourceFile, examples_of, have_parts
from summkit.data.readers.base import Reader
from summkit.documents.example import Example


@dataclass
class Sampled(Reader):
    """At most `limit` rows of each split. It is the same sample whatever the run's seed, so that runs compare."""

    source: Reader
    limit: int

    def splits(self) -> list[str]:
        return self.source.splits()

    def files(self) -> Iterable[Path]:
        return self.source.files()

    def columns(self) -> dict[str, str]:
        return self.source.columns()

    def missing(self, split: str) -> str:
        return self.source.missing(split)

    def fingerprint(self) -> Any:
        return [self.source.fingerprint(), self.limit]

    def is_on_hub(self) -> bool:
        return self.source.is_on_hub()

    def hub_commit(self) -> str | None:
        return self.source.hub_commit()

    def read(self, split: str) -> Iterator[Example]:
        files = self._spread(split)
        return islice(_in_turn(files) if files else self.source.read(split), self.limit)

    def describe(self, split: str, rows: int) -> str:
        """Say how that many rows were chosen."""
        if self.source.unsplit():
            return f"data.limit takes {rows:,} {split} rows from among the first of the file."
        if not (files := self._spread(split)):
            return f"data.limit takes the first {rows:,} {split} rows."
        drawn = f"{min(_files_at_once(files), rows)} of the {len(files):,} files, and from others where those end"
        return f"data.limit takes {rows:,} {split} rows from a seeded choice of {drawn}."

    def _spread(self, split: str) -> Sequence[SourceFile]:
        """Return the files to draw from, if there are several that can be read apart."""
        files = self.source.separable_files(split)
        return files if len(files) > 1 and have_parts(files) else []


def _files_at_once(files: Sequence[SourceFile]) -> int:
    return min(max(len(files) // 3, 2), 12)


def _in_turn(files: Sequence[SourceFile]) -> Iterator[Example]:
    """Take rows in turn from a few evenly spaced files, as corpora are often sorted. Replace a file that ends."""
    generator = np.random.default_rng(0)
    count = _files_at_once(files)
    spaced = ((np.arange(count) + generator.random()) * len(files) / count).astype(int).tolist()
    order = dict.fromkeys([*spaced, *generator.permutation(len(files)).tolist()])
    waiting = (_shuffled_parts(files[number], number) for number in order)
    reading = deque(islice(waiting, count))
    while reading:
        if (example := next(reading[0], None)) is None:
            reading.popleft()
            reading.extend(islice(waiting, 1))
        else:
            reading.rotate(-1)
            yield example


def _shuffled_parts(file: SourceFile, number: int) -> Iterator[Example]:
    parts = file.parts() if file.parts else []
    yield from examples_of([parts[index] for index in np.random.default_rng([0, number]).permutation(len(parts))])
