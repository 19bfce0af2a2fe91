"""Reading runs and studies for a report, without loading their models, and comparing their scores."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from summkit.metrics.scoring.comparison import compare
from summkit.metrics.scoring.score_file import ScoreFile
from summkit.metrics.scoring.score_tables import MEASURE_NAMES, comparison_tables
from summkit.metrics.scoring.study_folder import STUDY_RUNS, StudyFolder
from summkit.metrics.scoring.systems import BASELINES, EQUAL_LEAD, RUN_SCORES, System
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import read_json
from summkit.runtime.result_table import Table
from summkit.training.run_folder import DETAILS_FILE, METRICS_FILE, RESULTS_FILE, stored_config
from summkit.training.run_tables import DEFAULT_BASELINES, baseline_name, choice_sentence

_MAIN_MEASURES = ("rouge1", "rouge2", "rougeLsum")

ScoreTables = tuple[Table, list[Table]]
"""A table of means, and those of differences."""


class Curve(NamedTuple):
    """The logged rows of a run or a trial. The curves of an experiment's seeds share its name."""

    name: str
    rows: list[dict[str, Any]]
    kept: dict[str, Any] | None
    """The `stage` and the `step` of its best weights, once it has finished."""


class StoredRun:
    """A run or a search. Of one that has not finished, only the configuration and the curves are there."""

    def __init__(self, folder: Path, name: str, experiment: str | None = None) -> None:
        if (config := stored_config(folder)) is None:
            raise SummkitError(f"{folder} is not the folder of a run, a search or a study.")
        self.folder, self.name, self.config = folder, name, config
        self.system = experiment or name
        """What it is called in a key of colours."""
        self.results, self.details = _read(folder / RESULTS_FILE), _read(folder / DETAILS_FILE)

    def scores(self, key: str) -> System:
        """Return the model or a baseline. It has no runs if it wasn't scored, as the default method wasn't at first."""
        path, report = self.folder / RUN_SCORES / f"{key}.json", self.results.get("scores", {}).get(key)
        if not (report and path.exists()):
            return System(key, {})
        return System(self.name if key == "model" else baseline_name(key, report), {path: ScoreFile.read(path)})

    def curves(self) -> Iterator[Curve]:
        """Yield its own, or each trial's if it is a search."""
        trials = (path.parent for path in sorted(self.folder.glob(f"trials/[0-9]*/{METRICS_FILE}")))
        folders = {f"{self.name}, trial {int(folder.name)}": folder for folder in trials}
        for name, folder in (folders or {self.system: self.folder}).items():
            yield Curve(name, _metrics(folder / METRICS_FILE), _read(folder / RESULTS_FILE).get("best"))

    def choice(self) -> str:
        return choice_sentence(self.results["choice"]) if "choice" in self.results else ""

    def headlines(self) -> list[tuple[str, float, dict[str, float]]]:
        """Return each main measure's name, the run's score, and its gains over Lead and the default method."""
        if EQUAL_LEAD not in (scores := self.results.get("scores") or {}):
            return []
        model, rivals = scores["model"], {"Lead at equal length": scores[EQUAL_LEAD]}
        if defaults := [scores[key] for key in DEFAULT_BASELINES if key in scores]:
            rivals["the default method"] = max(defaults, key=lambda each: each["rouge1"])
        return [
            (MEASURE_NAMES[key], model[key], {name: model[key] - each[key] for name, each in rivals.items()})
            for key in _MAIN_MEASURES
        ]


def _read(path: Path) -> dict[str, Any]:
    return read_json(path) if path.exists() else {}


def _metrics(path: Path) -> list[dict[str, Any]]:
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []  # The last may be still being written.
    try:
        return list(map(json.loads, lines))
    except ValueError as error:
        raise SummkitError(f"{path} is damaged: {error}") from error


def study_runs(study: StudyFolder) -> list[StoredRun]:
    """Return the runs whose folders the study has here, finished or not, in the order of its table."""
    found = [
        (folder.name.rpartition(".seed")[0], folder) for folder in sorted(study.path.glob(f"{STUDY_RUNS}/*.seed*"))
    ]
    found.sort(key=lambda each: [*study.order, each[0]].index(each[0]))
    return [StoredRun(folder, folder.name, name) for name, folder in found if stored_config(folder)]


def study_tables(study: StudyFolder) -> ScoreTables:
    means, *differences = comparison_tables(study.compare())
    defaults = [study.untrained[key] for key in DEFAULT_BASELINES if key in study.untrained]
    return means, [*differences, *_gains((each, study.equal_lead(each), defaults) for each in study.experiments)]


def score_tables(runs: Sequence[StoredRun]) -> Iterator[ScoreTables]:
    """Yield the runs' tables. Runs that were scored alike on the same documents share them."""
    groups: dict[str, list[StoredRun]] = {}
    for run in runs:
        for file in run.scores("model").runs.values():
            if len(file.keys) > 1:
                groups.setdefault(json.dumps([file.settings, sorted(file.keys)]), []).append(run)
    return map(_tables, groups.values())


def _tables(runs: Sequence[StoredRun]) -> ScoreTables:
    baselines: dict[str, System] = {}
    for run, key in product(runs, ("lead_3", "oracle", *DEFAULT_BASELINES)):
        if (system := run.scores(key)).runs:
            baselines.setdefault(system.name, system)
    lead, oracle, *defaults = baselines.values()
    models, leads = [run.scores("model") for run in runs], [run.scores(EQUAL_LEAD) for run in runs]
    if len(runs) > 1:  # Each run writes at a length of its own, and so has a Lead of its own.
        names = (f"{BASELINES[EQUAL_LEAD]} to {run.name}" for run in runs)
        leads = [each._replace(name=name) for each, name in zip(leads, names, strict=True)]
    means = comparison_tables(compare([lead, *(each for each in leads if each.runs), *defaults, *models, oracle]))[0]
    own_defaults = ([each for each in map(run.scores, DEFAULT_BASELINES) if each.runs] for run in runs)
    # A single run is measured against Lead, and several against the first of them.
    first = _differences_from_first([lead, *models] if len(models) == 1 else models)
    return means, [first, *_gains(zip(models, leads, own_defaults, strict=True))]


def _gains(contests: Iterable[tuple[System, System, Sequence[System]]]) -> list[Table]:
    """Test each model against its Lead at equal length, and against the better of the default method's lengths."""
    tables: dict[str, Table] = {}
    for model, lead, defaults in contests:
        rivals = [lead._replace(name="Lead at equal length")] * bool(lead.runs)
        rivals += [each._replace(name=f"the {each.name}") for each in sorted(defaults, key=_rouge1)[-1:]]
        for rival in rivals:
            table = _differences_from_first([rival, model._replace(role=None)])
            earlier = tables[table.title].rows if table.title in tables else []
            tables[table.title] = table._replace(rows=[*earlier, *table.rows])
    return list(tables.values())


def _rouge1(system: System) -> float:
    return fmean(system.first.columns["rouge1"])


def _differences_from_first(systems: Sequence[System]) -> Table:
    return comparison_tables(compare(systems, measures=_MAIN_MEASURES))[1]
