"""The file of ratings. Each answer is added to it as a line of JSON, and a later answer replaces an earlier one."""

import json
import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

from filelock import FileLock
from pydantic import AfterValidator, BaseModel, ValidationError

from summkit.api.ratings.pairs import Pair
from summkit.documents.decoding import codec_for
from summkit.documents.opening import is_compressed
from summkit.documents.tables.lines import checked_lines
from summkit.metrics.preferences import QUESTIONS, TIE
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import json_line, parse_json

_ROW_START = '{"rater": '


def _plain_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 0 < len(name) <= 200 or name != console.printable(name):
        raise ValueError("a name has 1 to 200 characters, and no control characters")
    return name


def _criterion(name: str) -> str:
    if name.lower() not in QUESTIONS:
        raise ValueError(f"it is one of {', '.join(QUESTIONS)}")
    return name.lower()


Rater = Annotated[str, AfterValidator(_plain_name)]
Criterion = Annotated[str, AfterValidator(_criterion)]


class Rating(BaseModel, coerce_numbers_to_str=True):
    """One answer. `preferred` is a system's name or "tie". If a judge gave no answer, `problem` says why."""

    rater: Rater
    labelled_by: Literal["person", "model"]
    id: str
    criterion: Criterion
    shown: tuple[str, str]
    preferred: str | None
    fingerprint: str
    problem: str | None = None
    reply: str | None = None

    @classmethod
    def blank(cls, rater: str, labelled_by: str, pair: Pair, criterion: str, shown: Sequence[str]) -> "Rating":
        """Make the rating of a question that is not answered yet."""
        asked = {"id": pair.id, "fingerprint": pair.fingerprint, "criterion": criterion, "shown": shown}
        return cls.model_validate({"rater": rater, "labelled_by": labelled_by, "preferred": None, **asked})

    def answered(self, choice: str | None, **more: str | None) -> "Rating":
        """Return a copy that prefers the summary shown as "1" or "2", or "tie"."""
        preferred = {"1": self.shown[0], "2": self.shown[1], TIE: TIE, None: None}[choice]
        return self.model_copy(update={"preferred": preferred, **more})

    @property
    def question(self) -> tuple[Any, ...]:
        return _question(self.rater, self.id, self.criterion, self.shown if self.labelled_by == "model" else None)


def _question(rater: str, id: str, criterion: str, order: tuple[str, str] | None = None) -> tuple[Any, ...]:
    """Return what a rating shares with those that it replaces. Only a judge has an order: it answers once in each."""
    return rater.casefold(), id, criterion, order


