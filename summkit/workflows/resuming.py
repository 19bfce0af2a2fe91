"""Keeping a job's finished rows on disk, so that an interruption loses none of them."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from summkit import console
from summkit.data.example import Example
from summkit.data.identity import digest
from summkit.errors import SummkitError
from summkit.evaluation.predict import document_fields, summary_row
from summkit.files import check_format_version, parse_json
from summkit.metrics.support import THRESHOLD
from summkit.summarizer import Length, Sentence
from summkit.summarizer.ranking import RankingSummarizer
from summkit.summarizer.summary import is_stopgap
from summkit.text import Request
from summkit.text.document import as_string
from summkit.text.languages.base import language_of
from summkit.text.languages.english import ENGLISH
from summkit.text.sources import Sources
from summkit.workflows.predicting import Predictor

FORMAT_VERSION = 1

_OPENING = b'{"format_version": '
_COMPARED = 8
_ROUNDING = 1e-3
_COMPARED_AMONG = 50

Row = dict[str, Any]


@contextmanager
def journal_of(output: Path) -> Iterator["Journal"]:
    """FILE.partial, which is removed if the block succeeds."""
    path = Path(f"{output.resolve() if output.is_symlink() else output}.partial")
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
        self.order: list[str | int] = []
        """For each example, its key here or its place in the earlier output."""
        self.places: dict[str, int] = {}
        file.seek(0)
        if not _OPENING.startswith(file.read(len(_OPENING))):
            raise SummkitError(f"summkit keeps unfinished rows in {file.name}, but that is another file. Move it.")
        if file.seek(0, 2):
            file.write(b"\n")  # The last line may have been cut short.

    def finish(
        self, predictor: Predictor, examples: Iterable[Example], length: Length, with_document: bool, resume: bool
    ) -> None:
        """Summarize each example that has no row yet."""
        job = digest(predictor.settings, repr(length), with_document)
        finished = dict(self._entries()) if resume else {}
        examples = iter(examples)
        head = list(islice(examples, _COMPARED_AMONG if resume else 0))
        new: dict[str, int] = {}

        def key(example: Example) -> str:
            asked = [repr(example.request)] if example.request != Request() else []
            text = example.document
            return digest(job, example.id, [text.texts, text.names] if isinstance(text, Sources) else text, *asked)

        earlier = _Earlier(self.output, predictor, length, with_document, head, key)

        def unfinished() -> Iterator[Example]:
            for example in chain(head, examples):
                name = key(example)
                place = None if name in finished else earlier.find(example)
                self.order.append(name if place is None else place)
                if place is None and name not in finished:
                    yield example

        count = 0
        try:
            for example, summary in predictor(unfinished(), length):
                name, count = key(example), count + 1
                stamp = {"key": name} if predictor.summarizer._is_remote and not is_stopgap(summary) else {}
                new[name] = self._add(name, summary_row(example, summary, with_document) | stamp)
        except BaseException:
            if new or finished:
                console.note(f"The finished rows are kept in {self.file.name}. Add --resume to go on from them.")
            raise
        self.places = finished | new
        if resume:
            console.note(f"Kept {len(self.order) - count:,} finished row(s), and summarized {count:,}.")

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
            yield entry["key"], place

    def _add(self, key: str, row: Row) -> int:
        line = json.dumps({"format_version": FORMAT_VERSION, "key": key, "row": row}).encode() + b"\n"
        self.file.write(line)
        self.file.flush()
        return self.file.tell() - len(line)


class _Earlier:
    """The rows of an existing output. It records no settings, so some of `head` are summarized again to compare.

    A server would charge for that, and may not repeat itself, so its rows have their `key` instead.
    """

    def __init__(
        self,
        path: Path,
        predictor: Predictor,
        length: Length,
        with_document: bool,
        head: Sequence[Example],
        key: Callable[[Example], str],
    ) -> None:
        self.path = path
        self.extracts = isinstance(predictor.summarizer, RankingSummarizer)
        self.key = key if predictor.summarizer._is_remote else None
        self.checking = predictor.checking
        self.length = length
        self.with_document = with_document
        self.places: dict[str, int] = {}
        if not (head and path.exists()):
            return
        with path.open("rb") as file:
            ids = [(_name(row.get("id"), row.get("focus"), row.get("topic")), place) for place, row in _objects(file)]
        times = Counter(id for id, _ in ids)
        self.places = {id: place for id, place in ids if times[id] == 1}
        if self.key:
            return
        rows = [(each, _row_at(path, place)) for each in head if (place := self.find(each)) is not None]
        # A document that was kept whole would tell nothing.
        rows = [(each, row) for each, row in rows if row["summary"].split() != as_string(each.document).split()]
        again = predictor.here([each for each, _ in rows[:_COMPARED]], length)
        same = [
            [each.text for each in summary.sentences] == [each["text"] for each in row["sentences"]]
            and all(map(_same_support, summary.sentences, row["sentences"]))
            for (_, summary), (_, row) in zip(again, rows, strict=False)
        ]
        if not (same and all(same)):
            console.warn(f"{path} does not seem to be from this model and these options, so none of its rows is kept.")
            self.places.clear()

    def find(self, example: Example) -> int | None:
        """The place of the example's row, if that still fits its document and the length."""
        place = self.places.get(_name(example.id, example.request.focus, example.request.topic))
        if place is None:
            return None
        row, text = _row_at(self.path, place), as_string(example.document)
        if self.key:
            return place if row.get("key") == self.key(example) else None
        try:
            spans = [(each["text"], _source(example, each)[each["start"] : each["end"]]) for each in row["sentences"]]
            language = language_of(row.get("language", ENGLISH.code))
            words, budget = language._length(row["summary"]), self.length.word_budget(text, language)
            alike = all(self._checked_alike(each) for each in row["sentences"])
        except (AttributeError, LookupError, TypeError):
            return None
        changed = self.extracts and any(ours != theirs for ours, theirs in spans)
        too_long = len(spans) > (self.length.sentences or len(spans)) or (budget is not None and words > budget)
        stored = {key: row[key] for key in ("document", "documents", "sources") if key in row}
        whole = spans and stored == document_fields(example, self.with_document)
        return place if whole and alike and not (changed or too_long) else None

    def _checked_alike(self, sentence: Row) -> bool:
        if ("support" in sentence) != bool(self.checking):
            return False
        return sentence["support"] >= THRESHOLD if self.checking.grounded else "replacement" not in sentence


def _source(example: Example, sentence: Row) -> str:
    text = example.document
    return as_string(text.texts[sentence["source"]] if isinstance(text, Sources) else text)


def _same_support(sentence: Sentence, stored: Row) -> bool:
    return abs((sentence.support or 0) - stored.get("support", 0)) < _ROUNDING


def _name(id: Any, focus: Any, topic: Any) -> str:
    return repr((id, focus, topic))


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
