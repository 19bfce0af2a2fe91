"""Training several experiments over several seeds, keeping each run's scores in a small file."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from summkit.api.jobs.launching import launch
from summkit.api.jobs.run import check_hardware
from summkit.api.jobs.study_scores import RunScores
from summkit.config import Spec
from summkit.config.changes import default_keys, differences
from summkit.config.migration import FORMAT_VERSION
from summkit.config.plugin_code import CODE_KEY
from summkit.config.validation import resolve
from summkit.data.identity import open_reader, read_rows_digest, source_digest
from summkit.metrics.scoring.comparison import check_baseline
from summkit.metrics.scoring.score_file import DATA_KEYS, ScoreFile
from summkit.metrics.scoring.scores import Scores
from summkit.metrics.scoring.study_folder import STUDY_RUNS, StudyFolder
from summkit.metrics.scoring.systems import BASELINES
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option, setting
from summkit.training.experiment import Experiment
from summkit.training.reading import resolve_experiment
from summkit.training.run_folder import continuing, earlier_config, has_other_code, portable_config
from summkit.training.run_tables import CHOICES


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
        self.folder, names = folder, [Path(experiment).stem for experiment in experiments]
        if len(set(names)) < len(names):
            raise SummkitError("Two experiments have the same name. Rename one of their files.")
        if folder.is_file():
            raise SummkitError(f"{folder} is a file. Choose a folder for the study with {option('output')}.")
        systems = StudyFolder(folder).systems()
        self.stored = {path: file for each in systems if each.role == "experiment" for path, file in each.runs.items()}
        self.specs = {name: self._check(name, *read(each)) for name, each in zip(names, experiments, strict=True)}
        self.networks = [name for name, spec in self.specs.items() if spec.cls is Experiment]
        _check_comparable(self.specs, self.stored)
        self.baseline = baseline or names[0]
        coming = (BASELINES[key] for key in ("lead_3", "default_method", "oracle"))
        check_baseline(self.baseline, [*names, *coming, *(each.name for each in systems)])
        self.count = seeds * len(names)
        self.unfinished = {
            f"{name}.seed{seed}": (name, resolve(spec.cls, spec.config(), {"seed": seed}))
            for seed in range(1, seeds + 1)  # Seed by seed, so that a study that is cut short has every system.
            for name, spec in self.specs.items()
            if not (folder / f"{name}.seed{seed}.json").exists()
        }

    def run(self, workers: int | None, address: str | None, metrics: Sequence[str]) -> StudyFolder:
        """Train what is left, and bring the folder's scores up to date, from whichever command they came."""
        Scores(more=metrics, documents=True)  # So that a mistyped name is found now.
        for name, spec in self.unfinished.values():
            if name in self.networks:
                check_hardware(spec.build(), workers, address)
        runs, left = self.folder / STUDY_RUNS, len(self.unfinished)
        console.note(f"Runs: {self.count}, of which {self.count - left} have finished.")
        StudyFolder(self.folder).put_first(list(self.specs))
        for number, (label, (name, spec)) in enumerate(self.unfinished.items(), start=1):
            console.note(f"\nRun {number} of {left}: {label}")
            runs.mkdir(parents=True, exist_ok=True)
            (runs / ".gitignore").write_text("*\n")  # They are large, and quote the corpus.
            on_ray = (workers, address) if name in self.networks else (None, None)
            run = launch(spec, runs / label, True, *on_ray, None)
            if name in self.networks and (kept := run.results.get("choice", {}).get("kept", "network")) != "network":
                advice = f"To compare networks, add {setting('fall_back', False)}."
                console.warn(f"{label} kept {CHOICES[kept]}, so those are its scores. {advice}")
            RunScores(self.folder, label, name).store(is_first=number == 1 and not self.stored)
        for experiment in StudyFolder(self.folder).experiments:
            spec = self.specs.get(experiment.name) or next(iter(self.specs.values()))
            for path in experiment.runs:
                RunScores(self.folder, path.stem, experiment.name).complete(metrics, spec)
        return StudyFolder(self.folder)

    def _check(self, name: str, config: dict[str, Any], overrides: dict[str, Any]) -> Spec[Experiment]:
        if "seed" in overrides:
            raise SummkitError(f"A study runs the seeds 1 to N. Use {option('seeds')}, and don't set seed.")
        spec = resolve_experiment(config, overrides)
        stages = [each for each in spec.options.get("stages", {}).values() if each]  # The light model has none.
        if not spec.options["final_split"] or (stages and not any(each.cls.trains_summaries for each in stages)):
            raise SummkitError(f"{name} scores no summaries at its end, so a study has nothing to tabulate.")
        own = (file for file in self.stored.values() if file.system == name)
        earlier = next((file.config for file in own if file.first_format < FORMAT_VERSION), None)
        return continuing(earlier or earlier_config(self.folder / STUDY_RUNS / f"{name}.seed1"), spec, overrides)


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
