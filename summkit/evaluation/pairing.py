"""Matching a file of predictions with its references, for `score`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from summkit.data.fields import Fields, Role
from summkit.data.lines import read_lines
from summkit.data.readers.files import FilesReader
from summkit.data.sources import choose_split, open_source, source_config
from summkit.data.tables import is_table, read_rows
from summkit.errors import SummkitError
from summkit.text.document import as_string


class Entry(NamedTuple):
    id: str | None
    texts: Sequence[str]


Rows = Iterator[tuple[Entry, str]]
"""Each with its document, which is empty if the source has none."""


class References:
    """Only the summaries are kept in memory. The documents, if there are any, are read again when wanted."""

    def __init__(self, data: str, split: str | None, options: Mapping[str, Any]) -> None:
        self._rows = partial(_reference_rows, data, split, options)
        self.entries: list[Entry] = []
        self.has_documents = False
        for entry, document in self._rows():
            self.entries.append(entry)
            self.has_documents |= bool(document)

    def documents(self) -> Iterator[str | None]:
        return (document for _, document in self._rows()) if self.has_documents else repeat(None)


def read_predictions(path: Path, field: str | None, options: Mapping[str, Any]) -> list[Entry]:
    """`options` describe the references. Their column names count here only if the usual ones are absent."""
    names: dict[Role, str] = {"prediction": options.get("summary_field", ""), "id": options.get("id_field", "")}
    fields = Fields(prediction=field, required=("prediction",), last_resort=names)
    return [entry for entry, _ in _file_rows([path], fields, options)]


def _reference_rows(data: str, split: str | None, options: Mapping[str, Any]) -> Rows:
    path = Path(data).expanduser()
    document, summary, id = (options.get(f"{role}_field") for role in ("document", "summary", "id"))
    fields = Fields(document, summary, id, required=("summary",), optional=("document", "id"))
    if path.is_file() and split is None and source_config(path)["type"] == "files":
        return _file_rows([path], fields, options)
    reader = open_source(data, options)
    split = choose_split(reader, split)
    if isinstance(reader, FilesReader) and not reader.holdout:
        return _file_rows(reader.split_files(split), fields, options)
    return ((Entry(str(row.id), row.references), as_string(row.document)) for row in reader.read(split))


def _file_rows(paths: Sequence[Path], fields: Fields, options: Mapping[str, Any]) -> Rows:
    encoding = options.get("encoding", "utf-8")
    if not is_table(paths[0]):
        yield from ((Entry(None, [line.strip()]), "") for line in read_lines(paths[0], encoding))
        return
    for row in read_rows(paths, fields, encoding):
        text = row.text(fields.required[0])
        document = as_string(row.text("document")) if isinstance(row.values.get("document"), str | list) else ""
        yield Entry(None if row.id is None else str(row.id), [text] if isinstance(text, str) else text), document


def pair(predictions: list[Entry], references: list[Entry]) -> Iterator[tuple[str, list[str]]]:
    """In the references' order: by id where both sides have ids, or else by position. Any mismatch is an error."""
    shorter = min(len(predictions), len(references))
    # Blank lines at the end of the longer file hold nothing, so leaving them out cuts nothing.
    if any(entry.id or any(entry.texts) for entry in [*predictions[shorter:], *references[shorter:]]):
        raise SummkitError(
            f"There are {len(predictions):,} predictions but {len(references):,} references. "
            "Each file needs exactly one row for each document."
        )
    predictions, references = predictions[:shorter], references[:shorter]
    ours, theirs = [entry.id for entry in predictions], [entry.id for entry in references]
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
