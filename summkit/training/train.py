"""A whole run, from a checked experiment to its results."""

from collections.abc import Callable
from pathlib import Path

from summkit.config import Spec
from summkit.runtime import console
from summkit.runtime.devices.hardware import Hardware, keep_freed_memory
from summkit.runtime.errors import SummkitError
from summkit.runtime.processes import Map
from summkit.training import statistics
from summkit.training.checkpoints import Checkpoints, last_position
from summkit.training.experiment import Experiment
from summkit.training.group import Group
from summkit.training.loop import Loop
from summkit.training.monitor import Monitor
from summkit.training.results.summary import write_results
from summkit.training.run_folder import Run, occupy
from summkit.training.setup import Setup, prepare_corpus


def set_up(spec: Spec[Experiment], map_function: Map = map, endpoint: str | None = None) -> Setup:
    """Read the data and build the model, and say what will be left out."""
    experiment = spec.build()
    return described(Setup.build(experiment, prepare_corpus(experiment, map_function, endpoint)))


def described(setup: Setup) -> Setup:
    for omission in statistics.omissions(setup):
        console.note(omission)
    for doubt in statistics.doubts(setup):
        console.warn(doubt)
    return setup


def fit(
    setup: Setup, run: Path, monitor: Monitor | None = None, group: Group | None = None, device: str | None = None
) -> None:
    """Run the loop in this process."""
    keep_freed_memory()
    setup.model.place(Hardware.choose(device or setup.experiment.device, setup.experiment.precision))
    Loop(setup, run, group or Group(), monitor or Monitor()).run()


def train(
    spec: Spec[Experiment],
    setup: Setup,
    run: Path,
    resume: bool,
    launch: Callable[[Setup, Path], None] = fit,
    workers: Map | None = None,
) -> Run:
    """`launch` runs the loop, here or on workers. With those, `workers` maps over them for the closing table."""
    sizes = (f"{totals['documents']:,} {split}" for split, totals in setup.corpus.totals.items())
    console.note("\n".join([f"Documents: {', '.join(sizes)}.", *statistics.plan(setup)]))
    setup.prepare()
    with occupy(run, spec, setup.corpus, resume):
        try:
            launch(setup, run)
        except KeyboardInterrupt:
            console.note(f"Interrupted. Add --resume to continue {run} from its last checkpoint.")
            raise
        except OSError as error:
            raise SummkitError(f"Training stopped: {error}. Once that is fixed, add --resume to continue.") from error
        position = last_position(run)
        assert position is not None
        write_results(setup, spec, run, position, Checkpoints(run, setup), workers)
    return Run(run)
