"""What a run folder holds for a report, read without loading its model."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from summkit.metrics.scoring.score_file import ScoreFile
from summkit.metrics.scoring.systems import RUN_SCORES
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import read_json
from summkit.training.run_folder import DETAILS_FILE, METRICS_FILE, RESULTS_FILE, stored_config


@dataclass(frozen=True)
class StoredRun:
    """Of a run that has not finished, only the configuration and the metrics are there."""

    name: str
    folder: Path
    config: dict[str, Any]
    metrics: list[dict[str, Any]]
    results: dict[str, Any]
    details: dict[str, Any]

    @classmethod
    def read(cls, folder: Path, name: str) -> "StoredRun":
        if (config := stored_config(folder)) is None:
            raise SummkitError(f"{folder} is not the folder of a run or a search.")
        results, details = _if_written(folder / RESULTS_FILE), _if_written(folder / DETAILS_FILE)
        return cls(name, folder, config, _metrics(folder), results, details)

    def scores(self, file: str) -> dict[Path, ScoreFile]:
        path = self.folder / RUN_SCORES / file
        return {path: ScoreFile.read(path)} if self.results.get("scores") and path.exists() else {}

    def curves(self) -> dict[str, list[dict[str, Any]]]:
        """Its own metrics, or each trial's if it is a search."""
        trials = sorted(path.parent for path in self.folder.glob(f"trials/[0-9]*/{METRICS_FILE}"))
        return {f"{self.name}, trial {int(each.name)}": _metrics(each) for each in trials} or {self.name: self.metrics}


def _if_written(path: Path) -> dict[str, Any]:
    return read_json(path) if path.exists() else {}


def _metrics(folder: Path) -> list[dict[str, Any]]:
    path = folder / METRICS_FILE
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []  # The last may be still being written.
    try:
        return list(map(json.loads, lines))
    except ValueError as error:
        raise SummkitError(f"{path} is damaged: {error}") from error
