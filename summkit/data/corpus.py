"""A corpus in the cache: split and tokenized once, then featurized once for each set of settings."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import combinations, count
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from summkit.config import Spec
from summkit.config.plugin_code import class_code, plugin_code
from summkit.data import shard_files
from summkit.data.arrow import list_column, map_columns, write_columns
from summkit.data.dataset import Dataset
from summkit.data.featurizer import Featurizer
from summkit.data.identity import open_reader, rows_digest, source_digest
from summkit.data.language import corpus_code
from summkit.data.parts import examples_of, parts_of
from summkit.data.readers.base import SPLITS, Reader
from summkit.data.sampling import Sampled
from summkit.data.shard import Shard
from summkit.data.split_writer import SplitWriter, suit
from summkit.data.teaching import Teaching
from summkit.data.word_counts import WordCounts, merge_word_counts
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import digest, read_json, write_json
from summkit.runtime.processes import Map
from summkit.text import Candidates, Splitter
from summkit.text.languages.codes import AUTO
from summkit.text.languages.english import stored_language

# Raise this with any change to rows, tokens, features or the files. Old entries are then ignored; runs still resume.
CACHE_VERSION = 5

SHARD_CHARACTERS = 8_000_000
_READ_BY_OTHERS = 0o044
_COMMIT = "commit.json"
_LANGUAGE = "language.json"
_TEACH = "To have a model write the summaries, add --teacher MODEL."


def cache_key(*settings: Any) -> str:
    return digest(CACHE_VERSION, *settings)


class Corpus:
    """A prepared corpus. Its folder is all that it needs: the original source is never read again."""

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
        folder = _folder(cache, source, origin, splitter, teacher, language)
        if not (folder / shard_files.MANIFEST).exists():
            reader = open_reader(source, bool(teacher))
            reader._hub_commit()
            with _locked(folder):
                if any(not file.stat().st_mode & _READ_BY_OTHERS for file in reader.files()):
                    folder.chmod(0o700)  # It has the files' text, so it is as private as they are.
                if not (folder / shard_files.MANIFEST).exists():
                    about = {"format_version": CACHE_VERSION, "source": source.config(), "splitter": splitter.config()}
                    written = _write_text(reader, splitter, folder / "text", map_function, teacher, language)
                    write_json(folder / shard_files.MANIFEST, about | {"digest": origin} | written)
        return cls(folder, map_function)

    @staticmethod
    def location(source: Spec[Reader], splitter: Spec[Splitter], cache: Path, language: str | None) -> Path:
        """Where `prepare` puts it, without a teacher."""
        return _folder(cache, source, source_digest(source), splitter, None, language)

    @classmethod
    def find(cls, folder: Path) -> "Corpus | None":
        return cls(folder) if (folder / shard_files.MANIFEST).exists() else None

    def held_out_split(self, wanted: str) -> str:
        """`wanted`, or validation if there are no such documents."""
        return wanted if self.totals.get(wanted, {}).get("documents") else "validation"

    def shard_paths(self, split: str) -> list[Path]:
        return [self.folder / "text" / name for name in self._shard_names[split]]

    def shards(self, split: str) -> Iterator[Shard]:
        return map(shard_files.read_shard, self.shard_paths(split))

    def documents(self, split: str, rows: Container[int] | None = None) -> Iterator[Candidates]:
        """In order; all of them, or only those whose numbers are in `rows`."""
        numbers = count()
        for documents in map(shard_files.StoredDocuments, self.shard_paths(split)):
            for index, number in zip(range(len(documents)), numbers, strict=False):
                if rows is None or number in rows:
                    yield documents.whole(index)

    def references(self, split: str) -> Iterator[Sequence[str]]:
        """Each row's, without the work of splitting and pooling a row of several documents."""
        for documents in map(shard_files.StoredDocuments, self.shard_paths(split)):
            yield from (documents[row].references for row in range(len(documents)))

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
        return WordCounts.read(self.derived("counts", None, ".arrow", partial(merge_word_counts, files, self.map)))

    def dataset(self, split: str, featurizers: Sequence[Featurizer]) -> Dataset:
        """The split's features, computing those that the cache lacks."""
        keys = (cache_key(each.settings(), *class_code(type(each))) for each in featurizers)
        targets = {self.folder / f"{each.name}-{key}": each for each, key in zip(featurizers, keys, strict=True)}
        paths = self.shard_paths(split)

        def unfinished() -> list[Path]:
            return [path for path in paths if not all((folder / path.name).exists() for folder in targets)]

        if unfinished():
            with _locked(self.folder), console.progress(f"Features of {split}", len(unfinished())) as advance:
                for _ in self.map(partial(_write_features, targets), unfinished()):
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


