"""Finding the rows of a path, of a benchmark's name or of data in memory."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from summkit.config.validation import resolve
from summkit.data.readers.base import SPLITS, VALIDATION_SHARE, WHOLE_FILE, Holdout, LayoutReader, Reader, split_name
from summkit.data.readers.files import FilesReader
from summkit.documents.decoding import checked_encoding
from summkit.documents.example import Example
from summkit.documents.inputs import Inputs
from summkit.documents.tables.column_names import Role
from summkit.documents.tables.fields import Fields
from summkit.documents.tables.memory import has_columns, is_named, records
from summkit.documents.tables.reading import examples_in, rows_of
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import owner_only, replacing
from summkit.text.document import as_json

Data = str | PathLike[str] | Iterable[Any]
"""A path, a benchmark's name, a DataFrame, a `datasets.Dataset`, a list of dicts, or a dict of such splits."""

BENCHMARKS: dict[str, dict[str, str]] = {
    "aclsum": {"type": "aclsum"},
    "arxiv": {"type": "hub", "name": "ccdv/arxiv-summarization", "config": "document"},
    "bigpatent": {"type": "hub", "name": "NortheasternUniversity/big_patent", "config": "all"},
    "cnndm": {"type": "hub", "name": "abisee/cnn_dailymail", "config": "3.0.0"},
    "pubmed": {"type": "hub", "name": "ccdv/pubmed-summarization", "config": "document"},
    "xsum": {"type": "hub", "name": "EdinburghNLP/xsum"},
}
GIVEN_FOLDER = "given"


class Given:
    """One table, or one for each split. A split may also be a file."""

    def __init__(self, data: Any, what: str = "data") -> None:
        self.what = what
        self.splits = _splits(data, what)
        self._spilled: dict[str, dict[str, str]] = {}

    def table(self, split: str | None) -> tuple[str, Any, bool]:
        """Return the split to score, the table that has it, and whether it is held out from that as in training."""
        name = split_name(split or (WHOLE_FILE if WHOLE_FILE in self.splits else "test"))
        training = self.splits.get("train", self.splits.get(WHOLE_FILE))
        if name in ("train", "validation") and training is not None and "validation" not in self.splits:
            return name, training, True
        if name not in self.splits:
            fix = f"Choose one with {option('split')}."
            raise SummkitError(f"The {self.what} has no split '{name}' (found: {', '.join(self.splits)}). {fix}")
        return name, self.splits[name], False

    def spilled(self, cache: Path, fields: Fields) -> dict[str, Any]:
        """Copy the columns that are used into the cache, and return a reader block for the copy.

        Names come from the content, so the same rows resume a run.
        """
        if (key := repr(fields)) not in self._spilled:  # A generator can be read only once.
            files = {
                split: Path(each) if is_named(each) else self._spill(split, cache, fields)
                for split, each in self.splits.items()
            }
            self._spilled[key] = {"train" if split == WHOLE_FILE else split: str(file) for split, file in files.items()}
        return {"type": "files"} | self._spilled[key]

    def _spill(self, split: str, cache: Path, fields: Fields) -> Path:
        name, digest = self.what if split == WHOLE_FILE else split, hashlib.sha256()
        folder = cache / GIVEN_FOLDER
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as waiting:
            for row in rows_of(records(self.splits[split], name), fields):
                record = {row.columns[role]: value for role, value in row.values.items()}
                line = f"{json.dumps(record, ensure_ascii=False, default=as_json)}\n".encode(errors="backslashreplace")
                digest.update(line)
                waiting.write(line)
            path = folder / digest.hexdigest()[:16] / f"{name}.jsonl"
            if not path.exists():
                path.parent.mkdir(0o700, exist_ok=True)
                waiting.seek(0)
                with replacing(path) as scratch, open(scratch, "wb", opener=owner_only) as file:
                    shutil.copyfileobj(waiting, file)
        return path


def reader_options(encoding: str | None, **fields: str | None) -> dict[str, Any]:
    """Return the options that are given, as a reader's block has them."""
    try:
        options = {"encoding": encoding and checked_encoding(encoding), **fields}
    except ValueError as error:
        raise SummkitError(f"{option('encoding')}: {error}.") from None
    return {name: str(value) for name, value in options.items() if value is not None}


