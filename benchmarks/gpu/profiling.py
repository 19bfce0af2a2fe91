"""Where the time of TAE-TR's steps goes, on the news that benchmarks.speed has prepared."""

import argparse
import tempfile
import time
from pathlib import Path

import torch
from torch.autograd import DeviceType

from benchmarks.speed import extractor

_SHOWN = 12
_WAITS = ("cudaStreamSynchronize", "cudaEventSynchronize")


def profile(name: str, options: argparse.Namespace) -> None:
    job, steps = getattr(extractor, name)(options, 0), 3 * options.steps
    on_gpu = options.device == "cuda"
    with torch.profiler.profile() as profiler:
        started = time.perf_counter()
        job.run()  # It ends by reading its figures, which is one wait.
        seconds = time.perf_counter() - started
    events = profiler.key_averages()
    print(f"{name}: {1000 * seconds / steps:.1f} ms a step of {options.batch_size} documents, while profiled")
    if on_gpu:
        kernels = [each for each in events if each.device_type == DeviceType.CUDA]
        busy = sum(each.self_device_time_total for each in kernels) / 1e6 / seconds
        copies = sum(each.count for each in kernels if "HtoD" in each.key)
        waits = sum(each.count for each in events if each.key in _WAITS)
        launches = sum(each.count for each in kernels) / steps
        print(f"  the card is busy {busy:.0%} of the time, with {launches:.0f} kernels a step")
        print(f"  {steps} steps made {copies} copies to the card, and the host waited {waits} time(s)")
    for clock in ["self_cpu_time_total", *["self_device_time_total"] * on_gpu]:
        print(f"  by {clock}: ms and calls a step")
        for each in sorted(events, key=lambda each: -getattr(each, clock))[:_SHOWN]:
            print(f"    {each.key[:60]:<62}{getattr(each, clock) / 1000 / steps:>8.2f}{each.count / steps:>8.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prepared", type=Path, required=True)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--steps", type=int, default=10, help="a third of those that are profiled")
    parser.add_argument("--batch-size", type=int, default=32)
    with tempfile.TemporaryDirectory() as scratch:
        options = parser.parse_args(namespace=argparse.Namespace(precision="auto", scratch=Path(scratch)))
        for name in ("supervised", "actor_critic"):
            profile(name, options)


if __name__ == "__main__":
    main()
