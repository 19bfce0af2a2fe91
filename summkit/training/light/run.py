"""A whole run of the light model."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from summkit.config import Count, Spec
from summkit.data.held import HeldCorpus
from summkit.summarizer.models.locations import ARCHIVE_FOLDER
from summkit.training import statistics
from summkit.training.base import BaseExperiment, BaseSetup
from summkit.training.card import write_final_cards
from summkit.training.light.contest import MAX_PAIRS, Contest
from summkit.training.results.writing import Results
from summkit.training.run_folder import Run, check_folder, occupy
from summkit.training.trackers.feeding import tracking


@dataclass(kw_only=True)
class LightExperiment(BaseExperiment):
    """An experiment that trains the light model, on the CPU and on at most `max_pairs` documents."""

    max_pairs: Count = MAX_PAIRS


@dataclass(frozen=True)
class LightSetup(BaseSetup):
    experiment: LightExperiment

    @classmethod
    def read(cls, experiment: LightExperiment, endpoint: str | None) -> "LightSetup":
        """Read the data, and say what will be left out."""
        splitter, cache = experiment.model.options["splitter"].build(), experiment.cache_folder
        with experiment.teaching(endpoint) as teacher:
            corpus = HeldCorpus(experiment.data, splitter, cache, teacher, experiment.language, experiment.max_pairs)
        statistics.describe_data(setup := cls(experiment, corpus))
        return setup

    def plan(self) -> Iterator[str]:
        yield "The run fits the light model, and keeps it if it beats the default method on held-out documents."


def train_light(spec: Spec[LightExperiment], folder: Path, resume: bool, endpoint: str | None) -> Run:
    """Train and score a run. It takes seconds, so resuming one repeats it."""
    check_folder(folder, spec, resume)
    experiment, started = spec.build(), time.monotonic()
    setup = LightSetup.read(experiment, endpoint)
    statistics.announce_run(setup)
    with occupy(folder, spec, setup.corpus, resume), tracking(experiment.trackers, spec, folder):
        contest = Contest(setup, experiment.model, experiment.max_pairs)
        contest.archive(choice := contest.run(), folder / ARCHIVE_FOLDER)
        del contest  # Scoring needs the memory.
        seconds = round(time.monotonic() - started, 1)
        results = Results(setup, folder, choice, hardware="cpu", training_seconds=seconds, best=None)
        results.score(spec, device="cpu")
        results.write()
        write_final_cards(setup, folder)
    return Run(folder)
