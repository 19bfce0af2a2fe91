"""The interface of readers, and what those of local files share."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from summkit.config import Component
from summkit.config.options import Location
from summkit.data.example import Example
from summkit.documents.opening import Encoding
from summkit.errors import SummkitError

SPLITS = ("train", "validation", "test")
WHOLE_FILE = "all"
"""The name of the split that is every row of a source that came without splits."""


class Reader(Component, ABC):
    """A source of documents with reference summaries. Building one must read no rows."""

    kind = "reader"
    default_implementation = "files"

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

    def missing(self, split: str) -> str:
        """Say why there is no such split, and how to supply one."""
        return f"there is no {split} split (found: {', '.join(self.splits()) or 'none'})."


class LayoutReader(Reader):
    """A reader of a benchmark's files as its authors distribute them."""

    layout: str
    """What the folder should hold, for messages."""

    def __init__(self, *, path: Location, encoding: Encoding = "utf-8") -> None:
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


def digest_files(paths: Iterable[Path]) -> str:
    """Hash names and contents, so that moving a corpus keeps its cache and editing it does not."""
    digest = hashlib.sha256()
    for path in paths:
        try:
            with path.open("rb") as file:
                digest.update(path.name.encode(errors="replace") + hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise SummkitError(f"{path} can't be read: {error.strerror}.") from error
    return digest.hexdigest()
