"""Running a search's trials with Ray Tune."""

import logging
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from ray import tune
from ray.tune.schedulers import ASHAScheduler

from summkit.config import Spec
from summkit.config.overrides import format_overrides
from summkit.data.corpus import Corpus
from summkit.runtime import console
from summkit.runtime.devices.resources import Workers
from summkit.runtime.environment import environment
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.remote_call import RemoteCall
from summkit.training.card import write_final_cards
from summkit.training.distributed.training import fit_on_workers
from summkit.training.experiment import Experiment
from summkit.training.monitor import Silent
from summkit.training.run_folder import stored_config
from summkit.training.search.proposals import Proposals
from summkit.training.search.settings import Asha
from summkit.training.search.trials import Trial, best_so_far, read_trials
from summkit.training.setup import Setup
from summkit.training.trackers.base import Status, Tracker
from summkit.training.trackers.feeding import Feeds
from summkit.training.train import fit, train

_TRACKED_AS: dict[str, Status] = {
    "running": "interrupted",
    "finished": "finished",
    "stopped": "finished",
    "failed": "failed",
}


@dataclass(frozen=True)
class SearchPlan:
    folder: Path
    metric: str
    workers: Workers
    concurrent: int
    proposals: Proposals
    prepare: Callable[[Trial], tuple[Spec[Experiment], Path]]
    """Gives a trial's experiment, and the folder of its corpus."""
    trackers: Sequence[Spec[Tracker]]


def run_trials(plan: SearchPlan) -> None:
    """Run every trial that has not ended yet."""
    searcher = _Searcher(plan)
    tracking = _Tracking(searcher)
    tracking.catch_up()
    if not searcher.left:
        return
    workers = plan.workers
    # With several workers the trial only drives Ray Train, which asks for the cores and GPUs itself.
    needs = {"CPU": workers.threads, "GPU": int(workers.on_gpus)} if workers.count == 1 else {"memory": 1}
    asha = plan.proposals.search.asha
    tuner = tune.Tuner(
        tune.with_resources(lambda config: config["call"].open(), tune.PlacementGroupFactory([needs])),
        tune_config=tune.TuneConfig(
            search_alg=searcher,
            scheduler=asha and _GentleAsha(asha, searcher),
            num_samples=searcher.left,
            max_concurrent_trials=plan.concurrent,
            reuse_actors=True,  # A new process would spend seconds importing torch again.
            trial_dirname_creator=lambda trial: trial.trial_id,
        ),
        run_config=tune.RunConfig(storage_path=str(plan.folder / ".ray"), verbose=0, callbacks=[tracking]),
    )
    logging.getLogger("ray.tune").setLevel(logging.CRITICAL)
    settings = {
        "RAY_AIR_NEW_OUTPUT": "0",  # That one prints a banner among our results, however quiet it is told to be.
        "TUNE_DISABLE_SIGINT_HANDLER": "1",  # Tune would take Ctrl-C, and return as if the search had ended.
        "TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1",
        "TUNE_DISABLE_STRICT_METRIC_CHECKING": "1",
    }
    try:
        with environment(settings):
            tuner.fit()
    finally:
        tracking.end()
    if left := searcher.left:
        raise SummkitError(f"The search ended with {left} trial(s) to go. Add {option('resume', True)} to continue it.")


class _Searcher(tune.search.Searcher):
    """Hands Tune the unfinished trials, then new ones, and keeps their files up to date.

    Those files are its whole state, so it has no `save`, and Tune's periodic checkpoints pass it over.
    """

    def __init__(self, plan: SearchPlan) -> None:
        super().__init__()
        self.plan = plan
        known = read_trials(plan.folder)
        for trial in known:
            plan.proposals.recall(trial)
        # A failure may have had a passing cause, such as a full disk, so resuming tries those again.
        self.unfinished = [trial for trial in known if trial.status in ("running", "failed")]
        self.ended = [trial for trial in known if trial not in self.unfinished]
        for trial in self.ended:
            self._learn(trial)
        self.new_numbers = list(range(len(known) + 1, plan.proposals.search.trials + 1))
        self.running: dict[str, Trial] = {}

    @property
    def left(self) -> int:
        return len(self.unfinished) + len(self.new_numbers) + len(self.running)

    def stop_file(self, trial: Trial) -> Path:
        return trial.folder(self.plan.folder) / ".stop"

    def suggest(self, trial_id: str) -> Any:
        while self.unfinished or self.new_numbers:
            trial = self.unfinished.pop(0) if self.unfinished else self.plan.proposals.propose(self.new_numbers.pop(0))
            trial.status, trial.error = "running", None
            trial.save(self.plan.folder)
            try:
                spec, corpus = self.plan.prepare(trial)
            except SummkitError as error:
                self._end(trial, "failed", str(error))
                continue
            console.note(f"Trial {trial.number} starts: {format_overrides(trial.settings)}")
            self.running[trial_id] = trial
            return {"call": RemoteCall(run_trial, spec, corpus, self.stop_file(trial), self.plan.workers)}
        return self.FINISHED

    def _end(self, trial: Trial, status: Any, error: str | None = None) -> None:
        trial.status, trial.error = status, error
        trial.save(self.plan.folder)
        self.stop_file(trial).unlink(missing_ok=True)
        score = self._learn(trial)
        figure = error or (f"{self.plan.metric} {abs(score):.2f}" if score is not None else "no validation")
        console.note(f"Trial {trial.number} {status}: {figure}")

    def _learn(self, trial: Trial) -> float | None:
        best = trial.best(self.plan.folder) if trial.status != "failed" else None
        score = best["score"] if best else None
        self.plan.proposals.learn(trial, score)
        return score

    def on_trial_complete(self, trial_id: str, result: Any = None, error: bool = False) -> None:
        lost = "failed", "Its process was lost. It may have run out of memory."
        self._end(self.running.pop(trial_id), *(lost if error else (result["status"], result["cause"])))


