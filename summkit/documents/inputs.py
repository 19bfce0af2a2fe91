"""The documents that `summarize` is given."""

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, filterfalse
from os import PathLike
from pathlib import Path
from typing import Any

from summkit.documents.example import Example
from summkit.documents.folders import list_folder, name_of
from summkit.documents.formats.base import DOCUMENT_SUFFIXES, read_document
from summkit.documents.opening import STANDARD_INPUT, Piped, is_standard_input
from summkit.documents.tables.fields import Fields
from summkit.documents.tables.memory import examples, has_columns, is_columns, is_missing, is_named, refuse_file_name
from summkit.documents.tables.reading import TABLE_SUFFIXES, is_table, read_rows
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.text.document import Document, Text, as_document

_MOST_BROKEN_AT_START = 1000


class Inputs:
    """A table gives a document for each row, and a folder those of all its files. Any other file is one.

    With `go_on`, a file or a row that can't be read is reported, and the rest are read. `problem` says how many.
    `output` is the file that the job will write.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        encoding: str = "utf-8",
        document_field: str | None = None,
        id_field: str | None = None,
        go_on: bool = False,
        input_format: str | None = None,
        focus_field: str | None = None,
        sources_field: str | None = None,
        with_notes: bool = False,
        output: Path | None = None,
    ) -> None:
        if not paths and sys.stdin.isatty():
            raise SummkitError("There is nothing to summarize. Name a file, or pipe text in.")
        for path in paths:
            if path != STANDARD_INPUT and not path.exists():
                raise SummkitError(f"{path} does not exist.")
        self.fields = Fields(document=document_field, id=id_field, required=("document",)).with_sources(sources_field)
        listed = (_files(path, self.fields, output) if path.is_dir() else [path] for path in paths)
        files = list(chain.from_iterable(listed)) or [STANDARD_INPUT]
        self.several = len(files) > 1 or files[0] not in [*paths, STANDARD_INPUT]
        self.paths = _with_format(files, input_format) if input_format else files
        self.encoding = encoding
        self.with_notes = with_notes
        if focus_field is not None:
            self.fields = replace(self.fields, focus=focus_field, optional=("id", "focus"))
            for path in filterfalse(is_table, self.paths):
                raise SummkitError(f"--focus-field names a table's column, but {path} is no table. Use --focus TEXT.")
        for path in filterfalse(is_table, self.paths if sources_field else ()):
            raise SummkitError(f"--sources-field names a table's column, but {path} is no table. Use --together.")
        self.several |= is_table(self.paths[0])
        self.go_on = go_on
        self.count = self.failed_files = self.failed_rows = 0

    def __iter__(self) -> Iterator[Example]:
        for path in self.paths:
            try:
                for example in self._read(path):
                    self.count += 1
                    yield example
            except SummkitError as error:
                if not (self.go_on and (self.count or len(self.paths) > 1)):
                    raise
                console.error(str(error))
                self.failed_files += 1
        if not self.count:
            raise SummkitError("No file could be read.")

    def together(self) -> Example:
        """All of them as one set."""
        return Example.of_sources("digest", (replace(as_document(each.document), source=each.id) for each in self))

    def problem(self) -> str:
        """Say what was passed over. It is empty if everything was read."""
        files = f"{self.failed_files:,} of {len(self.paths):,} files could not be read, or not to the end."
        rows = f"{self.failed_rows:,} row(s) could not be read."
        problems = [text for text, count in ((files, self.failed_files), (rows, self.failed_rows)) if count]
        return " ".join([*problems, f"The other {self.count:,} document(s) are summarized."]) if problems else ""

    def _read(self, path: Path) -> Iterator[Example]:
        name = name_of(path)
        if is_table(path):
            yield from self._rows(path, name)
        else:
            text = read_document(path, self.encoding, self.with_notes)
            yield Example("stdin" if is_standard_input(path) else name, text)

    def _rows(self, path: Path, name: str) -> Iterator[Example]:
        """Errors wait for a good row. Where none comes, the fault is the whole file's, and is said once."""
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
                example = row.example(named_focus=True)
                if last_number and _is_up_to(str(row.id), last_number):
                    raise SummkitError(f"{row.where}: its id is the number of row {row.id}, which has none. Add one.")
            except SummkitError as error:
                on_error(error)
                continue
            while waiting:
                self._report(waiting.pop(0))
            good, numbered = True, row.id is None and len(self.paths) > 1
            last_number = last_number if row.among_ids or numbered else row.number
            yield replace(example, id=f"{name}:{row.number}") if numbered else example
        if not good:
            raise waiting[0] if waiting else SummkitError(f"{path} has no rows.")

    def _report(self, error: SummkitError) -> None:
        console.error(str(error))
        self.failed_rows += 1


def _is_up_to(id: str, number: int) -> bool:
    return re.fullmatch(r"[1-9][0-9]{0,17}", id) is not None and int(id) <= number


def read_file(name: str | PathLike[str], encoding: str = "utf-8", with_notes: bool = False) -> Document:
    """One document."""
    if not is_named(name):
        raise SummkitError(f"A file is named by its path, not by {name!r:.60}.")
    path = Path(name).expanduser()
    if not os.path.lexists(path):
        raise SummkitError(f"{str(path)[:300]} does not exist.")
    if path.is_dir() or is_table(path):
        raise SummkitError(
            f"{path} is a {'folder' if path.is_dir() else 'table'} of documents. Pass its Path to summarize_many for "
            "a summary of each, or to summarize_together for one digest."
        )
    return read_document(path, encoding, with_notes)


def text_of(given: Text | PathLike[str]) -> Text:
    """A path is a file, and a string is text."""
    if isinstance(given, PathLike):
        return read_file(given)
    if isinstance(given, Document):
        return given
    for text in (document := as_document(given)).given_sentences or [document.text]:
        refuse_file_name(text)
    return document


def texts_of(given: Any) -> Iterator[Text]:
    """Lazily. A folder or a table gives each of its documents."""
    if isinstance(given, PathLike):
        return (each.document for each in Inputs([Path(given).expanduser()]))
    if isinstance(given, Mapping) and not is_columns(given):
        raise SummkitError("A dict of documents has no column of them. Pass its values().")
    if has_columns(given) or isinstance(given, Mapping):  # Going through one would give its columns' names.
        return (text_of(each.document) for each in examples(given, Fields(required=("document",))))
    return ("" if is_missing(each) else text_of(each) for each in given)


def _with_format(paths: Sequence[Path], name: str) -> list[Path]:
    suffix, known = f".{name.lower().removeprefix('.')}", (*DOCUMENT_SUFFIXES, *TABLE_SUFFIXES)
    if suffix not in known:
        raise SummkitError(f"--input-format: '{name}' is not one of {', '.join(each[1:] for each in known)}.")
    if STANDARD_INPUT not in paths:
        raise SummkitError("--input-format is for standard input. A file's format is told by its name.")
    return [Piped(f"stdin{suffix}") if path == STANDARD_INPUT else path for path in paths]


def _files(folder: Path, fields: Fields, output: Path | None) -> list[Path]:
    listing = list_folder(folder, fields, output)
    listing.warn()
    if not listing.documents:
        raise SummkitError(f"{folder} holds no documents or tables, by the names of its files.")
    return listing.documents
