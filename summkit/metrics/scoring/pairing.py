"""Matching predictions with their references, for `score`."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple

from summkit.data.readers.files import FilesReader
from summkit.data.sources import Given, choose_split, files_of, open_source, open_split, source_config
from summkit.documents.example import Example
from summkit.documents.inputs import texts_of
from summkit.documents.tables.column_names import Role
from summkit.documents.tables.fields import Fields, Row, row_label
from summkit.documents.tables.lines import read_lines
from summkit.documents.tables.memory import has_columns, is_named, records
from summkit.documents.tables.reading import is_table, read_rows, rows_of
from summkit.metrics.scoring.score_file import reference_key
from summkit.metrics.scoring.scores import Scores
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.text.document import Document, as_document, as_json


class ScoringRow(NamedTuple):
    """A prediction's lines or a row's references. The document is empty if the source has none."""

    id: str | None
    texts: Sequence[str]
    document: str = ""


class References:
    """The references to score against. A file's documents are not kept in memory, but read again when wanted."""

    def __init__(self, data: Any, split: str | None, options: Mapping[str, Any], documents: Any = None) -> None:
        self._read = _reference_reader(data, split, options)
        self.rows, self.has_documents = list[ScoringRow](), documents is not None
        for row in self._read():
            self.rows.append(row._replace(document=""))
            self.has_documents |= bool(row.document)
        self._documents = None if documents is None else _listed_documents(documents, len(self.rows))
        self.files = [*files_of(data), *(Path(each) for each in self._documents or () if isinstance(each, PathLike))]

    def narrow(self, predictions: Sequence[ScoringRow], keys: Sequence[int]) -> None:
        """Keep only a run's rows, if it scored just some. They have its predictions' ids and its references' keys."""
        ids, known = {row.id for row in predictions}, set(keys)
        names = _ids(self.rows) or [str(number) for number in range(1, len(self.rows) + 1)]
        texts = ([text for text in row.texts if text.strip()] for row in self.rows)
        kept = [id in ids and reference_key(each) in known for id, each in zip(names, texts, strict=True)]
        if sum(kept) == len(predictions) == len(keys) < len(kept):
            console.note(f"The run scored {sum(kept):,} of the {len(kept):,} rows, so the others are left out.")
            self.rows = [row._replace(id=id) for id, row in compress(zip(names, self.rows, strict=True), kept)]
            read, self._documents = self._read, self._documents and list(compress(self._documents, kept))
            self._read = lambda: compress(read(), kept)

    def score(self, predictions: list[ScoringRow], scores: Scores) -> Scores:
        """Add each prediction to `scores`, and return them."""
        if self._documents is not None:
            documents: Iterable[str | None] = (as_document(each).text for each in texts_of(self._documents))
        else:
            documents = (row.document for row in self._read()) if self.has_documents else [None] * len(self.rows)
        scores.see(row.texts for row in self.rows)
        with console.progress("Scoring", len(self.rows)) as advance:
            for prediction, row, document in zip(aligned(predictions, self.rows), self.rows, documents, strict=False):
                scores.add("\n".join(prediction.texts), [text for text in row.texts if text.strip()], document)
                advance()
        scores.warn()
        return scores


def read_predictions(data: Any, field: str | None, options: Mapping[str, Any]) -> list[ScoringRow]:
    """Read a file or a table. `options` name the references' columns, which count here if the usual ones are absent."""
    names: dict[Role, str] = {"prediction": options.get("summary_field", ""), "id": options.get("id_field", "")}
    fields = Fields(prediction=field, required=("prediction",), last_resort=names)
    if is_named(data):
        return list(_file_rows([_path(data, "predictions")], fields, options))
    return list(_table_rows(rows_of(records(data, "predictions", "prediction"), fields), fields))


def is_running_text(name: str | PathLike[str]) -> bool:
    """Tell a text from a file's name. One word counts as a name, so that a mistyped one is never taken for text."""
    return isinstance(name, str) and len(name.split()) != 1 and not os.path.exists(os.path.expanduser(name))  # noqa: PTH110, PTH111


