"""Training inside one of Ray Tune's trials."""

import traceback
from collections.abc import Mapping
from pathlib import Path

import torch
from ray import tune

from summkit.config import Spec
from summkit.data.corpus import Corpus
from summkit.runtime.devices.resources import Workers
from summkit.runtime.errors import SummkitError
from summkit.training.distributed.training import fit_on_workers
from summkit.training.experiment import Experiment
from summkit.training.monitor import Silent
from summkit.training.search.trials import best_so_far
from summkit.training.setup import Setup
from summkit.training.train import fit, train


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
        train(spec, Setup.build(spec.build(), Corpus(corpus)), run, resume=True, launch=launch)
        if not best_so_far(run, reporter.metric):
            raise SummkitError("No stage validated summaries, so the trial has no score.")
        status, cause = "stopped" if reporter.wants_stop() else "finished", None
    except SummkitError as error:
        status, cause = "failed", str(error)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        status, cause = "failed", f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
    tune.report({"status": status, "cause": cause})
