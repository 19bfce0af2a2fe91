"""Filling in the summaries that a corpus lacks, and keeping each as soon as it is written."""

import sqlite3
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from summkit.documents.example import Example, characters
from summkit.runtime import console
from summkit.runtime.batching import chunks
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import digest
from summkit.text.document import as_json
from summkit.text.tokens import has_words

FORMAT_VERSION = 1
"""It is apart from the cache's version, since these summaries are costly to write again."""


class Teaching(ABC):
    """What a corpus needs of a teacher."""

    @abstractmethod
    def identity(self) -> Any:
        """Return a JSON value that changes whenever its summaries could."""

    @abstractmethod
    def write(self, examples: Sequence[Example]) -> Iterator[str]:
        """Yield a summary for each row, in order. It is empty where the teacher gave none."""

    def unwritten(self, examples: Iterable[Example], cache: Path) -> int:
        with self._store(cache) as store:
            return sum(_wants(each) and _stored(store, each) is None for each in examples)

    def fill(self, examples: Iterable[Example], cache: Path, totals: Counter[str]) -> Iterator[Example]:
        """Give a summary to each row that lacks one, and count those rows in `totals` as `taught`."""
        written = 0
        try:
            with self._store(cache) as store, console.progress("Teaching") as advance:
                for chunk in chunks(examples, characters, 2_000_000, 16):
                    new = {_key(each): each for each in chunk if _wants(each) and _stored(store, each) is None}
                    for key, summary in zip(new, self.write(list(new.values())) if new else (), strict=True):
                        if summary:
                            store.execute("INSERT OR IGNORE INTO summaries VALUES (?, ?)", (key, summary))
                            written += 1
                        advance()
                    for example in chunk:
                        if _wants(example):
                            example = replace(example, references=(_stored(store, example) or "",))
                            totals["taught"] += bool(example.references)
                        yield example
        except (SummkitError, KeyboardInterrupt):
            if written:
                console.note("The teacher's finished summaries are kept. Repeat the command to go on from them.")
            raise

    @contextmanager
    def _store(self, cache: Path) -> Iterator[sqlite3.Connection]:
        path = cache / f"teacher-{FORMAT_VERSION}-{digest(self.identity())}.sqlite"
        try:
            cache.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as store:
                store.execute("CREATE TABLE IF NOT EXISTS summaries (key TEXT PRIMARY KEY, summary TEXT NOT NULL)")
                yield store
        except sqlite3.Error as error:
            raise SummkitError(f"The teacher's summaries can't be kept in {path}: {error}.") from error


def _wants(example: Example) -> bool:
    return not example.references and has_words(example.text)


def _key(example: Example) -> str:
    return digest(as_json(example.document), example.request.focus)


def _stored(store: sqlite3.Connection, example: Example) -> str | None:
    found = store.execute("SELECT summary FROM summaries WHERE key = ?", (_key(example),)).fetchone()
    return found[0] if found else None
