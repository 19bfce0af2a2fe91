"""Training several experiments over several seeds, keeping each run's scores in a small file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from summkit.api.jobs.run import check_hardware, launch_training
from summkit.config import Spec
from summkit.config.changes import default_keys, differences
from summkit.config.plugin_code import CODE_KEY
from summkit.config.validation import resolve
from summkit.data.given import Given
from summkit.data.identity import open_reader, read_rows_digest, source_digest
from summkit.metrics.scoring.comparison import check_baseline, compare
from summkit.metrics.scoring.score_file import DATA_KEYS, ScoreFile
from summkit.metrics.scoring.systems import MODEL_SCORES, RUN_SCORES, System, gather_systems, stored_at
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.training.experiment import Experiment, load_experiment
from summkit.training.results.baselines import BASELINES, SHARED_BASELINES
from summkit.training.run_folder import as_begun, has_other_code, portable_config, stored_config

_RUNS = "runs"


@dataclass(frozen=True)
class Planned:
    name: str
    spec: Spec[Experiment]
    source: str
    """The digest of its data's files."""

    @cached_property
    def rows(self) -> str:
        """Reading them is slow, so this is asked only where the files differ."""
        return read_rows_digest(open_reader(self.spec.options["data"], bool(self.spec.options["teacher"])))

    @property
    def seed(self) -> int:
        return self.spec.options["seed"]

    @property
    def label(self) -> str:
        return f"{self.name}.seed{self.seed}"


class Study:
    def __init__(
        self,
        experiments: Sequence[str | Path],
        seeds: int,
        folder: Path,
        data: str | Given | None,
        overrides: Mapping[str, Any],
        plugins: Sequence[str | Path],
        baseline: str | None = None,
    ) -> None:
        """Checks everything that could otherwise fail hours later."""
        self.folder = folder
        self.names = [Path(experiment).stem for experiment in experiments]
        if len(set(self.names)) < len(self.names):
            raise SummkitError("Two experiments have the same name. Rename one of their files.")
        if "seed" in overrides:
            raise SummkitError("A study runs the seeds 1 to N. Use --seeds N, and not --set seed.")
        if folder.is_file():
            raise SummkitError(f"{folder} is a file. Choose a folder for the study with -o.")
        firsts = [_plan(experiment, data, {**overrides, "seed": 1}, plugins) for experiment in experiments]
        _check_alike(firsts)
        stored = {path: ScoreFile.read(path) for path in self._stored()}
        firsts = [self._continued(each, stored) for each in firsts]
        _check_stored(firsts, stored)
        # Seed by seed, so that a study that is cut short has every system.
        self.runs = [replace(each, spec=_seeded(each.spec, seed)) for seed in range(1, seeds + 1) for each in firsts]
        self.baseline = baseline or self.names[0]
        known = [*self.names, *map(BASELINES.__getitem__, SHARED_BASELINES), *(each.name for each in self._systems())]
        check_baseline(self.baseline, known)

    def unfinished(self) -> list[Planned]:
        return [run for run in self.runs if not (self.folder / f"{run.label}.json").exists()]

    def run(self, workers: int | None, address: str | None) -> None:
        waiting = self.unfinished()
        for planned in waiting:
            check_hardware(planned.spec.build(), workers, address)
        console.note(f"Runs: {len(self.runs)}, of which {len(self.runs) - len(waiting)} have finished.")
        for number, planned in enumerate(waiting, start=1):
            console.note(f"\nRun {number} of {len(waiting)}: {planned.label}")
            (self.folder / _RUNS).mkdir(parents=True, exist_ok=True)
            (self.folder / _RUNS / ".gitignore").write_text("*\n")  # They are large, and quote the corpus.
            run = launch_training(planned.spec, self.folder / _RUNS / planned.label, True, workers, address)
            for name in SHARED_BASELINES:
                stored = ScoreFile.read(run.folder / RUN_SCORES / f"{name}.json")
                replace(stored, system=BASELINES[name]).brief().save(self.folder / f"{name}.json")
            stored = ScoreFile.read(run.folder / RUN_SCORES / MODEL_SCORES)
            replace(stored, system=planned.name).brief().save(self.folder / f"{planned.label}.json")

    def comparison(self) -> dict[str, Any]:
        """Of all the scores in the folder, from whichever command they came."""
        places = {BASELINES["lead_3"]: -2, BASELINES["oracle"]: len(self.names)}
        places |= {name: place for place, name in enumerate(self.names)}
        return compare(sorted(self._systems(), key=lambda system: places.get(system.name, -1)), self.baseline)

    def _stored(self) -> list[Path]:
        return list(filter(ScoreFile.is_at, sorted(self.folder.glob("*.json"))))

    def _systems(self) -> list[System]:
        return gather_systems(run for path in self._stored() for run in stored_at(path, "", ScoreFile.read))

    def _continued(self, planned: Planned, stored: Mapping[Path, ScoreFile]) -> Planned:
        """Later seeds keep the versions of rules that the first one had."""
        finished = (file.config for file in stored.values() if file.system == planned.name)
        begun = next(finished, None) or stored_config(self.folder / _RUNS / planned.label)
        return replace(planned, spec=as_begun(planned.spec, begun))


def _check_alike(planned: Sequence[Planned]) -> None:
    first = planned[0]
    for other in planned[1:]:
        keys = [key for key in ("final_split", "rouge_tokenizer") if other.spec.options[key] != first.spec.options[key]]
        if keys or (other.source != first.source and other.rows != first.rows):
            what = keys[0] if keys else "corpus"
            raise SummkitError(f"{first.name} and {other.name} differ in their {what}, so they can't share a table.")


def _check_stored(planned: Sequence[Planned], stored: Mapping[Path, ScoreFile]) -> None:
    specs, sources = {each.name: each.spec for each in planned}, {each.source for each in planned}
    for path, file in stored.items():
        if not file.config:
            continue
        if file.config["corpus"] not in sources and file.config.get("rows") != planned[0].rows:
            raise SummkitError(f"{path} is from other data. Choose another folder for this study with -o.")
        spec = specs.get(file.system or "")
        if spec is None:
            continue
        changes = list(differences(file.config, portable_config(spec), default_keys(spec), (*DATA_KEYS, CODE_KEY)))
        if changes := changes + ["the code of a plugin that it uses"] * has_other_code(file.config, spec):
            listed = "".join(f"\n  - {change}" for change in changes)
            raise SummkitError(
                f"{file.system} has changed since {path} was run:{listed}\n"
                "Give the changed experiment a name of its own, or choose another folder with -o."
            )


def _plan(
    experiment: str | Path, data: str | Given | None, overrides: Mapping[str, Any], plugins: Sequence[str | Path]
) -> Planned:
    spec = load_experiment(experiment, data, overrides, plugins)
    built = spec.build()
    if not (built.final_split and any(stage.cls.trains_summaries for stage in built.stages.values())):
        raise SummkitError(f"{experiment} scores no summaries at its end, so a study has nothing to tabulate.")
    return Planned(Path(experiment).stem, spec, source_digest(built.data, bool(built.teacher)))


def _seeded(spec: Spec[Experiment], seed: int) -> Spec[Experiment]:
    return resolve(Experiment, spec.config(), {"seed": seed})
