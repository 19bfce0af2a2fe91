"""A corpus in the cache: split and tokenized once, then featurized once for each set of settings."""

import os
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import combinations, count
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from summkit import console
from summkit.config import Spec
from summkit.data import shard_files
from summkit.data.arrow import list_column, map_columns, write_columns
from summkit.data.batching import chunks
from summkit.data.dataset import Dataset
from summkit.data.example import Example, characters
from summkit.data.featurizer import Featurizer
from summkit.data.identity import digest, missing_part, open_reader, rows_digest, source_digest
from summkit.data.readers.base import SPLITS, Reader
from summkit.data.shard import Shard
from summkit.data.teaching import Teaching
from summkit.data.word_counts import WordCounts, merge_word_counts
from summkit.errors import SummkitError
from summkit.files import read_json, write_json
from summkit.text import Document, Splitter

# Raise this with any change to rows, tokens, features or the files. Old entries are then ignored; runs still resume.
CACHE_VERSION = 3

SHARD_CHARACTERS = 8_000_000
_SHARD_ROWS = 20_000
_MANIFEST = "corpus.json"
_TEACH = "To have a model write the summaries, add --teacher MODEL."

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""Calls a function on each item, in any order and on any machine that sees the cache, as `map` does here."""


def default_cache() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("SUMMKIT_CACHE") or home / "summkit").expanduser().absolute()


def cache_key(*settings: Any) -> str:
    return digest(CACHE_VERSION, *settings)


class Corpus:
    """A prepared corpus. Its folder is all that it needs: the original source is never read again."""

    def __init__(self, folder: Path, map_function: Map = map) -> None:
        self.folder = folder
        self.map = map_function
        manifest = read_json(folder / _MANIFEST)
        self.digest: str = manifest["digest"]
        """The `source_digest`."""
        self.rows: str = manifest.get("rows", "")
        """The `rows_digest`. The first release's entries lack it, and are opened only for their texts."""
        self.totals: dict[str, dict[str, int]] = manifest["splits"]
        """For each split, its counts of shards, documents, sentences, words, skipped rows, copies and `taught` rows."""

    @classmethod
    def prepare(
        cls,
        source: Spec[Reader],
        splitter: Spec[Splitter],
        cache: Path,
        map_function: Map = map,
        teacher: Teaching | None = None,
    ) -> "Corpus":
        """Find the corpus in `cache`, or put it there. An interrupted call keeps its finished shards."""
        origin = source_digest(source, bool(teacher))
        folder = cache / cache_key(origin, splitter.config(), *([teacher.identity()] if teacher else []))
        if not (folder / _MANIFEST).exists():
            with _locked(folder):
                if not (folder / _MANIFEST).exists():
                    # A teacher may now write what it didn't before, which would move the shards' bounds.
                    for leftover in folder.glob("text/*" if teacher else "text/.*.partial"):
                        leftover.unlink()
                    reader = open_reader(source, bool(teacher))
                    totals = {
                        split: _write_split(reader, split, splitter, folder, map_function, teacher)
                        for split in reader.splits()
                    }
                    _count_copies(folder, totals)
                    rows = rows_digest({split: _column(folder, split, totals, "digest").tolist() for split in totals})
                    about = {"format_version": CACHE_VERSION, "source": source.config(), "splitter": splitter.config()}
                    write_json(folder / _MANIFEST, about | {"digest": origin, "rows": rows, "splits": totals})
        return cls(folder, map_function)

    @classmethod
    def find(cls, folder: Path) -> "Corpus | None":
        return cls(folder) if (folder / _MANIFEST).exists() else None

    def held_out_split(self, wanted: str) -> str:
        """`wanted`, or validation if there are no such documents."""
        return wanted if self.totals.get(wanted, {}).get("documents") else "validation"

    def shard_paths(self, split: str) -> list[Path]:
        return [_shard_path(self.folder, split, number) for number in range(self.totals[split]["shards"])]

    def shards(self, split: str) -> Iterator[Shard]:
        return map(shard_files.read_shard, self.shard_paths(split))

    def documents(self, split: str, rows: Container[int] | None = None) -> Iterator[Document]:
        """In order; all of them, or only those whose numbers are in `rows`."""
        numbers = count()
        for documents in map(shard_files.StoredDocuments, self.shard_paths(split)):
            for index, number in zip(range(len(documents)), numbers, strict=False):
                if rows is None or number in rows:
                    yield documents[index]

    def derived(self, name: str, settings: Any, suffix: str, write: Callable[[Path], None]) -> Path:
        """A file computed from the corpus, such as word vectors. `write` must write it atomically."""
        path = self.folder / f"{name}-{cache_key(settings)}" / f"{name}{suffix}"
        if not path.exists():
            with _locked(path.parent):
                if not path.exists():
                    write(path)
        return path

    @cached_property
    def word_counts(self) -> WordCounts:
        """Of the training documents."""
        files = [shard_files.words_file(path) for path in self.shard_paths("train")]
        return WordCounts.read(self.derived("counts", None, ".arrow", lambda path: merge_word_counts(files, path)))

    def dataset(self, split: str, featurizers: Sequence[Featurizer]) -> Dataset:
        """The split's features, computing those that the cache lacks."""
        targets = {self.folder / f"{each.name}-{cache_key(each.settings())}": each for each in featurizers}
        paths = self.shard_paths(split)

        def unfinished() -> list[Path]:
            return [path for path in paths if not all((folder / path.name).exists() for folder in targets)]

        if unfinished():
            with _locked(self.folder), console.progress(f"Features of {split}", len(unfinished())) as advance:
                for _ in self.map(_write_features, ((path, targets) for path in unfinished())):
                    advance()
        files = [[folder / path.name for folder in targets] for path in paths]
        return Dataset(files, [shard_files.sentence_counts(path) for path in paths])


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Files appear atomically, so this only spares two runs the same work."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SummkitError(f"Can't write the cache {folder}: {error.strerror}. Set SUMMKIT_CACHE.") from error
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(timeout=2)
    except Timeout:
        console.note(f"Waiting for another run that is preparing {folder}.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _shard_path(folder: Path, split: str, number: int) -> Path:
    return folder / "text" / f"{split}-{number:05}.arrow"


def _write_split(
    reader: Reader, split: str, splitter: Spec[Splitter], folder: Path, map_function: Map, teacher: Teaching | None
) -> Any:
    totals = Counter(shards=0, documents=0, without_document=0, without_summary=0)

    def usable(example: Example) -> bool:
        if part := missing_part(example, split):
            totals[f"without_{part}"] += 1
        return not part

    def jobs() -> Iterator[tuple[Path, list[Example], Spec[Splitter]]]:
        rows = reader.read(split)
        examples = filter(usable, teacher.fill(rows, folder.parent, totals) if teacher else rows)
        for chunk in chunks(examples, characters, SHARD_CHARACTERS, _SHARD_ROWS):
            path = _shard_path(folder, split, totals["shards"])
            totals["shards"] += 1
            if not path.exists():
                yield path, chunk, splitter

    with console.progress(f"Reading {split}") as advance:
        for rows in map_function(_write_shard, jobs()):
            advance(rows)
    if not totals["shards"] and split != "test":
        raise SummkitError(
            f"The {split} split has no row with both a document and a summary. {_TEACH * (not teacher)}".strip()
        )
    for number in range(totals["shards"]):
        totals.update(shard_files.shard_totals(_shard_path(folder, split, number)))
    return totals


def _column(folder: Path, split: str, totals: dict[str, Any], name: str) -> np.ndarray:
    paths = (_shard_path(folder, split, number) for number in range(totals[split]["shards"]))
    return np.concatenate([np.empty(0, np.uint64), *(map_columns(path)[name].to_numpy() for path in paths)])


def _count_copies(folder: Path, totals: dict[str, Any]) -> None:
    """Note how many of each held-out split's documents an earlier split has too."""
    keys = {split: _column(folder, split, totals, "key") for split in SPLITS if split in totals}
    for earlier, later in combinations(keys, 2):
        totals[later][f"also_in_{earlier}"] = int(np.isin(keys[later], keys[earlier]).sum())


def _write_shard(job: tuple[Path, list[Example], Spec[Splitter]]) -> int:
    path, examples, splitter = job
    shard_files.write_shard(path, examples, splitter.build())
    return len(examples)


def _write_features(job: tuple[Path, dict[Path, Featurizer]]) -> None:
    path, targets = job
    shard = shard_files.read_shard(path)
    for folder, featurizer in targets.items():
        if not (folder / path.name).exists():
            rows = list(featurizer(shard))
            write_columns(folder / path.name, {name: list_column([row[name] for row in rows]) for name in rows[0]})
