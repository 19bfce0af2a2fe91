"""Matching predictions with their references, for `score`."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import repeat
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple

from summkit.data.given import Given
from summkit.data.readers.files import FilesReader
from summkit.data.sources import choose_split, files_of, open_source, open_split, source_config
from summkit.documents.example import Example
from summkit.documents.inputs import texts_of
from summkit.documents.tables.fields import Fields, Role, Row, row_label
from summkit.documents.tables.lines import read_lines
from summkit.documents.tables.memory import has_columns, is_named, records
from summkit.documents.tables.reading import is_table, read_rows, rows_of
from summkit.runtime.errors import SummkitError
from summkit.text.document import Document, as_document, as_json


class Entry(NamedTuple):
    id: str | None
    texts: Sequence[str]


Rows = Iterator[tuple[Entry, str]]
"""Each with its document, which is empty if the source has none."""


class References:
    """Of files, only the summaries are kept in memory. The documents, if there are any, are read again when wanted."""

    def __init__(self, data: Any, split: str | None, options: Mapping[str, Any], documents: Any = None) -> None:
        self._rows = _reference_source(data, split, options)
        self.entries: list[Entry] = []
        self.has_documents = False
        for entry, document in self._rows():
            self.entries.append(entry)
            self.has_documents |= bool(document)
        self._documents = None if documents is None else _listed_documents(documents, len(self.entries))
        self.has_documents |= documents is not None
        self.files = [*files_of(data), *(Path(each) for each in self._documents or () if isinstance(each, PathLike))]

    def documents(self) -> Iterator[str | None]:
        if self._documents is not None:
            return (as_document(each).text for each in texts_of(self._documents))
        return (document for _, document in self._rows()) if self.has_documents else repeat(None)


def read_predictions(data: Any, field: str | None, options: Mapping[str, Any]) -> list[Entry]:
    """`options` describe the references. Their column names count here only if the usual ones are absent."""
    names: dict[Role, str] = {"prediction": options.get("summary_field", ""), "id": options.get("id_field", "")}
    fields = Fields(prediction=field, required=("prediction",), last_resort=names)
    if is_named(data):
        _check_is_no_text(data, "predictions")
        return [entry for entry, _ in _file_rows([Path(data).expanduser()], fields, options)]
    return [entry for entry, _ in _entries(rows_of(records(data, "predictions", "prediction"), fields), fields)]


def _reference_source(
    data: Any, split: str | None, options: Mapping[str, Any]
) -> Callable[[], Iterable[tuple[Entry, str]]]:
    document, summary, id = (options.get(f"{role}_field") for role in ("document", "summary", "id"))
    fields = Fields(document, summary, id, required=("summary",), optional=("document", "id"))
    if is_named(data):
        _check_is_no_text(data, "references")
        return partial(_reference_rows, fspath(data), split, fields, options)
    given = Given(data, "references")
    split, table = given.table(split)
    if is_named(table):
        return _reference_source(table, None, options)
    if table is None:
        return list(_example_rows(open_split(data, split, options)[1])).__iter__
    return list(_entries(rows_of(records(table, "references", "summary"), fields), fields)).__iter__


def _reference_rows(data: str, split: str | None, fields: Fields, options: Mapping[str, Any]) -> Rows:
    path = Path(data).expanduser()
    if path.is_file() and split is None and source_config(path)["type"] == "files":
        return _file_rows([path], fields, options)
    reader = open_source(data, options)
    split = choose_split(reader, split)
    if isinstance(reader, FilesReader) and not reader.holdout:
        return _file_rows(reader.split_files(split), fields, options)
    return _example_rows(reader.read(split))


def _example_rows(examples: Iterable[Example]) -> Rows:
    return ((Entry(str(row.id), row.references), row.text) for row in examples)


def _file_rows(paths: Sequence[Path], fields: Fields, options: Mapping[str, Any]) -> Rows:
    encoding = options.get("encoding", "utf-8")
    if not is_table(paths[0]):
        return ((Entry(None, [line.strip()]), "") for line in read_lines(paths[0], encoding))
    return _entries(read_rows(paths, fields, encoding), fields)


def _entries(rows: Iterable[Row], fields: Fields) -> Rows:
    for row in rows:
        text = as_json(row.text(fields.required[0]))
        document = (
            as_document(row.text("document")).text
            if isinstance(row.values.get("document"), str | list | Document)
            else ""
        )
        yield Entry(None if row.id is None else str(row.id), [text] if isinstance(text, str) else text), document


def _check_is_no_text(name: str | PathLike[str], what: str) -> None:
    """Taking a string for text where it names no file would score a mistyped name."""
    if isinstance(name, str) and len(name.split()) != 1 and not os.path.exists(os.path.expanduser(name)):  # noqa: PTH110, PTH111
        raise SummkitError(f"The {what}, {name[:60]!r}, name no file. (In Python, texts go in a list.)")


def _listed_documents(documents: Any, count: int) -> list[Any]:
    if (
        is_named(documents)
        or has_columns(documents)
        or isinstance(documents, Mapping | set)
        or not isinstance(documents, Iterable)
    ):
        raise SummkitError("The documents are a list of texts or of paths, one for each reference.")
    if len(listed := list(documents)) != count:
        raise SummkitError(f"There are {len(listed):,} documents but {count:,} references. Give one for each.")
    return listed


def _ids(entries: Sequence[Entry]) -> list[str | None]:
    """Name the rows without an id as `summarize` does, unless none has one."""
    named = any(entry.id for entry in entries)
    return [entry.id or (row_label(number) if named else None) for number, entry in enumerate(entries, start=1)]


def pair(predictions: list[Entry], references: list[Entry]) -> Iterator[tuple[str, list[str]]]:
    """In the references' order: by id where both sides have ids, or else by position. Any mismatch is an error."""
    shorter = min(len(predictions), len(references))
    # Blank lines at the end of the longer file hold nothing, so leaving them out cuts nothing.
    if any(entry.id or any(entry.texts) for entry in [*predictions[shorter:], *references[shorter:]]):
        raise SummkitError(
            f"There are {len(predictions):,} predictions but {len(references):,} references. "
            "Each needs exactly one row for each document."
        )
    predictions, references = predictions[:shorter], references[:shorter]
    ours, theirs = _ids(predictions), _ids(references)
    if any(ours) and any(theirs) and ours != theirs:
        by_id = dict(zip(ours, predictions, strict=True))
        if strangers := [id for id in theirs if id not in by_id]:
            raise SummkitError(
                f"The ids differ: {len(strangers):,} of the references' have no prediction, such as {strangers[0]!r}."
            )
        if len(set(theirs)) < len(theirs):
            raise SummkitError("Some ids repeat and the files' orders differ, so rows can't be matched.")
        predictions = [by_id[id] for id in theirs]
    for prediction, reference in zip(predictions, references, strict=True):
        yield "\n".join(prediction.texts), [text for text in reference.texts if text.strip()]
