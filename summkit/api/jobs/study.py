"""Training several experiments over several seeds, keeping each run's scores in a small file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from summkit.api.jobs.launching import launch
from summkit.api.jobs.run import check_hardware
from summkit.config import Spec
from summkit.config.changes import default_keys, differences
from summkit.config.migration import FORMAT_VERSION, first_format
from summkit.config.plugin_code import CODE_KEY
from summkit.config.validation import resolve
from summkit.data.identity import open_reader, read_rows_digest, source_digest
from summkit.metrics.scoring.comparison import check_baseline, compare
from summkit.metrics.scoring.score_file import DATA_KEYS, ScoreFile
from summkit.metrics.scoring.systems import MODEL_SCORES, RUN_SCORES, System, gather_systems, stored_at
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option, setting
from summkit.runtime.files import read_json
from summkit.training.experiment import Experiment
from summkit.training.reading import resolve_experiment
from summkit.training.run_folder import continuing, earlier_config, has_other_code, portable_config
from summkit.training.run_tables import BASELINES, CHOICES, SHARED_BASELINES


class Study:
    def __init__(
        self,
        experiments: Sequence[str | Path],
        read: Callable[[str | Path], tuple[dict[str, Any], dict[str, Any]]],
        seeds: int,
        folder: Path,
        baseline: str | None = None,
    ) -> None:
        """Check everything that could otherwise fail hours later. `read` gives a config and its overrides."""
        self.folder, self.names = folder, [Path(experiment).stem for experiment in experiments]
        if len(set(self.names)) < len(self.names):
            raise SummkitError("Two experiments have the same name. Rename one of their files.")
        if folder.is_file():
            raise SummkitError(f"{folder} is a file. Choose a folder for the study with {option('output')}.")
        self.stored = {path: ScoreFile.read(path) for path in self._files()}
        specs = {name: self._check(name, *read(each)) for name, each in zip(self.names, experiments, strict=True)}
        _check_comparable(specs, self.stored)
        self.baseline = baseline or self.names[0]
        known = [*self.names, *(BASELINES[name] for name in SHARED_BASELINES), *(each.name for each in self._systems())]
        check_baseline(self.baseline, known)
        self.count = seeds * len(specs)
        self.unfinished = {
            f"{name}.seed{seed}": (name, resolve(spec.cls, spec.config(), {"seed": seed}))
            for seed in range(1, seeds + 1)  # Seed by seed, so that a study that is cut short has every system.
            for name, spec in specs.items()
            if not (folder / f"{name}.seed{seed}.json").exists()
        }

    def run(self, workers: int | None, address: str | None) -> dict[str, Any]:
        """Train what is left. Then compare all the scores in the folder, from whichever command they came."""
        runs, left = self.folder / "runs", len(self.unfinished)
        for _, spec in self.unfinished.values():
            if spec.cls is Experiment:
                check_hardware(spec.build(), workers, address)
        console.note(f"Runs: {self.count}, of which {self.count - left} have finished.")
        for number, (label, (name, spec)) in enumerate(self.unfinished.items(), start=1):
            console.note(f"\nRun {number} of {left}: {label}")
            runs.mkdir(parents=True, exist_ok=True)
            (runs / ".gitignore").write_text("*\n")  # They are large, and quote the corpus.
            on_ray = (workers, address) if spec.cls is Experiment else (None, None)
            run = launch(spec, runs / label, True, *on_ray, None)
            scores, kept = run.folder / RUN_SCORES, run.results.get("choice", {}).get("kept", "network")
            if spec.cls is Experiment and kept != "network":
                advice = f"To compare networks, add {setting('fall_back', False)}."
                console.warn(f"{label} kept {CHOICES[kept]}, so those are its scores. {advice}")
            for key in SHARED_BASELINES:
                stored = ScoreFile.read(scores / f"{key}.json")
                replace(stored, system=BASELINES[key]).brief().save(self.folder / f"{key}.json")
            replace(ScoreFile.read(scores / MODEL_SCORES), system=name).brief().save(self.folder / f"{label}.json")
        places = {BASELINES["lead_3"]: -2, BASELINES["oracle"]: len(self.names)}
        places |= {name: place for place, name in enumerate(self.names)}
        return compare(sorted(self._systems(), key=lambda system: places.get(system.name, -1)), self.baseline)

    def _files(self) -> list[Path]:
        return list(filter(ScoreFile.is_at, sorted(self.folder.glob("*.json"))))

    def _systems(self) -> list[System]:
        return gather_systems(run for path in self._files() for run in stored_at(path, "", ScoreFile.read))

    def _check(self, name: str, config: dict[str, Any], overrides: dict[str, Any]) -> Spec[Experiment]:
        if "seed" in overrides:
            raise SummkitError(f"A study runs the seeds 1 to N. Use {option('seeds')}, and don't set seed.")
        spec = resolve_experiment(config, overrides)
        stages = filter(None, spec.options["stages"].values()) if spec.cls is Experiment else None
        if not (spec.options["final_split"] and (stages is None or any(each.cls.trains_summaries for each in stages))):
            raise SummkitError(f"{name} scores no summaries at its end, so a study has nothing to tabulate.")
        own = (path for path, file in self.stored.items() if file.system == name)
        earlier = (self.stored[path].config for path in own if first_format(read_json(path)) < FORMAT_VERSION)
        return continuing(
            next(earlier, None) or earlier_config(self.folder / "runs" / f"{name}.seed1"), spec, overrides
        )


def _check_comparable(specs: Mapping[str, Spec[Experiment]], stored: Mapping[Path, ScoreFile]) -> None:
    """Refuse experiments that can't share a table with each other, or with the scores that are stored."""
    data = {name: (spec.options["data"], bool(spec.options["teacher"])) for name, spec in specs.items()}
    sources = {name: source_digest(*each) for name, each in data.items()}
    rows = cache(lambda name: read_rows_digest(open_reader(*data[name])))  # Slow, so only asked where the files differ.
    first, *others = specs
    for name in others:
        keys = [
            key for key in ("final_split", "rouge_tokenizer") if specs[name].options[key] != specs[first].options[key]
        ]
        if keys or (sources[name] != sources[first] and rows(name) != rows(first)):
            what = keys[0] if keys else "corpus"
            raise SummkitError(f"{first} and {name} differ in their {what}, so they can't share a table.")
    for path, file in stored.items():
        if not file.config:
            continue
        if file.config["corpus"] not in sources.values() and file.config.get("rows") != rows(first):
            raise SummkitError(
                f"{path} is from other data. Choose another folder for this study with {option('output')}."
            )
        if spec := specs.get(file.system or ""):
            changes = list(differences(file.config, portable_config(spec), default_keys(spec), (*DATA_KEYS, CODE_KEY)))
            if changes := changes + ["the code of a plugin that it uses"] * has_other_code(file.config, spec):
                listed = "".join(f"\n  - {change}" for change in changes)
                raise SummkitError(
                    f"{file.system} has changed since {path} was run:{listed}\n"
                    f"Give the changed experiment a name of its own, or choose another folder with {option('output')}."
                )
