"""A whole search, from an experiment with a `search` block to its best model."""

import shutil
from collections.abc import Iterator
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from typing import Any

from summkit.config import Spec
from summkit.config.overrides import flatten, format_overrides
from summkit.config.spec import to_json
from summkit.config.validation import resolve
from summkit.data.corpus import Corpus
from summkit.runtime import console
from summkit.runtime.devices.resources import Workers, check_process_group
from summkit.runtime.errors import ConfigError, SummkitError
from summkit.runtime.files import write_json
from summkit.training.checkpoints import Checkpoints, last_position
from summkit.training.distributed import cluster
from summkit.training.distributed.maps import ray_map
from summkit.training.experiment import Experiment
from summkit.training.forecast import announce
from summkit.training.results.summary import write_results
from summkit.training.run_folder import Run, as_begun, check_folder, occupy, stored_config
from summkit.training.search.proposals import proposals_for
from summkit.training.search.settings import Search
from summkit.training.search.trials import Trial, read_trials
from summkit.training.setup import Setup, prepare_corpus
from summkit.training.train import set_up

BEST_CONFIG_FILE = "best.json"

# Each trial holds a model and its optimizer, so on CPUs memory runs out before cores do.
_MOST_CONCURRENT_ON_CPUS = 4
_CHECKED_POINTS = 20


class Tuning:
    def __init__(self, config: dict[str, Any], overrides: dict[str, Any]) -> None:
        """Checks the experiment and its space, without reading any data."""
        self.config = config
        self.overrides = overrides
        self._begun: dict[str, Any] | None = None
        self._corpora: dict[str, Corpus] = {}
        self.spec = resolve(Experiment, config, overrides)
        self.experiment = self.spec.build()
        if self.experiment.search is None:
            raise SummkitError("The experiment has no search block. For an example, run: summkit init tune_tae")
        self.search: Search = self.experiment.search.build()
        # One bad value only fails its own trial. If nothing works, the space itself is mistaken.
        problems: dict[str, None] = {}
        for number in range(1, _CHECKED_POINTS + 1):
            trial = Trial(number, self.search.point(number, self.experiment.seed))
            try:
                self.configure(trial)
                break
            except ConfigError as error:
                problems = problems or dict.fromkeys(f"search.space: {problem}" for problem in error.problems)
        else:
            raise ConfigError(list(problems))
        for key in sorted(dict(flatten(trial.settings)).keys() & dict(flatten(overrides)).keys()):
            console.warn(f"{key} is in the search space, whose values replace the one that you set.")
        if self.search.method != "optuna" and self.search.trials < len(self.search.grid):
            console.warn(f"{self.search.trials} trial(s) cover only part of a grid of {len(self.search.grid)}.")

    def configure(self, trial: Trial, final: bool = False) -> Spec[Experiment]:
        """A trial's experiment. Only the final one may score the test split."""
        fixed: dict[str, Any] = {"search": None, "cache": self.spec.options["cache"]}
        if not final:
            fixed |= {"final_split": None, "cache": self.experiment.cache}
        overrides = {key: value for key, value in self.overrides.items() if key not in trial.settings}
        with redirect_stderr(StringIO()):  # Options that a searched type drops would be announced for every trial.
            spec = resolve(Experiment, self.config, overrides | trial.settings | fixed)
            return as_begun(spec, self._begun)

    def preview(self) -> Iterator[str]:
        proposals = proposals_for(self.search, self.experiment.seed)
        for number in range(1, self.search.trials + 1):
            yield f"Trial {number}: {format_overrides(proposals.propose(number).settings)}"

    def run(self, folder: Path, resume: bool, workers: int, address: str | None) -> Run:
        check_process_group(workers)
        self._begun = stored_config(folder) if resume else None
        spec = as_begun(self.spec, self._begun)
        experiment = spec.build()
        check_folder(folder, spec, resume, "tune")
        with cluster.connect(address, workers, experiment.device) as resources:
            from summkit.training.distributed.tuner import Plan, run_trials

            cluster.require_shared(folder.absolute(), *experiment.folders())
            on_gpus = resources.on_gpus(experiment.device)
            room = resources.capacity(experiment.device) // workers
            wanted = self.search.concurrent or (room if on_gpus else _MOST_CONCURRENT_ON_CPUS)
            concurrent = min(wanted, room, self.search.trials)
            each = Workers(workers, resources.threads(workers * concurrent, experiment.device), on_gpus)

            announce(experiment, resources.cpus, 0, training=False)
            setup = set_up(spec, ray_map(resources.cpus))
            setup.prepare()
            self._corpora[_corpus_settings(experiment)] = setup.corpus
            proposals = proposals_for(self.search, experiment.seed)
            plan = Plan(folder.absolute(), experiment.metric, each, concurrent, proposals, self._prepare)
            with occupy(folder, spec, setup.corpus, resume, "tune"):
                console.note(f"Searching with {self.search.trials} trial(s), {concurrent} at a time.")
                try:
                    run_trials(plan)
                except KeyboardInterrupt:
                    console.note(f"Interrupted. Add --resume to continue {folder}.")
                    raise
                finally:
                    shutil.rmtree(folder / ".ray", ignore_errors=True)
                self._conclude(folder)
        return Run(folder)

    def _prepare(self, trial: Trial) -> tuple[Spec[Experiment], Path]:
        spec = self.configure(trial)
        return spec, self._corpus(spec.build()).folder

    def _corpus(self, experiment: Experiment) -> Corpus:
        """Only this process reads the source, and only once for all the trials that split it alike."""
        settings = _corpus_settings(experiment)
        if settings not in self._corpora:
            self._corpora[settings] = prepare_corpus(experiment)
        return self._corpora[settings]

    def _conclude(self, folder: Path) -> None:
        trials = read_trials(folder)
        best = {trial.number: trial.best(folder) for trial in trials if trial.status != "failed"}
        scored = {number: entry for number, entry in best.items() if entry}
        if not scored:
            causes = "".join(f"\n  - trial {trial.number}: {trial.error}" for trial in trials)
            raise SummkitError(f"No trial gave a model.{causes}")
        trials.sort(key=lambda trial: -scored[trial.number]["score"] if trial.number in scored else float("inf"))
        rows = [
            {
                "trial": trial.number,
                "status": trial.status,
                "settings": dict(flatten(trial.settings)),
                "metrics": scored[trial.number]["metrics"] if trial.number in scored else None,
                "error": trial.error,
            }
            for trial in trials
        ]
        spec, run = self.configure(trials[0], final=True), trials[0].folder(folder)
        write_json(folder / BEST_CONFIG_FILE, spec.config())
        setup, position = Setup.build(spec.build(), self._corpus(spec.build())), last_position(run)
        assert position is not None
        checkpoints = Checkpoints(run, setup)
        Checkpoints(folder, setup).archive(checkpoints.best_weights(position))
        write_results(setup, spec, folder, position, checkpoints, metric=self.experiment.metric, trials=rows)


def _corpus_settings(experiment: Experiment) -> str:
    splitter = experiment.model.options["splitter"]
    return repr(to_json([experiment.data, splitter, experiment.teacher, experiment.language]))
