"""Fitting workers to the cores and GPUs that there are."""

import platform
from collections.abc import Sequence
from dataclasses import dataclass

from summkit.runtime.errors import SummkitError, option

# More threads than this do little for one worker, and a shared cluster has other uses for them.
_MOST_THREADS = 8


@dataclass(frozen=True)
class Workers:
    count: int
    threads: int
    on_gpus: bool


@dataclass(frozen=True)
class Resources:
    nodes: Sequence[tuple[int, int]]
    """The cores and the GPUs of each node."""
    owner: str

    @property
    def cpus(self) -> int:
        return sum(cpus for cpus, _ in self.nodes)

    @property
    def gpus(self) -> int:
        return sum(gpus for _, gpus in self.nodes)

    @classmethod
    def local(cls) -> "Resources":
        import loky

        from summkit.runtime.devices.hardware import usable_gpus

        return cls([(loky.cpu_count(), usable_gpus())], "this machine")

    def on_gpus(self, device: str) -> bool:
        return device.startswith("cuda") or (device == "auto" and self.gpus > 0)

    def default_workers(self, device: str) -> int:
        """Count one worker for each GPU, unless a single GPU is named."""
        return max(self.gpus, 1) if device in ("auto", "cuda") else 1

    def capacity(self, device: str, threads: int = 1) -> int:
        """Count the workers of this size that fit."""
        on_gpus = self.on_gpus(device)
        return sum(min(cpus // threads, gpus) if on_gpus else cpus // threads for cpus, gpus in self.nodes)

    def require(self, workers: int, device: str) -> None:
        """Refuse at once what Ray would wait for forever."""
        if workers < 1:
            raise SummkitError(f"The number of workers must be at least 1, not {workers}.")
        if ":" in device:
            raise SummkitError(
                f"Each worker gets a GPU of its own, so '{device}' can't be named. "
                f"Use {option('device', 'cuda')}, and choose cards with CUDA_VISIBLE_DEVICES."
            )
        if workers > self.capacity(device):
            need = "a GPU and a core" if self.on_gpus(device) else "a core"
            fix = f"Lower {option('workers')}" + (f", or use {option('device', 'cpu')}" if self.on_gpus(device) else "")
            raise SummkitError(
                f"{workers} worker(s) were asked for, each with {need}, but {self.owner} has "
                f"{self.gpus} GPU(s) and {self.cpus} core(s). {fix}."
            )

    def threads(self, workers: int, device: str) -> int:
        """Return the most cores that each of `workers` can have."""
        return max(size for size in range(1, _MOST_THREADS + 1) if self.capacity(device, size) >= workers)

    def workers(self, count: int | None, device: str) -> Workers:
        """Plan that many workers, or the default number, each as large as it can be."""
        count = count or self.default_workers(device)
        return Workers(count, self.threads(count, device), self.on_gpus(device))


def check_process_group(workers: int | None, address: str | None = None) -> None:
    """Refuse Windows, where workers that train together can't be kept to the loopback interface by its name."""
    if platform.system() == "Windows" and (address or (workers or 1) > 1):
        raise SummkitError(f"Training on several workers doesn't work on Windows. Use {option('workers', 1)}, or WSL.")
