"""A whole run, from a checked experiment to its results."""

from collections.abc import Callable
from pathlib import Path

from summkit import console
from summkit.config import Spec
from summkit.data.corpus import Map
from summkit.summarizer.hardware import Hardware, keep_freed_memory
from summkit.training import statistics
from summkit.training.experiment import Experiment
from summkit.training.group import Group
from summkit.training.loop import Loop, Observer
from summkit.training.results import write_results
from summkit.training.run_folder import Run, check_folder, occupy
from summkit.training.setup import Setup, prepare_corpus


def set_up(spec: Spec[Experiment], map_function: Map = map) -> Setup:
    """Read the data and build the model, and say what will be left out."""
    experiment = spec.build()
    setup = Setup.build(experiment, prepare_corpus(experiment, map_function))
    for omission in statistics.omissions(setup):
        console.note(omission)
    return setup


def fit(
    setup: Setup, run: Path, group: Group | None = None, observer: Observer | None = None, device: str | None = None
) -> None:
    """Run the loop in this process."""
    keep_freed_memory()
    group = group or Group()
    setup.model.place(Hardware.choose(device or setup.experiment.device, setup.experiment.precision))
    if group.leads:
        console.note(f"Training on {setup.model.hardware}" + (f", {group.size} workers." if group.size > 1 else "."))
    Loop(setup, run, group, observer).run()


def train(
    spec: Spec[Experiment],
    run: Path,
    resume: bool = False,
    launch: Callable[[Setup, Path], None] = fit,
    map_function: Map = map,
) -> Run:
    """`launch` runs the loop, here or on workers."""
    check_folder(run, spec.config(), resume)
    setup = set_up(spec, map_function)
    sizes = (f"{totals['documents']:,} {split}" for split, totals in setup.corpus.totals.items())
    console.note("\n".join([f"Documents: {', '.join(sizes)}.", *statistics.plan(setup)]))
    setup.prepare()
    with occupy(run, spec.config(), setup.corpus.folder.name, resume):
        launch(setup, run)
        write_results(setup, run)
    return Run(run)