def source_of(data: Any) -> str | Given | None:
    return None if data is None else fspath(data) if is_named(data) else Given(data)


def source_config(data: str | Path) -> dict[str, Any]:
    """Return the reader's block for a benchmark's original layout, for other files, or for a benchmark's name."""
    path = Path(data).expanduser()
    if not path.exists() and str(data) in BENCHMARKS:
        return dict(BENCHMARKS[str(data)])
    for name in Reader.list_available():
        reader = Reader.by_name(name)
        if issubclass(reader, LayoutReader) and reader.recognises(path):
            return {"type": name, "path": str(path)}
    return {"type": "files", "path": str(path)}


def open_source(data: str | Path, options: Mapping[str, Any] | None = None) -> Reader:
    if not Path(data).expanduser().exists() and str(data) not in BENCHMARKS:
        raise SummkitError(f"'{data}' is not a file, a folder or a benchmark ({', '.join(BENCHMARKS)}).")
    return resolve(Reader, source_config(data) | dict(options or {}), path="data").build()


def open_split(
    data: Any, split: str | None, options: Mapping[str, Any], preferred: Mapping[Role, str] | None = None
) -> tuple[str, Iterator[Example], list[Path]]:
    """Return the split to score, its rows, and the files of all the splits. `preferred` has the model's columns."""
    if is_named(data):
        reader = open_source(fspath(data), options)
        if preferred and isinstance(reader, FilesReader):
            reader.fields = reader.fields.preferring(preferred)
        split = choose_split(reader, split)
        return split, reader.read(split), [Path(data), *reader.files()]
    split, table, held_out = Given(data).table(split)
    if is_named(table):
        return split, open_split(table, split if held_out else None, options, preferred)[1], files_of(data)
    fields = Fields.of_examples(**{name: each for name, each in options.items() if name != "encoding"})
    rows = examples_in(records(table, "data"), fields.preferring(preferred or {}))
    if held_out:
        rows = Holdout(list(rows).__iter__, {"validation": VALIDATION_SHARE}).read(split)
    return split, rows, files_of(data)


def files_of(data: Any) -> list[Path]:
    """Return the paths in `data`, or in its dict of splits, and the files that a folder among them gives."""
    named = [Path(each) for each in (data.values() if isinstance(data, Mapping) else [data]) if is_named(each)]
    folders = filter(os.path.isdir, map(os.path.expanduser, named))
    return [*named, *(file for folder in folders for file in open_source(folder).files())]


def has_splits(data: Any) -> bool:
    """Tell whether the data is a folder, a benchmark or a dict of splits, and so not a single table."""
    return not Path(data).expanduser().is_file() if is_named(data) else WHOLE_FILE not in _splits(data, "data")


def choose_split(reader: Reader, split: str | None) -> str:
    """Return the split to score: the one asked for, or else `test`, or all of a single file."""
    name = split_name(split or (WHOLE_FILE if reader.unsplit() and "test" not in reader.splits() else "test"))
    if name not in reader.splits() and not (name == WHOLE_FILE and reader.unsplit()):
        raise SummkitError(f"{reader.missing(name)} Choose a split with {option('split')}.")
    return name


def named_documents(
    data: str, split: str | None, options: Mapping[str, Any], summary_field: str | None
) -> tuple[str, Iterable[Example]]:
    """Return a name for the data, and its documents. A single file needs no summaries."""
    path = Path(data).expanduser()
    if path.is_file() and not split and source_config(data)["type"] == "files":
        return data, Inputs([path], **options)
    split, rows, _ = open_split(data, split, {**options, "summary_field": summary_field} if summary_field else options)
    return f"{data} ({split})", rows


def _splits(data: Any, what: str) -> dict[str, Any]:
    named = {key: split_name(str(key)) for key in data} if isinstance(data, Mapping) else {}
    if not (set(named.values()) & set(SPLITS) or (named and all(map(has_columns, data.values())))):
        return {WHOLE_FILE: data}
    if unknown := [key for key, name in named.items() if name not in SPLITS]:
        raise SummkitError(f"The {what} has a split '{unknown[0]}'. Name it {' or '.join(SPLITS)}, or leave it out.")
    if len(set(named.values())) < len(named):
        raise SummkitError(f"The {what} has one split under two names: {', '.join(map(str, named))}.")
    return {name: data[key] for key, name in named.items()}
