"""Reading the documents, and the two summaries of each that are to be rated."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any

from summkit.data.sources import has_splits, open_source, open_split, source_config
from summkit.documents.example import Example
from summkit.documents.inputs import Inputs
from summkit.documents.opening import is_compressed
from summkit.documents.tables.fields import Fields
from summkit.documents.tables.lines import read_lines
from summkit.documents.tables.memory import is_named, records
from summkit.documents.tables.reading import is_table, read_rows, rows_of
from summkit.metrics.preferences import TIE
from summkit.metrics.scoring.pairing import References, ScoringRow, aligned, read_predictions
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import digest
from summkit.training.results.predictions import KeptPredictions


@dataclass(frozen=True)
class Pair:
    """A document, with its summary by each of two systems."""

    id: str
    document: str
    summaries: Mapping[str, str]

    @cached_property
    def fingerprint(self) -> str:
        """A hash that changes with any of the words, and with which system wrote which summary."""
        return digest(self.document.split(), self.summaries)

    def texts(self, order: Iterable[str]) -> list[str]:
        return [self.summaries[system] for system in order]

    def order_for(self, rater: str) -> list[str]:
        """Return the systems in the order that this rater always sees them in."""
        return sorted(self.summaries, key=lambda system: digest(rater.casefold(), self.id, self.fingerprint, system))


def read_pairs(
    systems: Sequence[Any], data: Any, split: str | None, prediction_field: str | None, options: Mapping[str, Any]
) -> list[Pair]:
    """Match the summaries to the documents, and shuffle them in a fixed way, so that the first few are a sample."""
    named = _named(systems)
    runs = {name: run for name, source in named.items() if (run := KeptPredictions.at(source))}
    if runs and _has_splits(data):
        split = split or next(iter(runs.values())).split
    rows = _documents(data, split, options)
    ids = [row.id or str(number) for number, row in enumerate(rows, start=1)]
    kept = [True] * len(rows)
    if run := next((each for each in runs.values() if len(each.read()) < len(rows)), None):  # It scored only some.
        scored = {row.id for row in run.references(References(data, split, options)).rows}
        kept = [id in scored for id in ids] if len(scored) == len(run.read()) else kept
    summaries = {}
    for name, source in named.items():
        try:
            given = runs[name].read() if name in runs else read_predictions(source, prediction_field, options)
            if len(given) == sum(kept) < len(rows):
                given = aligned(given, [ScoringRow(id, []) for id in compress(ids, kept)], "documents")
            else:
                given = list(compress(aligned(given, rows, "documents"), kept))
        except SummkitError as error:
            raise SummkitError(f"{name}: {error}") from None
        # A line for each sentence would tell the rater which one is an extract.
        summaries[name] = [" ".join(" ".join(each.texts).split()) for each in given]
    pairs, seen = [], Counter[str]()
    for id, row, *texts in zip(compress(ids, kept), compress(rows, kept), *summaries.values(), strict=False):
        seen[id] += 1
        if row.texts[0].strip():
            unique = id if seen[id] == 1 else f"{id} ({seen[id]})"
            pairs.append(Pair(unique, row.texts[0], dict(zip(summaries, texts, strict=True))))
        elif any(texts):
            console.warn(f"The document {id!r} is empty, so it is left out.")
    if not pairs:
        raise SummkitError("There are no documents to rate.")
    return sorted(pairs, key=lambda pair: digest(pair.id))


def _named(systems: Sequence[Any]) -> dict[str, Any]:
    """Name each system as the user did, or else after its file, or after its folder if the files have one name."""
    given: list[tuple[str, Any]] = []
    for system in systems:
        name, _, path = system.partition("=") if isinstance(system, str) else ("", "", "")
        if isinstance(system, Mapping):
            given += system.items()
        elif isinstance(system, str | PathLike):
            given.append((name, path) if path and not Path(system).exists() else ("", system))
        else:
            raise SummkitError('Summaries in memory need names. Give them as {"old": [...], "new": [...]}.')
    if len(given) != 2:
        raise SummkitError(f"Give the summaries of two systems, not of {len(given)}.")
    for naming in (_stem, lambda path: path.parent.name):
        named = {str(name).strip() or naming(Path(source).expanduser().absolute()): source for name, source in given}
        if len(named) == 2 and not named.keys() & {"", TIE}:
            return named
    raise SummkitError(f"The systems need two names, and neither can be '{TIE}'. Name them so: old=PATH new=PATH.")


def _stem(path: Path) -> str:
    if run := KeptPredictions.at(path):
        return run.folder.name
    return (path.with_suffix("") if is_compressed(path) else path).stem


def _documents(data: Any, split: str | None, options: Mapping[str, Any]) -> list[ScoringRow]:
    """Read the documents as `score` reads references. Unless they are a split's, they need no summaries."""
    fields = Fields(options.get("document_field"), None, options.get("id_field"), required=("document",))
    encoding = options.get("encoding", "utf-8")
    if split or _has_splits(data) or (is_named(data) and source_config(data)["type"] != "files"):
        return _of_examples(open_split(data, split, options)[1])
    if not is_named(data):
        rows = rows_of(records(data, "data", "document"), fields)
    elif (path := Path(data).expanduser()).is_dir():
        return _of_examples(Inputs([path], encoding, fields.document, fields.id))
    elif is_table(path):
        rows = read_rows([path], fields, encoding)
    else:
        return [ScoringRow(None, [line.strip()]) for line in read_lines(path, encoding)]
    return [ScoringRow(None if row.id is None else str(row.id), [row.example().text]) for row in rows]


def _has_splits(data: Any) -> bool:
    """Tell a folder of splits from one of documents."""
    return has_splits(data) and not (is_named(data) and not open_source(data).splits())


def _of_examples(examples: Iterable[Example]) -> list[ScoringRow]:
    return [ScoringRow(str(example.id), [example.text]) for example in examples]
