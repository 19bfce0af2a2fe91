"""Reading run folders for a report, without loading their models, and comparing their scores."""

import json
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from summkit.metrics.scoring.comparison import compare
from summkit.metrics.scoring.score_file import ScoreFile
from summkit.metrics.scoring.score_tables import MEASURE_NAMES, comparison_tables
from summkit.metrics.scoring.systems import MODEL_SCORES, RUN_SCORES, System
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import read_json
from summkit.runtime.result_table import Table
from summkit.training.run_folder import DETAILS_FILE, METRICS_FILE, RESULTS_FILE, stored_config
from summkit.training.run_tables import BASELINES, DEFAULT_BASELINES, SHARED_BASELINES, baseline_name, choice_sentence

_EQUAL_LEAD = "lead_equal_length"
_MAIN_MEASURES = ("rouge1", "rouge2", "rougeLsum")


class StoredRun:
    """A run or a search. Of one that has not finished, only the configuration and the curves are there."""

    def __init__(self, folder: Path, name: str) -> None:
        if (config := stored_config(folder)) is None:
            raise SummkitError(f"{folder} is not the folder of a run or a search.")
        self.folder, self.name, self.config = folder, name, config
        self.results: dict[str, Any] = read_json(path) if (path := folder / RESULTS_FILE).exists() else {}
        self.details: dict[str, Any] = read_json(path) if (path := folder / DETAILS_FILE).exists() else {}

    def scores(self, file: str) -> dict[Path, ScoreFile]:
        path = self.folder / RUN_SCORES / file
        return {path: ScoreFile.read(path)} if self.results.get("scores") and path.exists() else {}

    def curves(self) -> dict[str, list[dict[str, Any]]]:
        """Return its own metrics, or each trial's if it is a search."""
        trials = sorted(self.folder.glob(f"trials/[0-9]*/{METRICS_FILE}"))
        paths = {f"{self.name}, trial {int(path.parent.name)}": path for path in trials}
        return {name: _metrics(path) for name, path in (paths or {self.name: self.folder / METRICS_FILE}).items()}

    def choice(self) -> str:
        return choice_sentence(self.results["choice"]) if "choice" in self.results else ""

    def headlines(self) -> list[tuple[str, float, float]]:
        """Return each main measure's name, the run's score, and its gain over Lead at equal length."""
        if _EQUAL_LEAD not in (scores := self.results.get("scores") or {}):
            return []
        model, lead = scores["model"], scores[_EQUAL_LEAD]
        return [(MEASURE_NAMES[key], model[key], model[key] - lead[key]) for key in _MAIN_MEASURES]


def _metrics(path: Path) -> list[dict[str, Any]]:
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []  # The last may be still being written.
    try:
        return list(map(json.loads, lines))
    except ValueError as error:
        raise SummkitError(f"{path} is damaged: {error}") from error


def score_tables(runs: Sequence[StoredRun]) -> Iterator[tuple[Table, list[Table]]]:
    """Yield tables of means and of differences. Runs that were scored alike on the same documents share them."""
    groups: dict[str, list[tuple[StoredRun, System]]] = {}
    for run in runs:
        for file in (own := run.scores(MODEL_SCORES)).values():
            if len(file.keys) > 1:
                group = groups.setdefault(json.dumps([file.settings, sorted(file.keys)]), [])
                group.append((run, System(run.name, own)))
    return map(_tables, groups.values())


def _tables(group: Sequence[tuple[StoredRun, System]]) -> tuple[Table, list[Table]]:
    baselines: dict[str, System] = {}
    for (run, _), key in product(group, (*SHARED_BASELINES, *DEFAULT_BASELINES)):
        if files := run.scores(f"{key}.json"):  # A run of format 1 has not scored the default method.
            name = baseline_name(key, run.results["scores"][key])
            baselines.setdefault(name, System(name, files))
    lead, oracle, *defaults = baselines.values()
    models = [model for _, model in group]
    # Each run writes at a length of its own, and so has a Lead of its own.
    pairs = [
        (System(BASELINES[_EQUAL_LEAD] + (f" to {run.name}" if len(group) > 1 else ""), files), model)
        for run, model in group
        if (files := run.scores(f"{_EQUAL_LEAD}.json"))
    ]
    means = comparison_tables(compare([lead, *(equal for equal, _ in pairs), *defaults, *models, oracle]))[0]
    # A single run is measured against Lead, and several against the first of them.
    differences = [_differences_from_first([lead, *models] if len(models) == 1 else models)]
    if rows := [row for pair in pairs for row in _differences_from_first(pair).rows]:
        differences.append(differences[0]._replace(title="Differences from Lead at equal length", rows=rows))
    return means, differences


def _differences_from_first(systems: Sequence[System]) -> Table:
    return comparison_tables(compare(systems, measures=_MAIN_MEASURES))[1]