def _folder(
    cache: Path,
    source: Spec[Reader],
    origin: str,
    splitter: Spec[Splitter],
    teacher: Teaching | None,
    language: str | None,
) -> Path:
    code = plugin_code([source.config(), splitter.config()])
    return cache / cache_key(origin, splitter.config(), language, code, teacher and teacher.identity())


def _write_text(
    reader: Reader,
    splitter: Spec[Splitter],
    folder: Path,
    map_function: Map,
    teacher: Teaching | None,
    language: str | None,
) -> dict[str, Any]:
    """Write every split's shards, and return what the manifest says of them."""
    files = {split: reader._separable_files(split) for split in sorted(reader.splits(), key="train".__ne__)}
    # The Hub's files may have changed since the last try, and a teacher may now write what it didn't before.
    commit, record = reader._hub_commit(), folder / _COMMIT
    outdated = teacher or not record.exists() or read_json(record) != commit
    for leftover in folder.glob("*" if outdated else ".*.partial"):
        leftover.unlink(missing_ok=True)
    write_json(record, commit)

    totals, names, notes = dict[str, Counter[str]](), dict[str, list[str]](), list[str]()
    for split, parts in {split: None if teacher else parts_of(each) for split, each in files.items()}.items():
        side_by_side = parts is not None and suit(parts, SHARD_CHARACTERS)
        examples = examples_of(parts[:1]) if parts and side_by_side else reader.read(split)
        if language == AUTO:
            language, examples = corpus_code(examples, SHARD_CHARACTERS, folder / _LANGUAGE)
        writer = SplitWriter(folder, split, splitter, stored_language(language), SHARD_CHARACTERS)
        taught = Counter[str]()
        rows = sum(part.extent.rows or 0 for part in parts or ())
        with console.progress(f"Reading {split}", rows or None) as advance:
            if parts and side_by_side:
                counted = writer.from_parts(parts, map_function, advance)
            else:
                examples = teacher.fill(examples, folder.parents[1], taught) if teacher else examples
                counted = writer.from_rows(examples, map_function, advance)
        counted.update(taught)
        if not counted["shards"] and split != "test":
            raise SummkitError(
                f"The {split} split has no row with both a document and a summary. {_TEACH * (not teacher)}".strip()
            )
        totals[split], names[split] = counted, writer.shard_names()
        if len(names[split]) != counted["shards"]:
            raise SummkitError(f"{folder} has other {split} shards than were written. Delete it, and run again.")
        read = counted["documents"] + counted["without_document"] + counted["without_summary"]
        # Where one file holds all the splits, any of them may fall short of the limit and yet be cut.
        if isinstance(reader, Sampled) and (read == reader.limit or reader.source.unsplit()):
            notes.append(reader.describe(split, read))

    def column(split: str, name: str) -> np.ndarray:
        columns = (map_columns(folder / shard)[name].to_numpy().copy() for shard in names[split])
        return np.concatenate([np.empty(0, np.uint64), *columns])

    keys = {split: column(split, "key") for split in SPLITS if split in totals}
    for earlier, later in combinations(keys, 2):
        totals[later][f"also_in_{earlier}"] = int(np.isin(keys[later], keys[earlier]).sum())
    digests = {split: column(split, "digest").tolist() for split in totals}
    return {"rows": rows_digest(digests), "splits": totals, "notes": notes, "shards": names, "language": language}


def _write_features(targets: dict[Path, Featurizer], path: Path) -> None:
    shard = shard_files.read_shard(path)
    for folder, featurizer in targets.items():
        if not (folder / path.name).exists():
            rows = list(featurizer(shard))
            write_columns(folder / path.name, {name: list_column([row[name] for row in rows]) for name in rows[0]})
