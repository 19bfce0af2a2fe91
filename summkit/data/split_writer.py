"""Writing a split's shards into the cache, with every process reading where the source allows it."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile
from pathlib import Path

from summkit.config import Spec
from summkit.data import shard_files
from summkit.data.identity import missing_part
from summkit.data.parts import Part, UnreachableError, examples_of
from summkit.documents.example import Example, characters
from summkit.runtime import console
from summkit.runtime.batching import chunks
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import read_json, write_json
from summkit.runtime.processes import Map
from summkit.text import Language, Splitter

_SHARD_ROWS = 20_000
# In shards' worth of text. With larger parts, few processes would have any work.
_SMALLEST_JOB, _LARGEST_PART = 2, 32
_FAILURES = 2
_NO_ROWS = {"shards": 0, "documents": 0, "without_document": 0, "without_summary": 0}

Advance = Callable[[int], object]
Job = tuple[int, list[Part]]
Shard = tuple[Path, list[Example]]
"""Where it goes, and its rows. It has none if it is there already."""


def suit(parts: Sequence[Part], shard_characters: int) -> bool:
    """Whether processes can read them side by side."""
    return len(parts) > 1 and all(each.extent.text_bytes <= _LARGEST_PART * shard_characters for each in parts)


@dataclass(frozen=True)
class SplitWriter:
    """Each method returns its totals. Whatever is finished is kept, so that a second try goes on from there."""

    folder: Path
    split: str
    splitter: Spec[Splitter]
    language: Language
    shard_characters: int

    def from_rows(self, rows: Iterable[Example], map_function: Map, advance: Advance) -> Counter[str]:
        """This process reads, and the others split and tokenize."""
        totals = Counter(_NO_ROWS)
        for counted in map_function(self._write_shard, self._shards(rows, totals, "")):
            totals.update(counted, shards=1)
            advance(counted["documents"])
        return totals

    def from_parts(self, parts: Sequence[Part], map_function: Map, advance: Advance) -> Counter[str]:
        """Every process reads, for as long as that gets anywhere. This one then reads for the others what is left."""
        size = _SMALLEST_JOB * self.shard_characters
        jobs = list(enumerate(chunks(parts, lambda part: part.extent.text_bytes, size, len(parts))))
        advance(sum(read_json(path)["documents"] for number, _ in jobs if (path := self._receipt(number)).exists()))
        while (left := self._undone(jobs)) and self._read_there(left, map_function, advance):
            pass
        if left:
            console.note(f"The workers can't read {self.split}'s files, so this process tries to read for them.")
            try:
                self._read_here(left, map_function, advance)
            except UnreachableError as error:
                raise SummkitError(f"{error}\nThe same command goes on from the shards that are finished.") from error
        totals = Counter(_NO_ROWS)
        for number, _ in jobs:
            totals.update(read_json(self._receipt(number)))
        return totals

    def shard_names(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob(f"{self.split}-*[0-9].arrow"))

    def _undone(self, jobs: Sequence[Job]) -> list[Job]:
        return [job for job in jobs if not self._receipt(job[0]).exists()]

    def _read_there(self, jobs: Sequence[Job], map_function: Map, advance: Advance) -> bool:
        """Returns whether any job succeeded. After several failures in a row, no more are handed out."""
        reached: list[bool] = []
        hopeful = takewhile(lambda _: len(reached) < _FAILURES or any(reached[-_FAILURES:]), jobs)
        for rows in map_function(self._try_job, hopeful):
            reached.append(rows is not None)
            advance(rows or 0)
        return any(reached)

    def _try_job(self, job: Job) -> int | None:
        written: list[int] = []
        try:
            self._read_here([job], map, written.append)
        except UnreachableError:
            return None
        return sum(written)

    def _read_here(self, jobs: Sequence[Job], map_function: Map, advance: Advance) -> None:
        """The shards of all the jobs go through one map, so that no process waits for a job to end."""
        totals = {number: Counter(_NO_ROWS) for number, _ in jobs}
        owners = deque[int]()

        def shards() -> Iterator[Shard | None]:
            for number, parts in jobs:
                for shard in chain(self._shards(examples_of(parts), totals[number], f"{number:06}-"), [None]):
                    owners.append(number)
                    yield shard

        for counted in map_function(self._write_shard, shards()):
            number = owners.popleft()
            if counted:
                totals[number].update(counted, shards=1)
                advance(counted["documents"])
            else:
                write_json(self._receipt(number), totals[number])

    def _shards(self, rows: Iterable[Example], totals: Counter[str], prefix: str) -> Iterator[Shard]:
        """The rows that are left out are counted in `totals`."""

        def usable(example: Example) -> bool:
            if part := missing_part(example, self.split):
                totals[f"without_{part}"] += 1
            return not part

        for number, chunk in enumerate(chunks(filter(usable, rows), characters, self.shard_characters, _SHARD_ROWS)):
            path = self.folder / f"{self.split}-{prefix}{number:05}.arrow"
            yield path, [] if path.exists() else chunk

    def _receipt(self, job: int) -> Path:
        return self.folder / f"{self.split}-{job:06}.json"

    def _write_shard(self, shard: Shard | None) -> Counter[str]:
        """None marks the end of a job."""
        if shard is None:
            return Counter()
        path, examples = shard
        if examples:
            shard_files.write_shard(path, examples, self.splitter.build(), self.language)
        return shard_files.shard_totals(path)
