"""Writing a corpus's shards into the cache. Whatever is finished is kept, so that a second try goes on from there."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from summkit.config import Spec
from summkit.data import shard_files
from summkit.data.arrow import map_columns
from summkit.data.identity import missing_part, rows_digest
from summkit.data.parts import FilePart, UnreachableError, examples_of, parts_of
from summkit.data.readers.base import SPLITS, Reader, no_pairs
from summkit.data.sampling import Sampled
from summkit.data.teaching import Teaching
from summkit.documents.example import Example, characters
from summkit.runtime import console
from summkit.runtime.batching import chunks
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import read_json, write_json
from summkit.runtime.processes import Map
from summkit.text import Language, Splitter
from summkit.text.languages.choosing import common_code
from summkit.text.languages.codes import AUTO
from summkit.text.languages.english import stored_language

_COUNTS = ("shards", "documents", "without_document", "without_summary")
Advance = Callable[[int], object]


def write_text(
    reader: Reader,
    splitter: Spec[Splitter],
    entry: Path,
    map_function: Map,
    teacher: Teaching | None,
    language: str | None,
    shard_characters: int,
) -> dict[str, Any]:
    """Write every split's shards into an entry of the cache, and return what the manifest says of them."""
    folder = entry / "text"
    # The Hub's files may have changed since the last try, and a teacher may now write what it didn't before.
    commit, record = reader.hub_commit(), folder / "commit.json"
    outdated = teacher or not record.exists() or read_json(record) != commit
    for leftover in folder.glob("*" if outdated else ".*.partial"):
        leftover.unlink(missing_ok=True)
    write_json(record, commit)

    totals, names, notes = dict[str, Counter[str]](), dict[str, list[str]](), list[str]()
    splits = sorted(reader.splits(), key=lambda split: split != "train")
    for split, parts in {each: [] if teacher else parts_of(reader.separable_files(each)) for each in splits}.items():
        # With larger parts, few processes would have any work.
        in_parallel = len(parts) > 1 and all(part.extent.text_bytes <= 32 * shard_characters for part in parts)
        rows = examples_of(parts[:1]) if in_parallel else reader.read(split)
        if language == AUTO:
            language, rows = _detect_language(iter(rows), shard_characters, folder / "language.json")
        writer = _ShardWriter(folder, split, splitter, stored_language(language), shard_characters)
        totals[split] = counted = Counter[str]()
        rows = teacher.fill(rows, entry.parent, counted) if teacher else rows
        with console.progress(f"Reading {split}", sum(part.extent.rows or 0 for part in parts) or None) as advance:
            if in_parallel:
                jobs = writer.write_parts(parts, map_function, advance)
            else:
                writer.write_rows(jobs := {split: rows}, map_function, advance)
        names[split] = [path.name for job in jobs for path in writer.paths(job)]
        for job in jobs:
            counted.update(writer.receipt(job))
        for name in names[split]:
            counted.update(shard_files.shard_totals(folder / name))
        if not names[split] and split != "test":
            raise no_pairs(split, bool(teacher))
        read = counted["documents"] + counted["without_document"] + counted["without_summary"]
        # Where one file holds all the splits, any of them may fall short of the limit and yet be cut.
        if isinstance(reader, Sampled) and (read == reader.limit or reader.source.unsplit()):
            notes.append(reader.describe(split, read))

    def column(split: str, name: str) -> np.ndarray:
        columns = (map_columns(folder / shard)[name].to_numpy().copy() for shard in names[split])
        return np.concatenate([np.empty(0, np.uint64), *columns])

    keys = {split: column(split, "key") for split in SPLITS if split in totals}
    for earlier, later in combinations(keys, 2):
        totals[later][f"also_in_{earlier}"] = int(np.isin(keys[later], keys[earlier]).sum())
    digests = {split: column(split, "digest").tolist() for split in totals}
    return {"rows": rows_digest(digests), "splits": totals, "notes": notes, "shards": names, "language": language}


