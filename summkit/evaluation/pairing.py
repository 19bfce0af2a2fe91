"""Matching a file of predictions with its references, for `score`."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from summkit.data.fields import Fields, Role
from summkit.data.opening import read_lines
from summkit.data.readers.files import FilesReader
from summkit.data.sources import choose_split, open_source, source_config
from summkit.data.tables import is_table, read_rows
from summkit.errors import SummkitError


class Entry(NamedTuple):
    id: str | None
    texts: Sequence[str]


def read_predictions(path: Path, field: str | None, options: Mapping[str, Any]) -> list[Entry]:
    """`options` describe the references. Their column names count here only if the usual ones are absent."""
    names: dict[Role, str] = {"prediction": options.get("summary_field", ""), "id": options.get("id_field", "")}
    return _read_files([path], Fields(prediction=field, required=("prediction",), last_resort=names), options)


def read_references(data: str, split: str | None, options: Mapping[str, Any]) -> list[Entry]:
    path = Path(data).expanduser()
    fields = Fields(summary=options.get("summary_field"), id=options.get("id_field"), required=("summary",))
    if path.is_file() and split is None and source_config(path)["type"] == "files":
        return _read_files([path], fields, options)
    reader = open_source(data, options)
    split = choose_split(reader, split)
    if isinstance(reader, FilesReader) and not reader.holdout:
        return _read_files(reader.split_files(split), fields, options)
    return [Entry(str(example.id), example.references) for example in reader.read(split)]


def _read_files(paths: Sequence[Path], fields: Fields, options: Mapping[str, Any]) -> list[Entry]:
    encoding = options.get("encoding", "utf-8")
    if not is_table(paths[0]):
        return [Entry(None, [line.strip()]) for line in read_lines(paths[0], encoding)]
    entries = []
    for row in read_rows(paths, fields, encoding):
        text = row.text(fields.required[0])
        entries.append(Entry(None if row.id is None else str(row.id), [text] if isinstance(text, str) else text))
    return entries


def pair(predictions: list[Entry], references: list[Entry]) -> Iterator[tuple[str, list[str]]]:
    """By id where both sides have ids, or else by position. Any mismatch is an error."""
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
