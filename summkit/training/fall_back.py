"""Keeping a simpler model in the place of a network that is not clearly better."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from summkit.config.validation import resolve
from summkit.runtime import console
from summkit.runtime.devices.hardware import Hardware
from summkit.summarizer import Summarizer
from summkit.summarizer.models.loading import load_summarizer
from summkit.summarizer.models.locations import ARCHIVE_FOLDER, NETWORK_FOLDER
from summkit.training.group import Group
from summkit.training.light.contest import Contest
from summkit.training.loop import Loop
from summkit.training.monitor import Silent
from summkit.training.results.choice import Choice
from summkit.training.results.final_scores import drivers_device
from summkit.training.setup import Setup


def fall_back(setup: Setup, run: Path) -> Choice:
    """Compare the run's network with the light model and the default method, and make the best the run's archive."""
    experiment = setup.experiment
    device = drivers_device(experiment.device)

    def network(held_out: Sequence[int]) -> Summarizer:
        if not held_out:
            return load_summarizer(run, device=device, precision=experiment.precision)
        fold = Setup.build(replace(experiment, keep_best=1), setup.corpus.without(held_out))
        fold.prepare(quiet=True)
        fold.model.place(Hardware.choose(device, experiment.precision))
        with TemporaryDirectory() as scratch:
            Loop(fold, Path(scratch), Group(), Silent()).run()
            return load_summarizer(scratch, device=device, precision=experiment.precision)

    shared = {name: value for name, value in experiment.model.config().items() if name in ("readable", "splitter")}
    contest = Contest(setup, resolve(Summarizer, {"type": "light"} | shared))
    if folds := len(contest.rounds) - 1:
        console.note(f"The validation split is too small to choose by, so the network trains on {folds} fold(s) too.")
    choice = contest.run(network)
    if choice.kept != "network":
        (run / ARCHIVE_FOLDER).rename(run / NETWORK_FOLDER)
        contest.archive(choice, run / ARCHIVE_FOLDER)
    return choice


def restore_network(run: Path) -> None:
    """Undo an earlier choice, so that a resumed run goes on with its network and chooses again."""
    if (run / NETWORK_FOLDER).is_dir():
        shutil.rmtree(run / ARCHIVE_FOLDER, ignore_errors=True)
        (run / NETWORK_FOLDER).rename(run / ARCHIVE_FOLDER)
