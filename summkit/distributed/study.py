"""Training several experiments over several seeds, keeping each run's scores in a small file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from summkit import console
from summkit.config import Spec
from summkit.config.validation import resolve
from summkit.data.corpus import source_digest
from summkit.distributed.launch import check_hardware, launch_training
from summkit.errors import SummkitError
from summkit.evaluation.baselines import BASELINES, SHARED_BASELINES
from summkit.evaluation.comparison import check_baseline, compare
from summkit.evaluation.score_file import ScoreFile
from summkit.evaluation.systems import MODEL_SCORES, RUN_SCORES, System, find_systems
from summkit.training.experiment import Experiment, load_experiment
from summkit.training.run_folder import differences, portable_config

_RUNS = "runs"


@dataclass(frozen=True)
class Planned:
    name: str
    spec: Spec[Experiment]
    config: dict[str, Any]

    @property
    def seed(self) -> int:
        return self.spec.options["seed"]

    @property
    def label(self) -> str:
        return f"{self.name}.seed{self.seed}"


class Study:
    def __init__(
        self,
        experiments: Sequence[str],
        seeds: int,
        folder: Path,
        data: str | None,
        overrides: Mapping[str, Any],
        plugins: Sequence[str],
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
        for key in ("corpus", "final_split", "rouge_tokenizer"):
            for other in firsts:
                if other.config[key] != firsts[0].config[key]:
                    raise SummkitError(
                        f"{firsts[0].name} and {other.name} differ in their {key}, so they can't share a table."
                    )
        # Seed by seed, so that a study that is cut short has every system.
        self.runs = [replace(each, spec=_seeded(each.spec, seed)) for seed in range(1, seeds + 1) for each in firsts]
        self._check_stored(firsts)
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
        return find_systems(list(map(str, self._stored())), ScoreFile.read)

    def _check_stored(self, planned: Sequence[Planned]) -> None:
        configs = {each.name: each.config for each in planned}
        for path in self._stored():
            stored = ScoreFile.read(path)
            if stored.config and stored.config["corpus"] != planned[0].config["corpus"]:
                raise SummkitError(f"{path} is from other data. Choose another folder for this study with -o.")
            if stored.system in configs and (changes := list(differences(stored.config, configs[stored.system]))):
                listed = "".join(f"\n  - {change}" for change in changes)
                raise SummkitError(
                    f"{stored.system} has changed since {path} was run:{listed}\n"
                    "Give the changed experiment a name of its own, or choose another folder with -o."
                )


def _plan(experiment: str, data: str | None, overrides: Mapping[str, Any], plugins: Sequence[str]) -> Planned:
    spec = load_experiment(experiment, data, overrides, plugins)
    built = spec.build()
    if not (built.final_split and any(stage.cls.trains_summaries for stage in built.stages.values())):
        raise SummkitError(f"{experiment} scores no summaries at its end, so a study has nothing to tabulate.")
    return Planned(Path(experiment).stem, spec, portable_config(spec.config(), source_digest(built.data)))


def _seeded(spec: Spec[Experiment], seed: int) -> Spec[Experiment]:
    return resolve(Experiment, spec.config(), {"seed": seed})
