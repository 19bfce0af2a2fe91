"""Reading the documents that `summarize` is given: files, folders, tables and texts in memory."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse
from os import PathLike
from pathlib import Path
from typing import Any

from summkit.documents.example import Example
from summkit.documents.folders import list_folder
from summkit.documents.formats.base import DOCUMENT_SUFFIXES
from summkit.documents.formats.reading import read_document
from summkit.documents.opening import STANDARD_INPUT, Piped, format_suffix, is_standard_input, name_of
from summkit.documents.tables.column_names import Role
from summkit.documents.tables.fields import Fields
from summkit.documents.tables.memory import LONGEST_PATH, has_columns, is_columns, is_named, json_value, records
from summkit.documents.tables.reading import TABLE_SUFFIXES, examples_in, is_table, read_rows
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option
from summkit.text.document import Document, Text, as_document

_MOST_BROKEN_AT_START = 1000


@dataclass
class Inputs:
    """Yields an `Example` for each row of a table, and for each other file. A folder gives those of all its files.

    With `go_on`, a file or a row that can't be read is reported, and the rest are read. `problem` says how many.
    `output` is the file that the job will write.
    """

    paths: Sequence[Path]
    encoding: str = "utf-8"
    document_field: str | None = None
    id_field: str | None = None
    go_on: bool = False
    input_format: str | None = None
    focus_field: str | None = None
    sources_field: str | None = None
    with_notes: bool = False
    output: Path | None = None

    def __post_init__(self) -> None:
        if not self.paths and sys.stdin.isatty():
            raise SummkitError("There is nothing to summarize. Name a file, or pipe text in.")
        for path in self.paths:
            if path != STANDARD_INPUT and not path.exists():
                raise SummkitError(f"{path} does not exist.")
        fields = Fields.of_examples(self.document_field, None, self.id_field, self.focus_field, self.sources_field)
        self.fields = replace(fields, required=("document",), optional=("id", "focus") if fields.focus else ("id",))
        named = self.paths or [STANDARD_INPUT]
        files = [file for path in named for file in (self._files_in(path) if path.is_dir() else [path])]
        self.paths = _with_format(files, self.input_format) if self.input_format else files
        self.several = len(files) > 1 or files[0] not in named or has_rows(self.paths[0])
        self.count = self.failed_files = self.failed_rows = 0
        self.where = ""  # The place of the latest row.
        for name, instead in (("focus_field", option("focus", "TEXT")), ("sources_field", option("together", True))):
            for path in filterfalse(has_rows, self.paths if getattr(self, name) else ()):
                raise SummkitError(f"{option(name)} names a table's column, but {path} is no table. Use {instead}.")

    def __iter__(self) -> Iterator[Example]:
        for path in self.paths:
            try:
                for example in self._rows(path) if has_rows(path) else [self._document(path)]:
                    self.count += 1
                    yield example
            except SummkitError as error:
                if not (self.go_on and (self.count or len(self.paths) > 1)):
                    raise
                console.error(str(error))
                self.failed_files += 1
        if not self.count:
            raise SummkitError("No file could be read.")

    def prefer(self, columns: Mapping[Role, str]) -> "Inputs":
        """From now on, look first for the columns that a model was trained on."""
        self.fields = self.fields.preferring(columns)
        return self

    def together(self) -> Example:
        """Read all the documents as one set, for a digest."""
        return digest_of(self)

    def problem(self) -> str:
        """Say what was passed over. It is empty if everything was read."""
        files = f"{self.failed_files:,} of {len(self.paths):,} files could not be read, or not to the end."
        rows = f"{self.failed_rows:,} row(s) could not be read."
        problems = [text for text, count in ((files, self.failed_files), (rows, self.failed_rows)) if count]
        return " ".join([*problems, f"The other {self.count:,} document(s) are summarized."]) if problems else ""

    def _files_in(self, folder: Path) -> list[Path]:
        files, warnings = list_folder(folder, self.fields, self.output)
        for warning in warnings:
            console.warn(warning)
        if not files:
            raise SummkitError(f"{folder} holds no documents or tables, by the names of its files.")
        return files

    def _document(self, path: Path) -> Example:
        document = read_document(path, self.encoding, self.with_notes)
        return Example("stdin" if is_standard_input(path) else name_of(path), document)

    def _rows(self, path: Path) -> Iterator[Example]:
        """Yield a table's rows. Errors wait for a good row: without one, the fault is the file's, and is said once."""
        waiting: list[SummkitError] = []
        good, last_number = False, 0

        def on_error(error: SummkitError) -> None:
            if good and self.go_on:
                self._report(error)
                return
            waiting.append(error)
            if not self.go_on or len(waiting) == _MOST_BROKEN_AT_START:
                raise waiting[0]

        for row in read_rows([path], self.fields, self.encoding, on_error):
            try:
                example = row.example()
                if re.fullmatch(r"[1-9][0-9]{0,17}", id := str(row.id)) and int(id) <= last_number:
                    raise SummkitError(f"{row.where}: its id is the number of row {row.id}, which has none. Add one.")
            except SummkitError as error:
                on_error(error)
                continue
            while waiting:
                self._report(waiting.pop(0))
            good, numbered = True, row.id is None and len(self.paths) > 1
            last_number = last_number if row.among_ids or numbered else row.number
            self.where = row.where
            yield replace(example, id=f"{name_of(path)}:{row.number}") if numbered else example
        if not good:
            raise waiting[0] if waiting else SummkitError(f"{path} has no rows: the table is empty.")

    def _report(self, error: SummkitError) -> None:
        console.error(str(error))
        self.failed_rows += 1


def digest_of(examples: Iterable[Example]) -> Example:
    """Join documents into one set, in which each goes by its id."""
    return Example.of_sources("digest", (replace(as_document(each.document), source=each.id) for each in examples))


def read_file(name: str | PathLike[str], encoding: str = "utf-8", with_notes: bool = False) -> Document:
    """Read one document, and refuse a folder or a table of them."""
    if not is_named(name):
        raise SummkitError(f"A file is named by its path, not by {name!r:.60}.")
    path = Path(name).expanduser()
    if not os.path.lexists(path):
        raise SummkitError(f"{str(path)[:300]} does not exist.")
    if path.is_dir() or has_rows(path):
        raise SummkitError(
            f"{path} is a {'folder' if path.is_dir() else 'table'} of documents. Pass its Path to summarize_many for "
            "a summary of each, or to summarize_together for one digest."
        )
    return read_document(path, encoding, with_notes)


def text_of(given: Text | PathLike[str]) -> Text:
    """Read a path's file, and take a string as text."""
    if isinstance(given, PathLike):
        return read_file(given)
    if isinstance(given, Document):
        return given
    for text in (document := as_document(given)).given_sentences or [document.text]:
        _refuse_file_name(text)
    return document


