"""A corpus in the cache: split and tokenized once, then featurized once for each set of settings."""

import stat
from collections.abc import Callable, Collection, Container, Iterator, Sequence
from contextlib import AbstractContextManager
from copy import copy
from functools import cached_property, partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from summkit.config import Spec
from summkit.config.plugin_code import class_code, plugin_code
from summkit.data import shard_files
from summkit.data.arrow import Dataset, list_column, map_columns, write_columns
from summkit.data.featurizer import Featurizer
from summkit.data.identity import open_reader, source_digest
from summkit.data.preparing import write_text
from summkit.data.readers.base import Reader
from summkit.data.shard_files import WordCounts
from summkit.data.teaching import Teaching
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import digest, read_json, write_json
from summkit.runtime.processes import Map
from summkit.text import Candidates, Splitter
from summkit.text.languages.codes import AUTO
from summkit.text.languages.english import stored_language

# Raise this with any change to rows, tokens, features or the files. Old entries are then ignored; runs still resume.
CACHE_VERSION = 8
SHARD_CHARACTERS = 8_000_000


class Corpus:
    """A prepared corpus. Its folder is all that it needs: the original source is never read again."""

    held_out: Collection[int] = ()

    def __init__(self, folder: Path, map_function: Map = map) -> None:
        self.folder = folder
        self.map = map_function
        manifest = read_json(folder / shard_files.MANIFEST)
        self.digest: str = manifest["digest"]
        """The `source_digest`."""
        self.rows: str = manifest.get("rows", "")
        """The `rows_digest`. The first release's entries lack it, and are opened only for their texts."""
        self.totals: dict[str, dict[str, int]] = manifest["splits"]
        """For each split, its counts of shards, documents, sentences, words, skipped rows, copies and `taught` rows."""
        self.notes: list[str] = manifest.get("notes", [])
        """How the rows were chosen, where they are a sample."""
        self.language: str | None = manifest.get("language")
        """Its code. None is for a run that the first release began, which read all text by English rules."""
        self.rules = stored_language(self.language)
        numbered = {
            split: [f"{split}-{n:05}.arrow" for n in range(each["shards"])] for split, each in self.totals.items()
        }
        self._shard_names: dict[str, list[str]] = manifest.get("shards", numbered)

    @classmethod
    def prepare(
        cls,
        source: Spec[Reader],
        splitter: Spec[Splitter],
        cache: Path,
        map_function: Map = map,
        teacher: Teaching | None = None,
        language: str | None = AUTO,
    ) -> "Corpus":
        """Find the corpus in `cache`, or put it there. An interrupted call keeps its finished shards."""
        origin = source_digest(source, bool(teacher))
        folder = cls.location(source, splitter, cache, language, teacher, origin)
        if not (manifest := folder / shard_files.MANIFEST).exists():
            reader = open_reader(source, bool(teacher))
            reader.hub_commit()  # A split that the Hub lacks is reported before the cache is touched.
            with _locked(folder):
                if any(not file.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH) for file in reader.files()):
                    folder.chmod(0o700)  # It has the files' text, so it is as private as they are.
                if not manifest.exists():
                    about = {"format_version": CACHE_VERSION, "source": source.config(), "splitter": splitter.config()}
                    text = write_text(reader, splitter, folder, map_function, teacher, language, SHARD_CHARACTERS)
                    write_json(manifest, about | {"digest": origin} | text)
        return cls(folder, map_function)

    @staticmethod
    def location(
        source: Spec[Reader],
        splitter: Spec[Splitter],
        cache: Path,
        language: str | None,
        teacher: Teaching | None = None,
        origin: str | None = None,
    ) -> Path:
        """Return the folder that `prepare` uses. `origin` is the `source_digest`, where that is known."""
        origin, code = origin or source_digest(source, bool(teacher)), plugin_code([source.config(), splitter.config()])
        return cache / digest(CACHE_VERSION, origin, splitter.config(), language, code, teacher and teacher.identity())

    @classmethod
    def find(cls, folder: Path) -> "Corpus | None":
        return cls(folder) if (folder / shard_files.MANIFEST).exists() else None

    def without(self, rows: Collection[int]) -> "Corpus":
        """Return a copy whose training `dataset` lacks those rows, for cross-validation."""
        fold = copy(self)
        fold.held_out = rows
        return fold

    def slices(self, split: str, words: int, with_queries: bool, first: int | None = None) -> list[shard_files.Slice]:
        return shard_files.slices(self.shard_paths(split), words, with_queries, first)

    def shard_paths(self, split: str) -> list[Path]:
        return [self.folder / "text" / name for name in self._shard_names[split]]

    def documents(self, split: str, rows: Container[int] | None = None) -> Iterator[Candidates]:
        """Yield the split's documents in order, or only those whose numbers are in `rows`."""
        shards = map(shard_files.StoredDocuments, self.shard_paths(split))
        places = ((shard, row) for shard in shards for row in range(len(shard)))
        return (shard.whole(row) for number, (shard, row) in enumerate(places) if rows is None or number in rows)

    def references(self, split: str) -> Iterator[Sequence[str]]:
        """Yield each row's references, without the work of splitting and pooling a row of several documents."""
        return (cell.as_py() for path in self.shard_paths(split) for cell in map_columns(path)["references"])

    def ids(self, split: str) -> list[str | int]:
        """Return the rows' ids, in order. A row without one has its number in the split."""
        jobs = {
            job: [id for path in paths for id in shard_files.StoredDocuments(path).ids()]
            for job, paths in groupby(self.shard_paths(split), lambda path: path.stem.rpartition("-")[0])
        }
        ids = list(chain.from_iterable(jobs.values())) or list(range(1, self.totals[split]["documents"] + 1))
        if len(set(ids)) == len(ids) or len(jobs) == 1 or not all(type(id) is str and id.isdecimal() for id in ids):
            return ids
        # Processes that read parts of a split at once each count from 1.
        ids, before = [], 0
        for job, numbers in jobs.items():
            ids += [str(before + int(number)) for number in numbers]
            counts = read_json(self.folder / "text" / f"{job}.json")
            before += counts["documents"] + counts["without_document"] + counts["without_summary"]
        return ids

    def derived(self, name: str, settings: Any, suffix: str, write: Callable[[Path], None]) -> Path:
        """Return a file computed from the corpus, such as word vectors. `write` must write it atomically."""
        path = self.folder / f"{name}-{digest(CACHE_VERSION, settings)}" / f"{name}{suffix}"
        if not path.exists():
            with _locked(path.parent):
                if not path.exists():
                    write(path)
        return path

    @cached_property
    def word_counts(self) -> WordCounts:
        """The words of the training documents."""
        write = partial(shard_files.merge_word_counts, self.shard_paths("train"), self.map)
        words = map_columns(self.derived("counts", None, ".arrow", write))
        return WordCounts(words["word"].to_pylist(), words["count"].to_numpy(), words["documents"].to_numpy())

    def dataset(self, split: str, featurizers: Sequence[Featurizer]) -> Dataset:
        """Return the split's features, computing those that the cache lacks."""
        keys = (digest(CACHE_VERSION, each.settings(), *class_code(type(each))) for each in featurizers)
        targets = {self.folder / f"{each.name}-{key}": each for each, key in zip(featurizers, keys, strict=True)}
        paths = self.shard_paths(split)

        def unfinished() -> list[Path]:
            return [path for path in paths if not all((folder / path.name).exists() for folder in targets)]

        if unfinished():
            with _locked(self.folder), console.progress(f"Features of {split}", len(unfinished())) as advance:
                for _ in self.map(partial(_write_features, targets), unfinished()):
                    advance()
        files = [[folder / path.name for folder in targets] for path in paths]
        sizes = [shard_files.sentence_counts(path) for path in paths]
        return Dataset(files, sizes, self.held_out if split == "train" else ())


def _locked(folder: Path) -> AbstractContextManager[Any]:
    """Lock a folder. Files appear atomically, so this only spares two runs the same work."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SummkitError(f"Can't write the cache {folder}: {error.strerror}. Set SUMMKIT_CACHE.") from error
    lock = FileLock(folder / ".lock")
    try:
        return lock.acquire(timeout=2)
    except Timeout:
        console.note(f"Waiting for another run that is preparing {folder}.")
        return lock.acquire()


def _write_features(targets: dict[Path, Featurizer], path: Path) -> None:
    shard = shard_files.read_shard(path)
    for folder, featurizer in targets.items():
        if not (folder / path.name).exists():
            rows = list(featurizer(shard))
            write_columns(folder / path.name, {name: list_column([row[name] for row in rows]) for name in rows[0]})
