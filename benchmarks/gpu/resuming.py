"""A run that is interrupted in each stage and resumed, beside an unbroken one. With `deterministic` they are equal."""

import shutil
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from torch import Tensor

from benchmarks.gpu.rows import show
from benchmarks.gpu.training import FAMILIES, experiment, parser_of
from summkit.config import Spec
from summkit.training.experiment import Experiment
from summkit.training.monitor import Silent
from summkit.training.setup import Setup, prepare_corpus
from summkit.training.train import fit

_STEPS = 12
_BRIEF = {"validation_limit": 8, "rouge_limit": 2}


class Interrupting(Silent):
    """Interrupts halfway through each stage."""

    def validated(self, label: str, metrics: Mapping[str, float], best: bool) -> None:
        done, _, steps = label.rpartition(" ")[2].partition("/")
        if done != steps:
            raise KeyboardInterrupt


def last_weights(spec: Spec[Experiment], run: Path, monitor: Silent) -> dict[str, Tensor]:
    """Train to the end, with a new model after each interruption."""
    run.mkdir(parents=True)
    corpus = prepare_corpus(spec.build())
    while True:
        setup = Setup.build(spec.build(), corpus)
        setup.prepare(quiet=True)
        with suppress(KeyboardInterrupt):
            fit(setup, run, monitor)
            shutil.rmtree(run)
            return setup.model.state_dict()


def main() -> None:
    options = parser_of(__doc__, FAMILIES).parse_args()
    steps, gaps = 2 if options.quick else _STEPS, {}
    plan = {"max_steps": steps, "validate_every": steps // 2, "hand_over": "last"}
    for deterministic in (True, False):
        spec = experiment(options.family, options, 1, plan, _BRIEF | {"deterministic": deterministic})
        started = time.monotonic()
        unbroken, resumed = (last_weights(spec, options.folder / "run", each) for each in (Silent(), Interrupting()))
        gaps[deterministic] = max(float((unbroken[name].double() - resumed[name]).abs().max()) for name in unbroken)
        print(f"Both runs took {time.monotonic() - started:.0f} seconds.")
    exact, usual = (f"weights differ by up to {gap:.0e}" if gap else "equal to the bit" for gap in gaps.values())
    show(f"`{FAMILIES[options.family]}`, resumed and unbroken", f"{exact} with `deterministic`; {usual} without")
    sys.exit("The resumed run differs from the unbroken one." if gaps[True] else 0)


if __name__ == "__main__":
    main()
