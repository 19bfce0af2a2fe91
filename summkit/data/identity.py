"""Telling whether two corpora, or two documents, are the same. Runs and score files store these digests for good."""

import hashlib
import re
from collections.abc import Iterable, Mapping

import numpy as np

from summkit.config import Spec
from summkit.data.readers import Reader
from summkit.data.sampling import Sampled
from summkit.documents.example import Example
from summkit.runtime.files import digest
from summkit.text.document import as_json

_VISIBLE = re.compile(r"[^\s\ufeff]")
_ASCII = bytes(range(128))
_IN_WORD = bytes(code > 127 or not chr(code).isspace() for code in range(256))


def missing_part(example: Example, split: str) -> str | None:
    """Name the part for want of which training skips a row. An empty test document stays, and scores zero."""
    if split != "test" and not _VISIBLE.search(example.text):
        return "document"
    return None if example.references else "summary"


def row_digest(example: Example) -> int:
    """Hash what a model reads, and so not the id. A field that is added must count only in rows that have it."""
    return int(digest(as_json(example.document), example.references, *example.request.given.values()), 16)


def key_and_words(text: str) -> tuple[int, int]:
    """Return a key that copies share if they differ only in letter case and spacing, and `len(text.split())`.

    Both are found in the text's bytes. Making a string of each word takes five times as long.
    """
    encoded = (text.lower() if "Σ" in text else text).encode(errors="replace")  # Its lower case depends on its place.
    for other in set() if text.isascii() else set(encoded.translate(None, _ASCII).decode()):
        if (plain := " " if other.isspace() else other.lower()) != other:
            encoded = encoded.replace(other.encode(), plain.encode())
    in_word = np.frombuffer(encoded.translate(_IN_WORD), bool)
    letters = np.frombuffer(encoded.lower(), np.uint8).compress(in_word)
    words = np.count_nonzero(in_word[1:] > in_word[:-1]) + in_word[:1].sum()
    return int.from_bytes(hashlib.sha256(letters.data).digest()[:8]), int(words)


def rows_digest(splits: Mapping[str, Iterable[int]]) -> str:
    """Hash each split's `row_digest`s. This is the same whatever file, column or cache the rows came through."""
    total = hashlib.sha256()
    for split in sorted(splits):
        total.update(split.encode())
        for row in splits[split]:
            total.update(row.to_bytes(8))
    return total.hexdigest()[:16]


def read_rows_digest(reader: Reader) -> str:
    """Compute the `rows_digest` of a source that is not prepared."""

    def digests(split: str) -> Iterable[int]:
        return (row_digest(example) for example in reader.read(split) if not missing_part(example, split))

    return rows_digest({split: digests(split) for split in reader.splits()})


def open_reader(source: Spec[Reader], taught: bool) -> Reader:
    reader = source.build()
    if taught:
        reader.allow_missing_summaries()
    return Sampled(reader, reader.sample_limit) if reader.sample_limit else reader


def source_digest(source: Spec[Reader], taught: bool = False) -> str:
    """Hash the files and how they are read, without parsing them. It is all that format 1 stored of its data."""
    reader = open_reader(source, taught)
    if isinstance(reader, Sampled) and not reader.is_on_hub():  # Its files may be huge, and it is not.
        return digest(source.type, read_rows_digest(reader))
    return digest(source.type, reader.fingerprint())
