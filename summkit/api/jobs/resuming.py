"""Keeping a job's finished rows on disk, so that an interruption loses none of them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from summkit.api.jobs.predicting import Predictor
from summkit.documents.example import Example
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import check_format_version, digest, owner_only, parse_json
from summkit.summarizer.batches import summary_row
from summkit.summarizer.summary import is_stopgap
from summkit.text.document import as_document

FORMAT_VERSION = 1
_OPENING = b'{"format_version": '

Row = dict[str, Any]


@contextmanager
def journal_of(output: Path) -> Iterator["Journal"]:
    """FILE.partial, which is removed if the block succeeds."""
    path = Path(f"{output.resolve() if output.is_symlink() else output}.partial")
    try:
        with open(path, "a+b", opener=owner_only) as file:
            yield Journal(file, output)
    except BaseException:
        if path.is_file() and not path.stat().st_size:
            path.unlink()
        raise
    path.unlink()


class Journal:
    """A line for each finished row, under a key that covers its document and the job's settings.

    Lines are only added, so a run with other settings, or one that does not resume, spoils no earlier work.
    """

    def __init__(self, file: BinaryIO, output: Path) -> None:
        self.file = file
        self.output = output
        self.order: list[str | int] = []
        """For each example, its key here or its place in the earlier output."""
        self.places: dict[str, int] = {}
        file.seek(0)
        if not _OPENING.startswith(file.read(len(_OPENING))):
            raise SummkitError(f"summkit keeps unfinished rows in {file.name}, but that is another file. Move it.")
        if file.seek(0, 2):
            file.write(b"\n")  # The last line may have been cut short.

    def finish(self, predictor: Predictor, examples: Iterable[Example], with_document: bool, resume: bool) -> None:
        """Summarize each example that has no row yet."""
        job = digest(predictor.settings, with_document)
        finished = dict(self._entries()) if resume else {}
        earlier = self._earlier_rows() if resume else {}
        new: dict[str, int] = {}

        def key(example: Example) -> str:
            return digest(
                job,
                example.id,
                _as_read(example),
                repr(example.request),
                example.warnings,
            )

        def unfinished() -> Iterator[Example]:
            for example in examples:
                name = key(example)
                self.order.append(earlier.get(name, name))
                if name not in earlier and name not in finished:
                    yield example

        count = 0
        try:
            for example, summary in predictor(unfinished()):
                name, count = key(example), count + 1
                stamp = {} if is_stopgap(summary) else {"key": name}  # A reply that never came is asked for again.
                new[name] = self._add(name, summary_row(example, summary, with_document) | stamp)
        except BaseException:
            if new or finished:
                console.note(f"The finished rows are kept in {self.file.name}. Add --resume to go on from them.")
            raise
        self.places = finished | new
        if resume:
            stale = len(set(earlier.values()) - set(self.order))
            other = f" {stale:,} earlier row(s) were for other documents or settings." * bool(stale)
            console.note(f"Kept {len(self.order) - count:,} finished row(s), and summarized {count:,}.{other}")

    def rows(self) -> Iterator[Row]:
        """Those of the finished job, in the examples' order."""
        for each in self.order:
            if isinstance(each, str):
                self.file.seek(self.places[each])
                yield json.loads(self.file.readline())["row"]
            else:
                yield _row_at(self.output, each)

    def _entries(self) -> Iterator[tuple[str, int]]:
        for place, entry in _objects(self.file):
            check_format_version(entry.get("format_version"), FORMAT_VERSION, self.file.name)
            if "key" in entry["row"]:
                yield entry["key"], place

    def _earlier_rows(self) -> dict[str, int]:
        """Return the place of each row of the existing output, by its key."""
        if not self.output.exists():
            return {}
        with self.output.open("rb") as file:
            return {row["key"]: place for place, row in _objects(file) if isinstance(row.get("key"), str)}

    def _add(self, key: str, row: Row) -> int:
        line = json.dumps({"format_version": FORMAT_VERSION, "key": key, "row": row}).encode() + b"\n"
        self.file.write(line)
        self.file.flush()
        return self.file.tell() - len(line)


def _as_read(example: Example) -> Any:
    """Return all that a summary can depend on: a file's roles, pages and speakers too."""
    return [list(vars(each).values()) for each in example.sources or [as_document(example.document)]]


def _objects(file: BinaryIO) -> Iterator[tuple[int, Row]]:
    """Each whole line's place and value."""
    place = file.seek(0)
    for line in file:
        with suppress(ValueError):
            if isinstance(value := parse_json(line.decode()), dict):
                yield place, value
        place += len(line)


def _row_at(path: Path, place: int) -> Row:
    with path.open("rb") as file:
        file.seek(place)
        return json.loads(file.readline())
