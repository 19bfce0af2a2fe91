"""The interface of readers, and what those of local files share."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any

from summkit.config import Component, Count
from summkit.config.options import Location
from summkit.data.parts import SourceFile
from summkit.documents.example import Example
from summkit.documents.opening import Encoding
from summkit.runtime.batching import chunks
from summkit.runtime.errors import SummkitError

SPLITS = ("train", "validation", "test")
WHOLE_FILE = "all"
"""The name of the split that is every row of a source that came without splits."""
_FILES_A_THREAD = 4
# One command asks for a source's digest several times.
_REMEMBERED_BYTES = 1 << 20


class Reader(Component, ABC):
    """A source of documents with reference summaries. Building one must read no rows."""

    kind = "reader"
    default_implementation = "files"
    _sample_limit: int | None = None

    def __init__(self, *, limit: Count | None = None) -> None:
        """`limit` is the most rows of each split that training takes."""
        self._sample_limit = limit

    @abstractmethod
    def splits(self) -> list[str]:
        """Which of `train`, `validation` and `test` the source has."""

    @abstractmethod
    def read(self, split: str) -> Iterator[Example]:
        """Stream a split's rows, in the same order every time."""

    @abstractmethod
    def fingerprint(self) -> Any:
        """A JSON value that changes whenever the rows do, and only then. It keys the prepared cache."""

    def files(self) -> Iterable[Path]:
        """The local files that the rows come from."""
        return ()

    def unsplit(self) -> bool:
        """Whether the splits were made here, so that `read` also takes `all`."""
        return False

    def _spare_summaries(self) -> None:
        """From now on, give also the rows that have no summary, for a teacher to write."""

    def _files_in_parts(self, split: str) -> Sequence[SourceFile]:
        """Those whose rows, one file after another, are just the split's. Empty if it is made in another way."""
        return ()

    def _separable_files(self, split: str) -> Sequence[SourceFile]:
        """The same, unless that would go round a subclass's own `read`."""
        reading = next(owner for owner in type(self).__mro__ if "read" in vars(owner))
        return self._files_in_parts(split) if "_files_in_parts" in vars(reading) else ()

    def _is_on_hub(self) -> bool:
        return False

    def _hub_commit(self) -> str | None:
        """The one that its rows come from. It fails for a split that the Hub lacks."""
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
        """Whether `path` has this layout."""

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
    return "validation" if typed.lower() in ("val", "valid", "dev") else typed.lower()


def digest_files(paths: Iterable[Path]) -> str:
    """Hash names and contents, so that moving a corpus keeps its cache and editing it does not."""
    digest = hashlib.sha256()
    with ThreadPoolExecutor() as pool:
        for digests in pool.map(_digests, chunks(paths, lambda _: 0, 1, _FILES_A_THREAD)):
            digest.update(digests)
    return digest.hexdigest()


def _digests(paths: Iterable[Path]) -> bytes:
    found = b""
    for path in paths:
        try:
            status = path.stat()
            hashed = _remembered if status.st_size > _REMEMBERED_BYTES else _hash
            found += path.name.encode(errors="replace") + hashed(path, (status.st_size, status.st_ctime_ns))
        except OSError as error:
            raise SummkitError(f"{path} can't be read: {error.strerror}.") from error
    return found


def _hash(path: Path, version: object) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


_remembered = lru_cache(maxsize=None)(_hash)
