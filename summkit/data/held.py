"""A corpus that is held in memory, for the light model. It needs no cache, and so no pyarrow."""

import random
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, islice
from pathlib import Path
from typing import Any

from summkit.config import Spec
from summkit.data.identity import key_and_words, missing_part, open_reader, row_digest, rows_digest, source_digest
from summkit.data.readers.base import SPLITS, Reader, no_pairs
from summkit.data.sampling import Sampled
from summkit.data.shard import summary_sentences
from summkit.data.teaching import Teaching
from summkit.documents.example import Example
from summkit.runtime import console
from summkit.runtime.batching import chunks
from summkit.runtime.processes import forked_map
from summkit.text import Candidates, Request, Splitter
from summkit.text.candidates import LIST_OF_TEXTS
from summkit.text.languages.choosing import common_code
from summkit.text.languages.codes import AUTO
from summkit.text.languages.english import stored_language

_DETECTED_ROWS = 200


@dataclass(frozen=True)
class HeldSlice:
    rows: Sequence[Candidates]

    def documents(self) -> list[Candidates]:
        return list(self.rows)


class HeldCorpus:
    """Has what a `Corpus` has, but no features. Of the training and validation rows, it keeps `most` at random."""

    folder = None

    def __init__(
        self,
        source: Spec[Reader],
        splitter: Splitter,
        cache: Path,
        teacher: Teaching | None,
        language: str | None,
        most: int,
    ) -> None:
        reader, digests = open_reader(source, bool(teacher)), dict[str, list[int]]()
        self.digest, self.language = source_digest(source, bool(teacher)), language
        self.totals, self.notes = dict[str, dict[str, int]](), list[str]()
        self._documents, self._ids = dict[str, list[Candidates]](), dict[str, list[str | int]]()
        for split in sorted(reader.splits(), key=lambda split: split != "train"):
            rows, totals = reader.read(split), Counter(documents=0, without_document=0, without_summary=0)
            if self.language == AUTO:
                first = list(islice(rows := iter(rows), _DETECTED_ROWS))
                self.language, rows = common_code(each.text for each in first), chain(first, rows)
            rows = _usable(teacher.fill(rows, cache, totals) if teacher else rows, split, totals, digests)
            kept = list(rows) if split == "test" else _sample(rows, most)
            if not kept and split != "test":
                raise no_pairs(split, bool(teacher))
            if len(kept) < (read := len(digests[split])):
                self.notes.append(f"The run takes {len(kept):,} of the {read:,} {split} rows, at random (max_pairs).")
            taken = read + totals["without_document"] + totals["without_summary"]
            if isinstance(reader, Sampled) and (taken == reader.limit or reader.source.unsplit()):
                self.notes.append(reader.describe(split, taken))
            self._ids[split] = [each.id for each in kept]
            self._documents[split] = [each.split(splitter, stored_language(self.language)) for each in kept]
            for document in self._documents[split]:
                totals.update(_counts(document))
            self.totals[split] = dict(totals)
        self.rows = rows_digest(digests)
        keys = {each: [key_and_words(d.text)[0] for d in self._documents[each]] for each in SPLITS if each in digests}
        for earlier, later in combinations(keys, 2):
            self.totals[later][f"also_in_{earlier}"] = sum(map(set(keys[earlier]).__contains__, keys[later]))

    def documents(self, split: str, rows: Container[int] | None = None) -> Iterator[Candidates]:
        # Copies, so that what is cached on one is freed with it.
        return (each.but() for number, each in enumerate(self._documents[split]) if rows is None or number in rows)

    def references(self, split: str) -> Iterator[Sequence[str]]:
        return (each.references for each in self._documents[split])

    def ids(self, split: str) -> list[str | int]:
        return self._ids[split]

    def slices(self, split: str, words: int, with_queries: bool, first: int | None = None) -> list[HeldSlice]:
        documents = (each if with_queries else each.but(request=Request()) for each in self._documents[split][:first])
        return list(map(HeldSlice, chunks(documents, lambda each: len(each.text) // 6, words, words)))

    def map(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """Map over copies of this process, which have the items already."""
        import loky

        listed = list(items)
        return forked_map(lambda place: function(listed[place]), range(len(listed)), loky.cpu_count())


def _usable(
    rows: Iterable[Example], split: str, totals: Counter[str], digests: dict[str, list[int]]
) -> Iterator[Example]:
    """Yield the rows that have both parts, with their digests recorded, and count the others."""
    digests[split] = []
    with console.progress(f"Reading {split}") as advance:
        for example in rows:
            advance()
            if part := missing_part(example, split):
                totals[f"without_{part}"] += 1
            else:
                digests[split].append(row_digest(example))
                yield example


def _sample(rows: Iterator[Example], most: int) -> list[Example]:
    """Keep a reservoir, which is the same whatever the run's seed."""
    kept, generator = list(islice(rows, most)), random.Random(0)
    for seen, example in enumerate(rows, start=most + 1):
        if (place := generator.randrange(seen)) < most:
            kept[place] = example
    return kept


def _counts(document: Candidates) -> dict[str, int]:
    count = document.language.count_words
    return {
        "documents": 1,
        "words": count(document.text),
        "sentences": len(document.spans),
        "summary_words": count(document.references[0]),
        "summary_sentences": len(summary_sentences(document)),
        "queries": document.request.focus is not None,
        "lists_of_texts": LIST_OF_TEXTS in "".join(document.warnings),
    }
