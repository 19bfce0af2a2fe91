"""The base classes of readers, and what they share: hashing files, and holding rows out."""

import hashlib
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from summkit.config import Component, Count
from summkit.config.options import Location
from summkit.data.parts import SourceFile
from summkit.documents.decoding import Encoding
from summkit.documents.example import Example
from summkit.runtime.batching import chunks
from summkit.runtime.errors import SummkitError, option

SPLITS = ("train", "validation", "test")
SPLIT_NAMES = {split: split for split in SPLITS} | dict.fromkeys(["val", "valid", "dev"], "validation")
WHOLE_FILE = "all"
"""The name of the split that is every row of a source that came without splits."""
VALIDATION_SHARE = 0.1
_UNUSABLE = 1 << 56


class Reader(Component, ABC):
    """A source of documents with reference summaries. Building one must read no rows.

    Args:
        limit: The most rows of each split that training takes.

    Examples:
        >>> class Notes(Reader):
        ...     def splits(self): return ["train", "validation"]
        ...     def read(self, split): yield Example(split, "The pump failed. It was old.", ("A pump failed.",))
        ...     def fingerprint(self): return "version 1"
    """

    kind = "reader"
    default_implementation = "files"
    sample_limit: int | None = None

    def __init__(self, *, limit: Count | None = None) -> None:
        self.sample_limit = limit

    @abstractmethod
    def splits(self) -> list[str]:
        """Return those of `train`, `validation` and `test` that the source has."""

    @abstractmethod
    def read(self, split: str) -> Iterator[Example]:
        """Stream a split's rows, in the same order every time."""

    @abstractmethod
    def fingerprint(self) -> Any:
        """Return a JSON value that changes whenever the rows do, and only then. It keys the prepared cache."""

    def files(self) -> Iterable[Path]:
        """Return the local files that the rows come from."""
        return ()

    def columns(self) -> dict[str, str]:
        """Return the training table's column for each of `document`, `summary` and `id` that it has."""
        return {}

    def unsplit(self) -> bool:
        """Tell whether the splits were made here, so that `read` also takes `all`."""
        return False

    def allow_missing_summaries(self) -> None:
        """From now on, give also the rows that have no summary, for a teacher to write."""

    def _files_in_parts(self, split: str) -> Sequence[SourceFile]:
        """Return the files whose rows, in turn, are just the split's, or none if it is made in another way."""
        return ()

    def separable_files(self, split: str) -> Sequence[SourceFile]:
        """Return the files that processes may read apart. There are none if a subclass has its own `read`."""
        reading = next(owner for owner in type(self).__mro__ if "read" in vars(owner))
        return self._files_in_parts(split) if "_files_in_parts" in vars(reading) else ()

    def is_on_hub(self) -> bool:
        return False

    def hub_commit(self) -> str | None:
        """Return the commit on the Hub that the rows come from, and fail if it lacks a split."""
        return None

    def missing(self, split: str) -> str:
        """Say why there is no such split, and how to supply one."""
        return f"there is no {split} split (found: {', '.join(self.splits()) or 'none'})."


class LayoutReader(Reader):
    """A reader of a benchmark's files as its authors distribute them."""

    layout: str
    """What the folder should hold, for messages."""

    def __init__(self, *, path: Location, encoding: Encoding = "utf-8", **common: Any) -> None:
        super().__init__(**common)
        self.path = path
        self.encoding = encoding

    @classmethod
    @abstractmethod
    def recognises(cls, path: Path) -> bool:
        """Tell whether `path` has this layout."""

    @abstractmethod
    def files(self) -> Iterable[Path]: ...

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        if not cls.recognises(options["path"]):
            yield f"{options['path']} should hold {cls.layout}."

    def fingerprint(self) -> Any:
        return [self.encoding, digest_files(self.files())]

    def missing(self, split: str) -> str:
        return f"{super().missing(split)} {self.path} should hold {self.layout}."


def split_name(typed: str) -> str:
    return SPLIT_NAMES.get(typed.lower(), typed.lower())


def held_out_split(totals: Mapping[str, Mapping[str, int]], wanted: str) -> str:
    """Return `wanted`, or validation if a corpus with these totals has no such documents."""
    return wanted if totals.get(wanted, {}).get("documents") else "validation"


def no_pairs(split: str, taught: bool) -> SummkitError:
    fix = "" if taught else f" To have a model write the summaries, add {option('teacher', 'MODEL')}."
    return SummkitError(f"The {split} split has no row with both a document and a summary.{fix}")


def digest_files(paths: Iterable[Path]) -> str:
    """Hash names and contents, so that moving a corpus keeps its cache and editing it does not."""
    with ThreadPoolExecutor() as pool:
        return hashlib.sha256(b"".join(pool.map(_digests, chunks(paths, lambda path: 1, 4, 4)))).hexdigest()


def _digests(paths: Iterable[Path]) -> bytes:
    found = b""
    for path in paths:
        try:
            status = path.stat()
            hashed = _remembered if status.st_size > 1 << 20 else _hash
            found += path.name.encode(errors="replace") + hashed(path, (status.st_size, status.st_ctime_ns))
        except OSError as error:
            raise SummkitError(f"{path} can't be read: {error.strerror}.") from error
    return found


def _hash(path: Path, version: object) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


_remembered = lru_cache(maxsize=None)(_hash)  # One command asks for a source's digest several times.


@dataclass
class Holdout:
    """A seeded split by each document's hash, so that copies of a document stay on one side.

    `shares` gives the held-out splits' sizes. Each gets from 1 to `most` distinct documents.
    With `limit`, only the first rows are shared out: enough to leave training that many.
    """

    rows: Callable[[], Iterator[Example]]
    shares: dict[str, float]
    seed: int = 0
    limit: int | None = None
    most: int | None = 5000
    needs_summary: bool = True

    def read(self, split: str) -> Iterator[Example]:
        low, high = self._bounds[split]
        return (example for example, value in self._hashed() if low <= value < high)

    def _hashed(self) -> Iterator[tuple[Example, int]]:
        """Yield each row with its hash. An unusable row has one past all others, and so training counts it."""
        first = self.limit and math.ceil(self.limit / (1 - sum(self.shares.values()))) + len(self.shares)
        for example in islice(self.rows(), first):
            words = " ".join(example.text.split())
            value = int.from_bytes(hashlib.sha256(f"{self.seed} {words}".encode()).digest()[:7])
            yield example, value if words and (example.references or not self.needs_summary) else _UNUSABLE

    @cached_property
    def _bounds(self) -> dict[str, tuple[int, float]]:
        """Each split's range of hashes."""
        hashes = np.unique(np.fromiter((value for _, value in self._hashed() if value != _UNUSABLE), np.int64))
        bounds, taken, low = {}, 0, 0
        for split, share in self.shares.items():
            taken += max(1, min(round(share * len(hashes)), self.most or len(hashes)))
            if taken >= len(hashes):
                kind = " with a summary" if self.needs_summary else ""
                raise SummkitError(
                    f"The data has {len(hashes)} distinct document(s){kind}: too few to hold out a {split} "
                    f"split and train on the rest. Add documents, or evaluate all with {option('split', 'all')}."
                )
            bounds[split], low = (low, int(hashes[taken])), int(hashes[taken])
        return {**bounds, "train": (low, math.inf)}
