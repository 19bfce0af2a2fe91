"""A whole search, from an experiment with a `search` block to its best model."""

import shutil
from contextlib import redirect_stderr
from dataclasses import replace
from io import StringIO
from pathlib import Path
from typing import Any

from summkit.api.jobs.dry_run import preview
from summkit.config import Spec
from summkit.config.migration import original_settings
from summkit.config.overrides import flatten, format_overrides
from summkit.config.spec import to_json
from summkit.config.validation import resolve
from summkit.data.corpus import Corpus
from summkit.runtime import console
from summkit.runtime.devices.resources import Workers, check_process_group
from summkit.runtime.devices.tensors import load_tensors
from summkit.runtime.errors import ConfigError, SummkitError, option
from summkit.runtime.files import write_json
from summkit.training.checkpoints import last_position
from summkit.training.distributed import cluster
from summkit.training.distributed.maps import ray_map
from summkit.training.experiment import Experiment
from summkit.training.forecast import announce
from summkit.training.reading import resolve_experiment
from summkit.training.run_folder import Run, check_folder, continuing, earlier_config, occupy
from summkit.training.search.proposals import Proposals
from summkit.training.search.trials import Trial, read_trials
from summkit.training.setup import Setup, prepare_corpus
from summkit.training.statistics import Preview
from summkit.training.trackers.feeding import tracking
from summkit.training.train import conclude, set_up


class Tuning:
    def __init__(self, config: dict[str, Any], overrides: dict[str, Any], resumed: Path | None = None) -> None:
        """Check the experiment and its space, without reading any data."""
        today = resolve_experiment(config, overrides)
        if today.cls is not Experiment:
            raise SummkitError("The light model has no settings to search. Train it as it is.")
        self.spec = continuing(earlier_config(resumed), today, overrides)
        self.config, self.overrides = config, original_settings(self.spec.config(), today.config()) | overrides
        self._corpora: dict[str, Corpus] = {}
        self.experiment = self.spec.build()
        if self.experiment.search is None:
            raise SummkitError("The experiment has no search block. For an example, run: summkit init tune_tae")
        self.search = self.experiment.search.build()
        # One bad value only fails its own trial. If nothing works, the space itself is mistaken.
        problems = list[str]()
        for trial in map(Proposals(self.search, self.experiment.seed).propose, range(1, 21)):
            try:
                self.configure(trial)
                break
            except ConfigError as error:
                problems = problems or [f"search.space: {problem}" for problem in error.problems]
        else:
            raise ConfigError(problems)
        for key in sorted(dict(flatten(trial.settings)).keys() & dict(flatten(overrides)).keys()):
            console.warn(f"{key} is in the search space, whose values replace the one that you set.")
        if self.search.method != "optuna" and self.search.trials < len(self.search.grid):
            console.warn(f"{self.search.trials} trial(s) cover only part of a grid of {len(self.search.grid)}.")

    def configure(self, trial: Trial, final: bool = False) -> Spec[Experiment]:
        """Return a trial's experiment. Only the final one may score the test split."""
        fixed: dict[str, Any] = {"search": None, "cache": self.spec.options["cache"]}
        if not final:  # This process feeds each trial's trackers.
            fixed |= {"final_split": None, "cache": self.experiment.cache_folder, "trackers": []}
        overrides = {key: value for key, value in self.overrides.items() if key not in trial.settings}
        with redirect_stderr(StringIO()):  # Options that a searched type drops would be announced for every trial.
            return resolve(Experiment, self.config, overrides | trial.settings | fixed)

    def preview(self) -> Preview:
        trials = map(Proposals(self.search, self.experiment.seed).propose, range(1, self.search.trials + 1))
        found = preview(self.spec)
        return replace(found, plan=found.plan + [f"Trial {t.number}: {format_overrides(t.settings)}" for t in trials])

    def run(self, folder: Path, resume: bool, workers: int, address: str | None) -> Run:
        check_process_group(workers)
        spec, experiment = self.spec, self.experiment
        check_folder(folder, spec, resume, "tune")
        with cluster.connect(address, workers, experiment.device) as resources:
            from summkit.training.distributed.tuner import SearchPlan, run_trials

            cluster.require_shared(folder.absolute(), *experiment.folders())
            on_gpus = resources.on_gpus(experiment.device)
            room = resources.capacity(experiment.device) // workers
            # Each trial holds a model and its optimizer, so on CPUs memory runs out before cores do.
            concurrent = min(self.search.concurrent or (room if on_gpus else 4), room, self.search.trials)
            each = Workers(workers, resources.threads(workers * concurrent, experiment.device), on_gpus)

            announce(experiment, resources, training=False)
            setup = set_up(spec, ray_map(resources.cpus))
            setup.prepare()
            self._corpora[_corpus_settings(experiment)] = setup.corpus
            proposals = Proposals(self.search, experiment.seed)
            plan = SearchPlan(
                folder.absolute(), experiment.metric, each, concurrent, proposals, self._prepare, experiment.trackers
            )
            with occupy(folder, spec, setup.corpus, resume, "tune"), tracking(experiment.trackers, spec, folder):
                console.note(f"Searching with {self.search.trials} trial(s), {concurrent} at a time.")
                try:
                    run_trials(plan)
                except KeyboardInterrupt:
                    console.note(f"Interrupted. Add {option('resume', True)} to continue {folder}.")
                    raise
                finally:
                    shutil.rmtree(folder / ".ray", ignore_errors=True)
                self._conclude(folder)
        return Run(folder)

    def _prepare(self, trial: Trial) -> tuple[Spec[Experiment], Path]:
        spec = self.configure(trial)
        return spec, self._corpus(spec.build()).folder

    def _corpus(self, experiment: Experiment) -> Corpus:
        """Prepare a corpus in this process, once for all the trials that split the source alike."""
        settings = _corpus_settings(experiment)
        if settings not in self._corpora:
            self._corpora[settings] = prepare_corpus(experiment)
        return self._corpora[settings]

    def _conclude(self, folder: Path) -> None:
        trials = read_trials(folder)
        best = {trial.number: entry for trial in trials if trial.status != "failed" and (entry := trial.best(folder))}
        if not best:
            causes = "".join(f"\n  - trial {trial.number}: {trial.error}" for trial in trials)
            raise SummkitError(f"No trial gave a model.{causes}")
        trials.sort(key=lambda trial: -best[trial.number]["score"] if trial.number in best else float("inf"))
        rows = [
            {"trial": trial.number, "status": trial.status, "settings": dict(flatten(trial.settings))}
            | {"metrics": best.get(trial.number, {}).get("metrics"), "error": trial.error}
            for trial in trials
        ]
        spec, run = self.configure(trials[0], final=True), trials[0].folder(folder)
        write_json(folder / "best.json", spec.config())
        setup, position = Setup.build(spec.build(), self._corpus(spec.build())), last_position(run)
        assert position is not None
        setup.archive(folder, load_tensors(position.best_files(run)[0]), position.best[0])
        conclude(setup, spec, folder, run, metric=self.experiment.metric, trials=rows)


def _corpus_settings(experiment: Experiment) -> str:
    splitter = experiment.model.options["splitter"]
    return repr(to_json([experiment.data, splitter, experiment.teacher, experiment.language]))
