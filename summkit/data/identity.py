"""Telling whether two corpora, or two documents, are the same. Runs and score files store these digests for good."""

import hashlib
import re
from collections.abc import Iterable, Mapping

from summkit.config import Spec
from summkit.data.readers import Reader
from summkit.data.sampling import Sampled
from summkit.data.spacing import Spaced
from summkit.documents.example import Example
from summkit.runtime.files import digest
from summkit.text.document import as_json

_DIGITS = 16
_VISIBLE = re.compile(r"[^\s\ufeff]")


def missing_part(example: Example, split: str) -> str | None:
    """Why training leaves a row out, if it does. An empty test document stays, and scores zero, as in `evaluate`."""
    if split != "test" and not _VISIBLE.search(example.text):
        return "document"
    return None if example.references else "summary"


def row_digest(example: Example) -> int:
    """Of what a model reads, and so not of the id. A field that is added must count only in rows that have it."""
    return int(digest(as_json(example.document), example.references, *example.request.given.values()), 16)


def document_key(text: Spaced) -> int:
    """The same for copies that differ only in letter case and spacing."""
    return int.from_bytes(hashlib.sha256(text.letters()).digest()[:8])


def rows_digest(splits: Mapping[str, Iterable[int]]) -> str:
    """Of each split's `row_digest`s. It is the same whatever file, format, column or cache the rows came through."""
    total = hashlib.sha256()
    for split in sorted(splits):
        total.update(split.encode())
        for row in splits[split]:
            total.update(row.to_bytes(8))
    return total.hexdigest()[:_DIGITS]


def read_rows_digest(reader: Reader) -> str:
    """The `rows_digest` of a source that is not prepared."""

    def digests(split: str) -> Iterable[int]:
        return (row_digest(example) for example in reader.read(split) if not missing_part(example, split))

    return rows_digest({split: digests(split) for split in reader.splits()})


def open_reader(source: Spec[Reader], taught: bool) -> Reader:
    reader = source.build()
    if taught:
        reader._spare_summaries()
    return Sampled(reader, reader._sample_limit) if reader._sample_limit else reader


def source_digest(source: Spec[Reader], taught: bool = False) -> str:
    """Of the files and how they are read, without parsing them. It is all that format 1 stored of its data."""
    reader = open_reader(source, taught)
    if isinstance(reader, Sampled) and not reader._is_on_hub():  # Its files may be huge, and it is not.
        return digest(source.type, read_rows_digest(reader))
    return digest(source.type, reader.fingerprint())
