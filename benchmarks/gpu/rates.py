"""How many documents a second one card trains on, and where the time of a step goes."""

import argparse
import time
from collections.abc import Sequence
from statistics import median
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.autograd import DeviceType

from benchmarks.gpu.rows import show
from benchmarks.gpu.training import experiment, parser_of
from summkit.runtime.batching import prefetched, training_batches
from summkit.runtime.devices.hardware import Hardware, keep_freed_memory
from summkit.training.group import Group
from summkit.training.setup import Setup
from summkit.training.stages import Step
from summkit.training.train import set_up
from summkit.training.update import Updater


class Case(NamedTuple):
    stage: str
    batch_size: int
    precision: str = "auto"
    is_profiled: bool = False


CASES = {
    "tae": [
        case
        for stage in ("supervised", "actor_critic")
        for case in (Case(stage, 32, is_profiled=True), Case(stage, 32, "fp32"), Case(stage, 128), Case(stage, 256))
    ],
    "abstractor": [Case("supervised", 32, is_profiled=True), Case("supervised", 32, "fp32")],
}
_NAMES = {"tae": "TAE-TR", "abstractor": "flow abstractor"}
_DOCUMENTS_A_TURN = {"tae": 1536, "abstractor": 192}
_TURNS, _WARM_UP_STEPS, _PROFILED_STEPS, _SHOWN = 3, 6, 5, 10
_WAITS = ("cudaStreamSynchronize", "cudaEventSynchronize")
_ROOMY_BYTES = 30e9


class Steps:
    """Trains as the loop does, on new batches each time, but without its validations and checkpoints."""

    def __init__(self, setup: Setup, case: Case, device: str) -> None:
        setup.model.place(Hardware.choose(device, case.precision))
        stage = setup.stages[case.stage].to(setup.model.hardware.device).train()
        if stage.micro_batch_size and device == "cuda" and torch.cuda.mem_get_info()[1] > _ROOMY_BYTES:
            stage.micro_batch_size = case.batch_size
        self.dataset, self.updater = setup.corpus.dataset("train", stage.featurizers()), Updater(stage)
        epochs = (training_batches(self.dataset.sizes, case.batch_size, [epoch]) for epoch in range(1000))
        self.batches = (batch for epoch in epochs for batch in epoch)

    def take(self, count: int) -> float:
        """Take that many steps, and return the documents a second."""
        batches, started = [next(self.batches) for _ in range(count)], time.perf_counter()
        for passes in prefetched(self._collate, batches):
            self.updater.update(passes, Step(Group(), 0.5), 0.1)
        self.updater.read()  # This waits for the card, and raises if a loss is not finite.
        return sum(map(len, batches)) / (time.perf_counter() - started)

    def _collate(self, batch: np.ndarray) -> Sequence[Any]:
        return self.updater.collate([{name: each.copy() for name, each in self.dataset[row].items()} for row in batch])


def profile(steps: Steps, count: int, step_seconds: float) -> str:
    """Print the costliest operations, and return what the card does in a step, if there is a card."""
    with torch.profiler.profile() as profiler:
        steps.take(count)
    events = profiler.key_averages()
    kernels = [each for each in events if each.device_type == DeviceType.CUDA and not each.is_user_annotation]
    for clock, found in (("self_cpu_time_total", events), ("self_device_time_total", kernels)):
        print(f"  by {clock}: ms and calls a step")
        for each in sorted(found, key=lambda each: -getattr(each, clock))[:_SHOWN]:
            print(f"    {each.key[:80]:<82}{getattr(each, clock) / 1000 / count:>8.2f}{each.count / count:>8.1f}")
    if not kernels:
        return ""
    busy = sum(each.self_device_time_total for each in kernels) / 1e6 / count
    waits = sum(each.count for each in events if each.key in _WAITS) - 1  # One is for reading the figures.
    launched = f"{sum(each.count for each in kernels) / count:,.0f} kernels and {waits / count:.0f} waits"
    return f". A step of {1000 * step_seconds:.0f} ms has {launched}, and keeps the card busy for {1000 * busy:.0f} ms"


def measure(setup: Setup, case: Case, options: argparse.Namespace) -> None:
    case = case._replace(batch_size=2) if options.quick else case
    steps, count = Steps(setup, case, options.device), max(_DOCUMENTS_A_TURN[options.family] // case.batch_size, 10)
    steps.take(1 if options.quick else _WARM_UP_STEPS)
    rates = [steps.take(1 if options.quick else count) for _ in range(_TURNS)]
    name = f"{_NAMES[options.family]}, {case.stage.replace('_', '-')}, batch {case.batch_size}"
    result = f"{median(rates):,.0f} documents a second ({min(rates):,.0f} to {max(rates):,.0f})"
    if case.is_profiled:
        print(name)
        result += profile(steps, 1 if options.quick else _PROFILED_STEPS, case.batch_size / median(rates))
    show(f"{name}, {setup.model.hardware.precision}", result)


def main() -> None:
    options = parser_of(__doc__, CASES).parse_args()
    keep_freed_memory()
    setup = set_up(experiment(options.family, options, workers=1))
    setup.prepare()
    for case in CASES[options.family]:
        measure(setup, case, options)


if __name__ == "__main__":
    main()
