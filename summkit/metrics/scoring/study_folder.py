"""Reading a study's folder as the rows of its table: the baselines, the experiments in their order, and the oracle."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from summkit.metrics.rouge import MEASURES
from summkit.metrics.scoring.comparison import compare
from summkit.metrics.scoring.score_file import ScoreFile
from summkit.metrics.scoring.systems import (
    BASELINES,
    EQUAL_LEAD,
    MODEL_SCORES,
    System,
    gather_systems,
    score_files,
    stored_at,
)
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import read_json, write_json

STUDY_RUNS = "runs"
_ORDER_FILE = ".order.json"  # Hidden, so that a shell's *.json is only scores.
_SAME_LENGTH = 0.1


class StudyFolder:
    """Holds a file of scores for each run and baseline. It need not exist yet."""

    def __init__(self, path: Path) -> None:
        self.path = path
        files = (file for file in score_files(path) if not file.name.startswith(f"{EQUAL_LEAD}."))
        found = gather_systems(run for file in files for run in stored_at(file, "", ScoreFile.read))
        self.order = read_json(file) if (file := path / _ORDER_FILE).is_file() else []
        if not isinstance(self.order, list):
            raise SummkitError(f"{file} is damaged: it should list the experiments' names. Delete it.")
        trained = [each._replace(role="experiment") for each in found if each.first.config]
        trained.sort(
            key=lambda each: -len(each.runs)
        )  # If no order is stored, the baseline should have the most seeds.
        self.experiments = sorted(trained, key=lambda each: [*self.order, each.name].index(each.name))
        self.untrained = {next(iter(each.runs)).stem: each for each in found if not each.first.config}

    def put_first(self, names: Sequence[str]) -> None:
        write_json(self.path / _ORDER_FILE, list(dict.fromkeys([*names, *self.order])))

    def equal_lead(self, experiment: System) -> System:
        """Return Lead at the lengths of an experiment's runs. It has no runs if those are of an earlier release."""
        paths = filter(Path.is_file, map(equal_lead_path, experiment.runs))
        runs = {path: ScoreFile.read(path) for path in paths}
        follows = experiment.name if len(runs) == len(experiment.runs) else None
        return System(f"{BASELINES[EQUAL_LEAD]} to {experiment.name}", runs, follows=follows)

    def systems(self) -> list[System]:
        rows = {key: [each] for key, each in self.untrained.items()} | {EQUAL_LEAD: list(self._equal_leads())}
        oracle = [each._replace(role="oracle") for each in rows.pop("oracle", ())]
        baselines = [each._replace(role="baseline") for key in {**BASELINES, **rows} for each in rows.get(key, ())]
        return [*baselines, *self.experiments, *oracle]

    def compare(self, baseline: str | None = None, measures: Sequence[str] = ()) -> dict[str, Any]:
        """Compare everything with `baseline`, by default the first experiment."""
        if "default_method" not in self.untrained:
            console.note(
                "The study has no scores of the default method. To add its row: "
                f"summkit evaluate coverage DATA --scores {self.path / 'default_method.json'}"
            )
        files = [file for each in self.experiments for file in each.runs.values()]
        added = [figure for file in files for figures in file.metrics.values() for figure in figures]
        return compare(self.systems(), baseline or self.experiments[0].name, measures or [*MEASURES, *added, "words"])

    def _equal_leads(self) -> Iterator[System]:
        """Yield the first experiment's, and that of any other which writes much more or less than those before it."""
        lengths: list[float] = []
        for experiment in self.experiments:
            words = fmean(file.columns["words"].mean() for file in experiment.runs.values())
            is_new = all(abs(words - other) > _SAME_LENGTH * other for other in lengths)
            if is_new and (lead := self.equal_lead(experiment)).runs:
                lengths.append(words)
                yield lead


def equal_lead_path(scores: Path) -> Path:
    """Return the file of Lead at the length of the run that has this file."""
    return scores.with_name(f"{EQUAL_LEAD}.{scores.name}")


def study_at(place: Any) -> StudyFolder | None:
    """Return the study in a folder, if `place` is one that has the scores of a trained model."""
    path = Path(place).expanduser() if isinstance(place, str | Path) else None
    if not (path and path.is_dir()) or (path / MODEL_SCORES).exists():  # That is a single run's folder of scores.
        return None
    return study if (study := StudyFolder(path)).experiments else None