class _Tracking(tune.Callback):
    """Gives each trial a run in the trackers. They are fed from here, so no other node needs their settings."""

    def __init__(self, searcher: _Searcher) -> None:
        self.searcher = searcher
        self.open: dict[int, tuple[Trial, Feeds]] = {}

    def catch_up(self) -> None:
        """Send the trials that ended earlier to any tracker that is new, or that was down."""
        for trial in self.searcher.ended:
            self._begin(trial, again=False)
            self.end()

    def on_step_end(self, *_: Any, **__: Any) -> None:
        for trial in self.searcher.running.values():
            self._begin(trial)
        self.end([number for number, (trial, _) in self.open.items() if trial.status != "running"])

    def end(self, numbers: Sequence[int] | None = None) -> None:
        for trial, feeds in map(self.open.pop, list(self.open) if numbers is None else numbers):
            feeds.end(_TRACKED_AS[trial.status])

    def _begin(self, trial: Trial, again: bool = True) -> None:
        plan = self.searcher.plan
        folder = trial.folder(plan.folder)
        if trial.number not in self.open and (config := stored_config(folder)):  # A run begins in an empty folder.
            name = f"{plan.folder.resolve().name}/{folder.name}"
            self.open[trial.number] = trial, Feeds(plan.trackers, config, folder, name, again)


class _GentleAsha(ASHAScheduler):
    """Asks a trial to stop, where Tune would kill it and leave its workers holding their cores."""

    def __init__(self, asha: Asha, searcher: _Searcher) -> None:
        super().__init__("validations", "score", "max", 10**6, asha.grace, asha.reduction)
        self.searcher = searcher
        # A resumed search holds new trials to the standard that the ended ones set.
        for trial in searcher.ended:
            earlier = SimpleNamespace(trial_id=f"earlier-{trial.number}")
            self.on_trial_add(None, earlier)
            for count, score in enumerate(best_so_far(trial.folder(searcher.plan.folder), searcher.plan.metric), 1):
                super().on_trial_result(None, earlier, {"validations": count, "score": score})

    def on_trial_result(self, tune_controller: Any, trial: Any, result: dict[str, Any]) -> str:
        if super().on_trial_result(tune_controller, trial, result) == self.STOP:
            self.searcher.stop_file(self.searcher.running[trial.trial_id]).touch()
        return self.CONTINUE


class _Reporter(Silent):
    """Tells Tune the best score so far, and passes on its request to stop."""

    def __init__(self, stop_file: Path, metric: str) -> None:
        self.stop_file = stop_file
        self.metric = metric
        self.reported = 0

    def wants_stop(self) -> bool:
        return self.stop_file.exists()

    def validated(self, label: str, metrics: Mapping[str, float], best: bool) -> None:
        for score in best_so_far(self.stop_file.parent, self.metric)[self.reported :]:
            self.reported += 1
            tune.report({"validations": self.reported, "score": score})


def run_trial(spec: Spec[Experiment], corpus: Path, stop_file: Path, workers: Workers) -> None:
    """Train in the folder of `stop_file`, and report how it ended."""
    torch.set_num_threads(workers.threads)
    run, reporter = stop_file.parent, _Reporter(stop_file, spec.options["metric"])

    def launch(setup: Setup, folder: Path) -> None:
        if workers.count == 1:
            fit(setup, folder, reporter)
        else:
            fit_on_workers(spec, corpus, folder, workers, reporter)

    try:
        train(spec, setup := Setup.build(spec.build(), Corpus(corpus)), run, resume=True, launch=launch)
        if not best_so_far(run, reporter.metric):
            raise SummkitError("No stage validated summaries, so the trial has no score.")
        status, cause = "stopped" if reporter.wants_stop() else "finished", None
        if status == "stopped":
            write_final_cards(setup, run, stopped=True)
    except SummkitError as error:
        status, cause = "failed", str(error)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        status, cause = "failed", f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
    tune.report({"status": status, "cause": cause})