class RatingsFile:
    """The ratings of these pairs. Other processes may add to the file at the same time."""

    def __init__(self, path: Path, pairs: Sequence[Pair]) -> None:
        if is_compressed(path) or path == Path("-") or (path.exists() and not path.is_file()):
            raise SummkitError(f"Ratings are added to a plain file, such as ratings.jsonl, and {path} is none.")
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path, self._lock = path, FileLock(path.with_name(f".{path.name}.lock"), timeout=10)
        with self._lock:
            self._latest = {each.question: each for each in read_ratings(path)} if path.exists() else {}
        self._check(pairs)
        with self._opened():  # So that a file that can't be written is reported before anyone has rated.
            pass

    def find(self, rating: Rating) -> Rating | None:
        """Return the latest answer to the same question."""
        return self._latest.get(rating.question)

    def answers(self, person: str, pair: Pair) -> dict[str, str]:
        """Return what a person prefers, by each criterion that has an answer."""
        found = (self._latest.get(_question(person, pair.id, criterion)) for criterion in QUESTIONS)
        return {rating.criterion: rating.preferred for rating in found if rating and rating.preferred}

    def add(self, rating: Rating) -> None:
        """Write a rating, and return once it is on the disk."""
        row = rating.model_dump(exclude_defaults=True) | {"time": datetime.now(UTC).isoformat(timespec="seconds")}
        with self._opened() as file:
            file.write(json_line(row).encode())
            file.flush()
            os.fsync(file.fileno())
        self._latest[rating.question] = rating

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        """Open the file at the start of a new line."""
        with self._lock, self.path.open("a+b") as file:
            file.seek(0)
            if not codec_for(file.read(4), "utf-8").startswith("utf-8"):
                raise SummkitError(f"{self.path} is not in UTF-8, so nothing can be added to it. Save it as UTF-8.")
            file.seek(max((size := file.seek(0, os.SEEK_END)) - 1, 0))
            if file.read() not in (b"", b"\n"):
                file.seek(0)
                last = file.read().splitlines(keepends=True)[-1]
                if _is_torn(last.decode("utf-8-sig", "replace")):
                    file.truncate(size - len(last))
                else:
                    file.write(b"\n")
            yield file

    def _check(self, pairs: Sequence[Pair]) -> None:
        fingerprints, systems = {pair.id: pair.fingerprint for pair in pairs}, sorted(pairs[0].summaries)
        fix = f"For a new study, name another file with {option('output')}."
        for rating in self._latest.values():
            if (rated := sorted(rating.shown)) != systems:
                raise SummkitError(
                    f"{self.path} has ratings of {' and '.join(rated)}, not of {' and '.join(systems)}. "
                    f"If only the files' names have changed, give each as NAME=PATH. {fix}"
                )
            if rating.id not in fingerprints:
                raise SummkitError(f"{self.path} has ratings of {rating.id!r}, which is not among the documents. {fix}")
            if rating.fingerprint != fingerprints[rating.id]:
                raise SummkitError(
                    f"{self.path} has ratings of other texts: the document {rating.id!r} or a summary of it has "
                    f"changed, or the systems are swapped. {fix}"
                )


def read_ratings(path: Path) -> list[Rating]:
    """Read the latest answer to each question, and check that they are all of one study."""
    ratings = list(_ratings(path))
    if len(systems := sorted({name for rating in ratings for name in rating.shown})) > 2:
        raise SummkitError(f"{path} mixes ratings of {', '.join(systems)}. Keep a file for each pair of systems.")
    fingerprints: dict[str, str] = {}
    for rating in ratings:
        if fingerprints.setdefault(rating.id, rating.fingerprint) != rating.fingerprint:
            raise SummkitError(
                f"{path} mixes ratings of different texts for {rating.id!r}. Keep a file for each study."
            )
    return list({rating.question: rating for rating in ratings}.values())


def _ratings(path: Path) -> Iterable[Rating]:
    for number, text, unreadable in checked_lines(path):
        where = f"{path}, line {number}"
        if text and _is_torn(text):
            console.warn(f"{where} was cut off as it was written, so that answer is left out.")
        elif unreadable:
            raise unreadable
        elif text and text.strip():
            try:
                rating = Rating.model_validate_json(text.removeprefix("\ufeff"))
            except ValidationError as error:
                raise SummkitError(f"{where} is no rating: {first_problem(error)}") from None
            if len({*rating.shown, TIE}) < 3 or rating.preferred not in (*rating.shown, TIE, None):
                raise SummkitError(f"{where}: `shown` must be two systems, and `preferred` one of them or '{TIE}'.")
            yield rating


def first_problem(error: ValidationError) -> str:
    found = error.errors()[0]
    return "".join(f"`{name}`: " for name in found["loc"][:1]) + found["msg"].removeprefix("Value error, ") + "."


def _is_torn(line: str) -> bool:
    """Tell whether this is a last line that begins as a rating and breaks off, as a crash or a full disk leaves it."""
    if line.endswith(("\n", "\r")) or not _ROW_START.startswith(line.rstrip("\0")[: len(_ROW_START)]):
        return False
    try:
        parse_json(line)
    except json.JSONDecodeError:
        return True
    return False
