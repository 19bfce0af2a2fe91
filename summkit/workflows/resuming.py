"""Keeping a job's finished rows on disk, so that an interruption loses none of them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from summkit import console
from summkit.data.example import Example
from summkit.data.identity import digest
from summkit.errors import SummkitError
from summkit.evaluation.predict import predict, summary_row
from summkit.files import check_format_version, parse_json
from summkit.summarizer import Length
from summkit.summarizer.ranking import RankingSummarizer
from summkit.text.document import as_string
from summkit.workflows.predicting import Predictor

FORMAT_VERSION = 1

_OPENING = b'{"format_version": '

Row = dict[str, Any]


@contextmanager
def journal_of(output: Path) -> Iterator["Journal"]:
    """FILE.partial, which is removed if the block succeeds."""
    path = output.with_name(f"{output.name}.partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("a+b") as file:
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
        file.seek(0)
        if not _OPENING.startswith(file.read(len(_OPENING))):
            raise SummkitError(f"summkit keeps unfinished rows in {file.name}, but that is another file. Move it.")
        if file.seek(0, 2):
            file.write(b"\n")  # The last line may have been cut short.

    def rows(
        self, predictor: Predictor, examples: Iterable[Example], length: Length, with_document: bool, resume: bool
    ) -> Iterator[Row]:
        """Each example's row, in order. The first comes when all are finished."""
        job = digest(predictor.settings, repr(length), with_document)
        finished = dict(self._entries()) if resume else {}
        new: dict[str, int] = {}
        order: list[str | int] = []  # A key in the journal, or a place in the earlier output.

        def key(example: Example) -> str:
            return digest(job, example.id, example.document)

        def unfinished() -> Iterator[Example]:
            for example in examples:
                name = key(example)
                place = earlier.find(example) if earlier and name not in finished else None
                order.append(name if place is None else place)
                if place is None and name not in finished:
                    yield example

        with ExitStack() as stack:
            earlier, count = None, 0
            if resume and self.output.exists():
                earlier = _Earlier(stack.enter_context(self.output.open("rb")), predictor, length, with_document)
            try:
                for example, summary in predictor(unfinished(), length):
                    name = key(example)
                    new[name] = self._add(name, summary_row(example, summary, with_document))
                    count += 1
            except BaseException:
                if new or finished:
                    console.note(f"The finished rows are kept in {self.file.name}. Add --resume to go on from them.")
                raise
            if resume:
                console.note(f"Kept {len(order) - count:,} finished row(s), and summarized {count:,}.")
            finished |= new
            for each in order:
                if isinstance(each, str):
                    yield _object_at(self.file, finished[each])["row"]
                elif earlier:
                    yield _object_at(earlier.file, each)

    def _entries(self) -> Iterator[tuple[str, int]]:
        for place, entry in _objects(self.file):
            check_format_version(entry.get("format_version"), FORMAT_VERSION, self.file.name)
            yield entry["key"], place

    def _add(self, key: str, row: Row) -> int:
        line = json.dumps({"format_version": FORMAT_VERSION, "key": key, "row": row}).encode() + b"\n"
        self.file.write(line)
        self.file.flush()
        return self.file.tell() - len(line)


class _Earlier:
    """The rows of an existing output. It records no settings, so one row is summarized again to compare."""

    def __init__(self, file: BinaryIO, predictor: Predictor, length: Length, with_document: bool) -> None:
        self.file = file
        self.summarizer = predictor.summarizer
        self.length = length
        self.with_document = with_document
        self.places = {repr(row.get("id")): place for place, row in _objects(file)}
        self.compared = False

    def find(self, example: Example) -> int | None:
        place = self.places.pop(repr(example.id), None)
        if place is None:
            return None
        row, text = _object_at(self.file, place), as_string(example.document)
        try:
            spans = [(each["text"], text[each["start"] : each["end"]]) for each in row["sentences"]]
        except (KeyError, TypeError):
            return None
        if isinstance(self.summarizer, RankingSummarizer) and any(ours != theirs for ours, theirs in spans):
            return None  # The document has changed.
        if not spans or row.get("document") != (text if self.with_document else None):
            return None
        if not self.compared:
            if sum(len(ours.split()) for ours, _ in spans) == len(text.split()):
                return None  # A document that was kept whole would tell nothing.
            ((_, again),) = predict(self.summarizer, [example], self.length)
            self.compared = True
            if [each.text for each in again.sentences] != [ours for ours, _ in spans]:
                console.warn(f"{self.file.name} is from another model or other options, so none of its rows is kept.")
                self.places.clear()
                return None
        return place


def _objects(file: BinaryIO) -> Iterator[tuple[int, Row]]:
    """Each whole line's place and value."""
    place = file.seek(0)
    for line in file:
        with suppress(ValueError):
            if isinstance(value := parse_json(line.decode()), dict):
                yield place, value
        place += len(line)


def _object_at(file: BinaryIO, place: int) -> Row:
    file.seek(place)
    return json.loads(file.readline())