def _detect_language(rows: Iterator[Example], most_characters: int, record: Path) -> tuple[str, Iterator[Example]]:
    """Return the first rows' language, and all the rows again. It is recorded, so that a second try fetches none."""
    first: list[Example] = []
    if not record.exists():
        first = next(chunks(rows, characters, most_characters, 200), [])
        write_json(record, common_code(example.text for example in first))
    return read_json(record), chain(first, rows)


@dataclass(frozen=True)
class _ShardWriter:
    """Writes a split as named jobs. A job is finished once it has its receipt, and the shards that this counts."""

    folder: Path
    split: str
    splitter: Spec[Splitter]
    language: Language
    shard_characters: int

    def write_rows(self, jobs: Mapping[str, Iterable[Example]], map_function: Map, advance: Advance) -> None:
        """Read the jobs' rows here, and have the other processes split and tokenize them."""
        shards = (shard for job, rows in jobs.items() for shard in self._missing_shards(job, rows))
        for count in map_function(self._write_shard, shards):
            advance(count)

    def write_parts(self, parts: Sequence[FilePart], map_function: Map, advance: Advance) -> Mapping[str, Any]:
        """Have every process read for itself, for as long as that gets anywhere, and return the jobs."""
        groups = chunks(parts, lambda part: part.extent.text_bytes, 2 * self.shard_characters, len(parts))
        jobs = {f"{self.split}-{number:06}": group for number, group in enumerate(groups)}
        advance(sum(self.receipt(job)["documents"] for job in filter(self._is_finished, jobs)))
        while left := {job: group for job, group in jobs.items() if not self._is_finished(job)}:
            if not self._hand_out(left, map_function, advance):
                break
        if left:
            console.note(f"The workers can't read {self.split}'s files, so this process tries to read for them.")
            try:
                self.write_rows({job: examples_of(group) for job, group in left.items()}, map_function, advance)
            except UnreachableError as error:
                raise SummkitError(f"{error}\nThe same command goes on from the shards that are finished.") from error
        return jobs

    def receipt(self, job: str) -> dict[str, int]:
        stored = read_json(self.folder / f"{job}.json")
        return {name: stored[name] for name in _COUNTS}

    def paths(self, job: str) -> list[Path]:
        return [self.folder / f"{job}-{number:05}.arrow" for number in range(self.receipt(job)["shards"])]

    def _is_finished(self, job: str) -> bool:
        return (self.folder / f"{job}.json").exists() and all(map(Path.exists, self.paths(job)))

    def _hand_out(self, jobs: Mapping[str, list[FilePart]], map_function: Map, advance: Advance) -> bool:
        """Give jobs to the other processes until two in a row fail, and tell whether any succeeded."""
        succeeded = [True, True]
        for job in map_function(self._try_job, takewhile(lambda _: any(succeeded[-2:]), jobs.items())):
            succeeded.append(bool(job))
            advance(self.receipt(job)["documents"] if job else 0)
        return any(map(self._is_finished, jobs))

    def _try_job(self, job: tuple[str, list[FilePart]]) -> str | None:
        """Return the job's name, or None if this process can't reach its files."""
        name, parts = job
        try:
            self.write_rows({name: examples_of(parts)}, map, lambda count: None)
        except UnreachableError:
            return None
        return name

    def _missing_shards(self, job: str, rows: Iterable[Example]) -> Iterator[tuple[Path, list[Example]]]:
        """Yield each shard that is not yet written, with its rows. At the end, write the job's receipt."""
        counts = dict.fromkeys(_COUNTS, 0)

        def is_usable(example: Example) -> bool:
            part = missing_part(example, self.split)
            counts[f"without_{part}" if part else "documents"] += 1
            return not part

        for chunk in chunks(filter(is_usable, rows), characters, self.shard_characters, 20_000):
            if not (path := self.folder / f"{job}-{counts['shards']:05}.arrow").exists():
                yield path, chunk
            counts["shards"] += 1
        write_json(self.folder / f"{job}.json", counts)

    def _write_shard(self, shard: tuple[Path, list[Example]]) -> int:
        shard_files.write_shard(*shard, self.splitter.build(), self.language)
        return len(shard[1])