def _path(name: str | PathLike[str], what: str) -> Path:
    if is_running_text(name):
        raise SummkitError(f"The {what}, {fspath(name)[:60]!r}, name no file. (In Python, texts go in a list.)")
    return Path(name).expanduser()


def _reference_reader(data: Any, split: str | None, options: Mapping[str, Any]) -> Callable[[], Iterable[ScoringRow]]:
    """Return a function that reads the rows anew. Unlike data to train on, they need no documents."""
    document, summary, id = (options.get(f"{role}_field") for role in ("document", "summary", "id"))
    fields = Fields(document, summary, id, required=("summary",), optional=("document", "id"))
    if callable(data):
        return lambda: _example_rows(data())
    if not is_named(data):
        split, table, held_out = Given(data, "references").table(split)
        if held_out:
            return list(_example_rows(open_split(data, split, options)[1])).copy
        if is_named(table):
            return _reference_reader(table, None, options)
        return list(_table_rows(rows_of(records(table, "references", "summary"), fields), fields)).copy
    path = _path(data, "references")
    if path.is_file() and split is None and source_config(path)["type"] == "files":
        return partial(_file_rows, [path], fields, options)
    reader = open_source(fspath(data), options)
    chosen = choose_split(reader, split)
    if isinstance(reader, FilesReader) and not reader.holdout:
        return partial(_file_rows, reader.split_files(chosen), fields, options)
    return lambda: _example_rows(reader.read(chosen))


def _example_rows(examples: Iterable[Example]) -> Iterator[ScoringRow]:
    return (ScoringRow(str(row.id), row.references, row.text) for row in examples)


def _file_rows(paths: Sequence[Path], fields: Fields, options: Mapping[str, Any]) -> Iterator[ScoringRow]:
    encoding = options.get("encoding", "utf-8")
    if not is_table(paths[0]):
        return (ScoringRow(None, [line.strip()]) for line in read_lines(paths[0], encoding))
    return _table_rows(read_rows(paths, fields, encoding), fields)


def _table_rows(rows: Iterable[Row], fields: Fields) -> Iterator[ScoringRow]:
    for row in rows:
        text = as_json(row.text(fields.required[0]))
        has_text = isinstance(row.values.get("document"), str | list | Document)
        document = as_document(row.text("document")).text if has_text else ""
        yield ScoringRow(None if row.id is None else str(row.id), [text] if isinstance(text, str) else text, document)


def _listed_documents(documents: Any, count: int) -> list[Any]:
    if has_columns(documents) or isinstance(documents, str | Mapping | set) or not isinstance(documents, Iterable):
        raise SummkitError("The documents are a list of texts or of paths, one for each reference.")
    if len(listed := list(documents)) != count:
        raise SummkitError(f"There are {len(listed):,} documents but {count:,} references. Give one for each.")
    return listed


def _ids(rows: Sequence[ScoringRow]) -> list[str]:
    """Return the rows' ids, naming those without one as `summarize` does. If none has one, there are none."""
    return [row.id or row_label(n) for n, row in enumerate(rows, start=1)] if any(row.id for row in rows) else []


def aligned(predictions: list[ScoringRow], references: list[ScoringRow], what: str = "references") -> list[ScoringRow]:
    """Put the predictions in the references' order: by id where both sides have ids, or else by position."""
    shorter = min(len(predictions), len(references))
    # Blank lines at the end of the longer file hold nothing, so leaving them out cuts nothing.
    if any(row.id or any(row.texts) for row in [*predictions[shorter:], *references[shorter:]]):
        raise SummkitError(
            f"There are {len(predictions):,} predictions but {len(references):,} {what}. "
            "Each needs exactly one row for each document."
        )
    ours, theirs = _ids(predictions[:shorter]), _ids(references[:shorter])
    if not (ours and theirs) or ours == theirs:
        return predictions
    by_id = dict(zip(ours, predictions, strict=False))
    if missing := [id for id in theirs if id not in by_id]:
        count = len(missing)
        raise SummkitError(f"The ids differ: {count:,} of the {what}' have no prediction, such as {missing[0]!r}.")
    if len(set(theirs)) < len(theirs):
        raise SummkitError("Some ids repeat and the files' orders differ, so rows can't be matched.")
    return [by_id[id] for id in theirs]
