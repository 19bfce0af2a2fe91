"""A user's own tables: one file, a folder of splits, or a file for each split."""

import re
from collections.abc import Iterator, Mapping
from itertools import filterfalse
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from summkit.config.options import Location
from summkit.data.parts import SourceFile, local_file
from summkit.data.readers.base import SPLIT_NAMES, SPLITS, VALIDATION_SHARE, WHOLE_FILE, Holdout, Reader, digest_files
from summkit.documents.decoding import Encoding
from summkit.documents.example import Example
from summkit.documents.folders import list_folder
from summkit.documents.formats.reading import read_document
from summkit.documents.opening import name_of
from summkit.documents.tables.fields import Fields
from summkit.documents.tables.reading import is_table, read_rows, table_reader
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option
from summkit.text.document import HEADINGS, PROSE, Document

_SPLIT_WORDS = SPLIT_NAMES | {"training": "train", "testing": "test"}


@Reader.register("files")
class FilesReader(Reader):
    """JSON Lines, JSON, CSV, TSV, XLSX or Parquet: `path` is a file or a folder, or name each split's file."""

    def __init__(
        self,
        *,
        path: Location | None = None,
        train: Location | None = None,
        validation: Location | None = None,
        test: Location | None = None,
        document_field: str | None = None,
        summary_field: str | None = None,
        id_field: str | None = None,
        focus_field: str | None = None,
        sources_field: str | None = None,
        encoding: Encoding = "utf-8",
        validation_share: Annotated[float, Field(gt=0, lt=1)] = VALIDATION_SHARE,
        split_seed: int = 0,
        **common: Any,
    ) -> None:
        super().__init__(**common)
        self.path = path
        self.fields = Fields.of_examples(document_field, summary_field, id_field, focus_field, sources_field)
        self.encoding = encoding
        self.tables = _find_splits(path) if path and path.is_dir() else {}
        if path and not path.is_dir():
            train = train or path
        self.tables |= {split: [file] for split, file in zip(SPLITS, (train, validation, test), strict=True) if file}
        shares = {"validation": validation_share}
        self._holdout = Holdout(lambda: self._examples("train"), shares, split_seed, self.sample_limit)
        self.holdout = self._holdout if train and "validation" not in self.tables else None
        self._warnings: list[str] = []

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        paths = {key: options[key] for key in ("path", *SPLITS) if options[key]}
        if not paths:
            yield f"name the data with {option('data', 'PATH')}, or with the option 'path'."
        for key, path in paths.items():
            try:
                if not path.exists():
                    yield f"{path if key == 'path' else f'the {key} file {path}'} does not exist."
                elif key == "path" and path.is_dir():
                    _find_splits(path)
                else:
                    table_reader(path)
            except SummkitError as error:
                yield str(error)

    def splits(self) -> list[str]:
        return [split for split in SPLITS if split in self.tables or (self.holdout and split == "validation")]

    def files(self) -> list[Path]:
        return [file for files in self.tables.values() for file in files]

    def columns(self) -> dict[str, str]:
        tables = filter(is_table, self.tables.get("train") or self.files())
        with console.collected_warnings():  # Reading the rows gives them.
            first = next(read_rows(tables, self.fields, self.encoding), None)
        return self.fields.to_remember(first.columns if first else {})

    def unsplit(self) -> bool:
        return self.holdout is not None and "test" not in self.tables

    def allow_missing_summaries(self) -> None:
        """Take a folder without splits as one of documents."""
        self.fields, self._holdout.needs_summary = self.fields.sparing_summaries(), False
        if self.path and self.path.is_dir() and not _find_splits(self.path) and "train" not in self.tables:
            documents, self._warnings = list_folder(self.path, self.fields)
            named = {file.resolve() for file in self.files()}
            if files := [file for file in documents if file.resolve() not in named]:
                self.tables["train"] = files
                self.holdout = None if "validation" in self.tables else self._holdout

    def split_files(self, split: str) -> list[Path]:
        return self.tables["train" if split == WHOLE_FILE else split]

    def read(self, split: str) -> Iterator[Example]:
        if self.holdout and split in ("train", "validation"):
            return self.holdout.read(split)
        return self._examples(split)

    def _files_in_parts(self, split: str) -> list[SourceFile]:
        if (self.holdout and split in ("train", "validation")) or not all(map(is_table, self.split_files(split))):
            return []
        return [local_file(path, self.fields, self.encoding) for path in self.split_files(split)]

    def fingerprint(self) -> Any:
        holdout = self.holdout and [self.holdout.shares, self.holdout.seed]
        digests = {split: digest_files(files) for split, files in self.tables.items()}
        return [digests, self.fields.names, self.encoding, holdout]

    def missing(self, split: str) -> str:
        found = ", ".join(self.splits()) or "none"
        message = f"{self.path or 'The data'} has no {split} file, such as {split}.jsonl (splits found: {found})."
        if split == "validation" and "train" in self.tables:
            message += f" Add one, or pass {option('data', str(self.tables['train'][0]))} to hold out some of its rows."
        elif not self.tables:
            message += f" To train on a folder of documents that have no summaries, add {option('teacher', 'MODEL')}."
        return message

    def _examples(self, split: str) -> Iterator[Example]:
        while self._warnings:  # Each is given once, though holding rows out reads them several times.
            console.warn(self._warnings.pop(0))
        files = self.split_files(split)
        yield from (row.example() for row in read_rows(filter(is_table, files), self.fields, self.encoding))
        for path in filterfalse(is_table, files):
            yield Example(name_of(path), _prose(read_document(path, self.encoding)))


def _prose(document: Document) -> str:
    """Leave out a file's tables, references and running heads, since the cache keeps no roles."""
    if not document.blocks:
        return document.text
    return "\n\n".join(document[start:end] for role, start, end in document.blocks if role in PROSE | HEADINGS)


def _find_splits(folder: Path) -> dict[str, list[Path]]:
    """Find the tables named after a split, or inside a folder that is. `data/` is searched too, as on the Hub."""
    found: dict[str, list[Path]] = {}
    for parent in (folder, folder / "data"):
        for entry in sorted(parent.iterdir()) if parent.is_dir() and not found else ():
            splits = {_SPLIT_WORDS[word] for word in re.findall("[a-z]+", entry.name.lower()) if word in _SPLIT_WORDS}
            if entry.is_dir() and entry.name.lower() not in _SPLIT_WORDS:
                continue
            files = sorted(entry.iterdir()) if entry.is_dir() else [entry]
            tables = [file for file in files if is_table(file) and not file.name.startswith((".", "~"))]
            if tables and len(splits) > 1:
                raise SummkitError(f"{entry} could be the {' or the '.join(sorted(splits))} split. Rename it.")
            if tables and splits:
                found.setdefault(splits.pop(), []).extend(tables)
    for split, files in found.items():
        # Shards differ only in their numbers, and in the hash that the Hub may append.
        if len({re.sub(r"-[0-9a-f]{16}|\d+", "", file.name) for file in files}) > 1:
            names = ", ".join(file.name for file in files)
            raise SummkitError(f"{folder} has several files that could be the {split} split: {names}. Keep one.")
    return found