def texts_of(given: Any, preferred: Mapping[Role, str] | None = None) -> Iterator[Text]:
    """Read texts lazily. A folder or a table gives each of its documents."""
    if isinstance(given, PathLike):
        return (each.document for each in Inputs([Path(given).expanduser()]).prefer(preferred or {}))
    if isinstance(given, Mapping) and not is_columns(given):
        raise SummkitError("A dict of documents has no column of them. Pass its values().")
    if has_columns(given) or isinstance(given, Mapping):  # Going through one would give its columns' names.
        rows = examples_in(records(given, "data"), Fields(required=("document",)).preferring(preferred or {}))
        return (text_of(each.document) for each in rows)
    return ("" if json_value(each) is None else text_of(each) for each in given)


def _refuse_file_name(text: str) -> None:
    """Refuse a string that only names a file. Summarizing or scoring that name is never what was meant."""
    name = os.path.expanduser(text) if len(text) <= LONGEST_PATH and text.isprintable() else ""  # noqa: PTH111
    # A folder's name may well be a word, such as "data".
    if os.path.isfile(name) or (os.path.isdir(name) and os.sep in name.lstrip(f".{os.sep}")):  # noqa: PTH112, PTH113
        raise SummkitError(f"'{text}' names a file, but a string is taken as text. To read it, pass Path('{text}').")


def has_rows(path: Path) -> bool:
    """Tell whether the file is a table. A plugin's format may take a table's suffix for documents of its own."""
    return is_table(path) and format_suffix(path) not in DOCUMENT_SUFFIXES


def _with_format(paths: Sequence[Path], name: str) -> list[Path]:
    suffix, known = f".{name.lower().removeprefix('.')}", (*DOCUMENT_SUFFIXES, *TABLE_SUFFIXES)
    flag = option("input_format")
    if suffix not in known:
        raise SummkitError(f"{flag}: '{name}' is not one of {', '.join(each[1:] for each in known)}.")
    if STANDARD_INPUT not in paths:
        raise SummkitError(f"{flag} is for standard input. A file's format is told by its name.")
    return [Piped(f"stdin{suffix}") if path == STANDARD_INPUT else path for path in paths]
