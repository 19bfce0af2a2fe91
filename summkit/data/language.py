"""The language of a corpus. Every row's sentences and tokens depend on it, so it is found from the first few."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from summkit.documents.example import Example, characters
from summkit.runtime.files import read_json, write_json
from summkit.text.languages.choosing import common_code

_ROWS = 200


def corpus_code(rows: Iterable[Example], most_characters: int, record: Path) -> tuple[str, Iterator[Example]]:
    """The code, and all the rows again. It is kept in `record`, so that a second try fetches nothing for it."""
    rows, first = iter(rows), list[Example]()
    if not record.exists():
        for example in islice(rows, _ROWS):
            first.append(example)
            if (most_characters := most_characters - characters(example)) <= 0:
                break
        write_json(record, common_code(example.text for example in first))
    return read_json(record), chain(first, rows)
