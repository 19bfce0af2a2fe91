"""The summaries behind a run's final table, which are kept so that another metric needs no new decoding."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from summkit.config import Spec
from summkit.config.validation import resolve
from summkit.data.identity import open_reader
from summkit.data.readers import Reader
from summkit.documents.example import Example
from summkit.metrics.scoring.pairing import References, ScoringRow, read_predictions
from summkit.metrics.scoring.score_file import ScoreFile
from summkit.metrics.scoring.systems import MODEL_SCORES, RUN_SCORES
from summkit.runtime.errors import ConfigError, SummkitError, option
from summkit.runtime.files import json_line, replacing
from summkit.training.run_folder import RESULTS_FILE, Run, stored_config

PREDICTIONS_FILE = "predictions.jsonl"


def predictions_path(folder: Path, system: str = "model") -> Path:
    return folder / PREDICTIONS_FILE if system == "model" else folder / "baselines" / f"{system}.jsonl"


def write_predictions(path: Path, ids: Sequence[str | int], rows: Sequence[Mapping[str, Any]]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.writelines(json_line({**row, "id": id}) for id, row in zip(ids, rows, strict=True))


class KeptPredictions:
    """A finished run's predictions, and the way back to the rows that they are of."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.config = folder, stored_config(folder) or {}
        results = Run(folder).results if (folder / RESULTS_FILE).is_file() else {}
        if not results.get("scores"):
            raise SummkitError(f"{folder} has no predictions. It is not a finished run that has scored a split.")
        self.split: str = results["split"]
        self.teacher: str | None = results["scores"]["model"]["settings"].get("teacher")

    @classmethod
    def at(cls, place: Any) -> "KeptPredictions | None":
        """Return them if `place` is a folder, or the file of them that a run's folder has."""
        path = Path(place).expanduser() if isinstance(place, str | PathLike) else None
        if path and path.name == PREDICTIONS_FILE and os.path.isfile(path.parent / RUN_SCORES / MODEL_SCORES):  # noqa: PTH113
            return cls(path.parent)
        return cls(path) if path and os.path.isdir(path) else None  # noqa: PTH112 (running text is too long for Path)

    def read(self, system: str = "model") -> list[ScoringRow]:
        if not (path := predictions_path(self.folder, system)).is_file():
            raise SummkitError(
                f"{self.folder} has kept no predictions. To write them, evaluate it once with "
                f"{option('predictions', str(path))}."
            )
        return read_predictions(path, None, {})

    def references(self, given: References | None = None, source: Spec[Reader] | None = None) -> References:
        """Return the rows that the run scored: of those `given`, or else of `source`, by default the run's own data."""
        predictions = self.read()
        if given is None:
            try:
                source = source or resolve(Reader, self.config["data"], path="data")
            except ConfigError as error:
                raise SummkitError(f"{error}\nIf the run's data has moved, name it as the references.") from None
            reader = open_reader(source, bool(self.config.get("teacher")))
            given = References(lambda: self._examples(reader), None, {})
            given.files += reader.files()
        given.narrow(predictions, self.scores().keys)
        return given

    def scores(self, system: str = "model") -> ScoreFile:
        return ScoreFile.read(self.folder / RUN_SCORES / f"{system}.json")

    def _examples(self, reader: Reader) -> Iterator[Example]:
        """Yield the split's rows. A teacher's references are in no source, so the predictions have them."""
        lines = predictions_path(self.folder).read_bytes().splitlines() if self.teacher else []
        taught = {
            row.get("id"): tuple(row.get("references", ())) for row in map(json.loads, filter(bytes.strip, lines))
        }
        for example in reader.read(self.split):
            yield example if example.references else replace(example, references=taught.get(example.id, ()))
