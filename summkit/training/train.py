"""A whole run, from a checked experiment to its results."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from statistics import fmean
from typing import Any

from summkit.config import Spec
from summkit.metrics.rouge import MEASURES
from summkit.runtime import console
from summkit.runtime.devices.hardware import Hardware, deterministic, keep_freed_memory
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.processes import Map
from summkit.summarizer.models.loading import load_summarizer
from summkit.topics.description import TopicReport
from summkit.training import statistics
from summkit.training.card import write_final_cards
from summkit.training.checkpoints import last_position
from summkit.training.experiment import Experiment
from summkit.training.fall_back import fall_back, restore_network
from summkit.training.group import Group
from summkit.training.loop import Loop
from summkit.training.monitor import Monitor
from summkit.training.results.choice import Choice
from summkit.training.results.writing import Results
from summkit.training.run_folder import Run, occupy
from summkit.training.setup import Setup, prepare_corpus
from summkit.training.trackers.feeding import tracking


def set_up(spec: Spec[Experiment], map_function: Map = map, endpoint: str | None = None) -> Setup:
    """Read the data and build the model, and say what will be left out."""
    experiment = spec.build()
    setup = Setup.build(experiment, prepare_corpus(experiment, map_function, endpoint))
    statistics.describe_data(setup)
    return setup


def fit(
    setup: Setup, run: Path, monitor: Monitor | None = None, group: Group = Group(), device: str | None = None
) -> None:
    """Run the loop in this process."""
    keep_freed_memory()
    setup.model.place(Hardware.choose(device or setup.experiment.device, setup.experiment.precision))
    with deterministic() if setup.experiment.deterministic else nullcontext():
        Loop(setup, run, group, monitor or Monitor()).run()


def train(
    spec: Spec[Experiment],
    setup: Setup,
    run: Path,
    resume: bool,
    launch: Callable[[Setup, Path], None] = fit,
    workers: Map | None = None,
) -> Run:
    """Train and score a run. `launch` runs the loop, here or on workers. `workers` maps over those, for the scoring."""
    statistics.announce_run(setup)
    setup.prepare()
    with occupy(run, spec, setup.corpus, resume), tracking(setup.experiment.trackers, spec, run):
        try:
            restore_network(run)
            launch(setup, run)
            choice = fall_back(setup, run) if setup.experiment.falls_back else None
        except KeyboardInterrupt:
            console.note(f"Interrupted. Add {option('resume', True)} to continue {run} from its last checkpoint.")
            raise
        except OSError as error:
            advice = f"Once that is fixed, add {option('resume', True)} to continue."
            raise SummkitError(f"Training stopped: {error}. {advice}") from error
        conclude(setup, spec, run, run, workers, choice)
    return Run(run)


def conclude(
    setup: Setup,
    spec: Spec[Experiment],
    folder: Path,
    run: Path,
    workers: Map | None = None,
    choice: Choice | None = None,
    **more: Any,
) -> None:
    """Write the results of the archive in `folder`. `run` has its checkpoints: for a search, it is the best trial."""
    position = last_position(run)
    assert position is not None
    best = {key: position.best[0][key] for key in ("stage", "step", "metrics")} if position.best else None
    results = Results(setup, folder, choice, hardware=position.hardware, training_seconds=position.seconds, best=best)
    if best:
        files = position.best_files(run.absolute()) if not choice or choice.kept == "network" else []
        others = results.score(spec, setup.experiment.device, workers, files[1:])
        if others:
            kept = [results.figures["scores"]["model"], *others]
            more["checkpoints"] = [
                {"stage": entry["stage"], "step": entry["step"], "scores": scores}
                for entry, scores in zip(position.best, kept, strict=True)
            ]
            more["checkpoint_mean"] = {key: fmean(each[key] for each in kept) for key in (*MEASURES, "words")}
    if setup.model.topic_model:
        model = results.model or load_summarizer(folder, device="cpu")
        results.details["topics"] = TopicReport(model, str(folder)).top_words()
    results.write(**more)
    last = {"stage": list(setup.stages)[position.stage], "step": position.step}
    write_final_cards(setup, folder, last)
