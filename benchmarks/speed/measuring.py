"""Timing one implementation once, in a process of its own."""

import multiprocessing
import resource
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Job:
    """What an implementation returns once it has loaded and warmed up. Only `run` is timed."""

    run: Callable[[], dict[str, float] | None]
    """May return figures that show the quality of its work."""
    units: float
    arithmetic: str | None = None
    """The precision of its matrix products, if their rate is wanted."""


@dataclass(frozen=True)
class Measurement:
    seconds: float
    units: float
    peak_bytes: int
    figures: dict[str, float] = field(default_factory=dict)
    limit_share: float | None = None


def measure(implementation: str, options: Namespace, turn: int, counting: bool) -> Measurement:
    """The implementation is a function of the options and the turn, which returns a `Job`.

    With `counting`, the job is then run again, untimed, to count its arithmetic.
    """
    return apart("measuring._measure", implementation, options, turn, counting)


def apart(function: str, *arguments: Any) -> Any:
    """Call this package's `module.function` where it gains nothing from earlier imports, caches or settings."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_call, function, *arguments).result()


def _call(function: str, *arguments: Any) -> Any:
    module, name = function.split(".")
    return getattr(import_module(f"{__package__}.{module}"), name)(*arguments)


def _measure(implementation: str, options: Namespace, turn: int, counting: bool) -> Measurement:
    job = _call(implementation, options, turn)
    gpu = _gpu()
    if gpu:
        gpu.synchronize()
    started = time.perf_counter()
    figures = job.run() or {}
    if gpu:
        gpu.synchronize()
    seconds = time.perf_counter() - started
    resident = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    peak = gpu.max_memory_allocated() if gpu else resident * (1 if sys.platform == "darwin" else 1024)
    share = None
    if counting and job.arithmetic and not gpu:
        from benchmarks.speed.arithmetic import Operations

        with Operations() as operations:
            job.run()
        share = operations.count / seconds / options.limits[job.arithmetic]
    return Measurement(seconds, job.units, peak, figures, share)


def _gpu() -> Any:
    torch = sys.modules.get("torch")
    return torch.cuda if torch and torch.cuda.is_initialized() else None
