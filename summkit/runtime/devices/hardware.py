"""Where a model runs, and at what precision."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from summkit.runtime.devices.choices import check_precision, device_name
from summkit.runtime.environment import environment
from summkit.runtime.errors import SummkitError, option, setting


def usable_gpus() -> int:
    """Count the GPUs that torch can run on. Its own count includes those whose driver is too old for it."""
    return torch.cuda.device_count() if torch.cuda.is_available() else 0


def find_device(name: str) -> torch.device:
    """Find `auto` (a GPU if there is a usable one), `cpu`, `cuda` or `cuda:N` on this machine."""
    kind, _, index = device_name(name).partition(":")
    count = 0 if kind == "cpu" else usable_gpus()
    if kind != "cuda" and not count:
        return torch.device("cpu")
    if int(index or 0) >= count:
        cause = "" if torch.version.cuda or torch.version.hip else ", and this build of torch is for CPUs only"
        if (seen := torch.cuda.device_count()) > count:
            cause = f": torch sees {seen}, but can't start CUDA. The driver may be too old for this build of torch"
        lack = f"The GPU '{name}' was asked for, but this machine has {count} usable GPU(s)"
        raise SummkitError(f"{lack}{cause}. Use {option('device', 'cpu')}.")
    return torch.device("cuda", int(index or 0))


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    bf16: bool = False
    automatic: bool = False
    """Whether the precision was `auto`."""
    int8: bool = False
    """Whether an abstractor's backbone is in int8. All else is then in fp32."""

    @classmethod
    def choose(cls, device: str = "auto", precision: str = "auto") -> "Hardware":
        """Resolve the two names. The precision `auto` is bf16 where the hardware has instructions for it."""
        check_precision(precision)
        found, automatic = find_device(device), precision == "auto"
        if precision == "int8" and not has_onednn(found):
            raise SummkitError(f"The precision int8 needs an x86 processor with AVX2, and {option('device', 'cpu')}.")
        return cls(found, _has_bf16(found) if automatic else precision == "bf16", automatic, precision == "int8")

    @property
    def precision(self) -> str:
        return "int8" if self.int8 else "bf16" if self.bf16 else "fp32"

    @contextmanager
    def autocast(self) -> Iterator[None]:
        # torch hands an LSTM to oneDNN while its input is still fp32, and only then casts it.
        avoids_onednn = self.bf16 and self.device.type == "cpu" and _onednn_lacks_bf16()
        kernels = torch.backends.mkldnn.flags(enabled=False, allow_tf32=None) if avoids_onednn else nullcontext()
        with torch.autocast(self.device.type, torch.bfloat16) if self.bf16 else full_precision(self.device), kernels:
            yield

    def __str__(self) -> str:
        gpu = self.device.type == "cuda"
        name = torch.cuda.get_device_name(self.device) if gpu else f"CPU, {torch.get_num_threads()} thread(s)"
        return f"{name}, {self.precision}"


def full_precision(device: torch.device) -> AbstractContextManager[Any]:
    """Suspend `Hardware.autocast` for a block."""
    return torch.autocast(device.type, enabled=False) if torch.amp.is_autocast_available(device.type) else nullcontext()


@contextmanager
def deterministic() -> Iterator[None]:
    """Use only kernels that add in a fixed order, so that a run on a GPU can be repeated to the bit."""
    before = torch.are_deterministic_algorithms_enabled()
    torch.use_deterministic_algorithms(True)
    try:
        with environment({"CUBLAS_WORKSPACE_CONFIG": os.environ.get("CUBLAS_WORKSPACE_CONFIG", ":4096:8")}):
            yield
    except RuntimeError as error:
        if "deterministic" not in str(error):
            raise
        cause = str(error).partition(", but")[0]
        raise SummkitError(f"{cause}. To train this model, use {setting('deterministic', False)}.") from error
    finally:
        torch.use_deterministic_algorithms(before)


def _has_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    return bool(torch.cpu.get_capabilities().get("avx512_bf16")) and torch.backends.mkldnn.is_available()


def _onednn_lacks_bf16() -> bool:
    """Tell whether oneDNN can't even emulate bf16, as on processors without AVX-512."""
    # Only this private call knows of the emulation. Without it, bf16 instructions are taken to be needed.
    supported = getattr(torch.ops.mkldnn, "_is_mkldnn_bf16_supported", lambda: _has_bf16(torch.device("cpu")))
    return torch.backends.mkldnn.is_available() and not supported()


def has_onednn(device: torch.device) -> bool:
    """Tell whether the device is a processor on which torch's oneDNN kernels are quick."""
    has_avx2 = bool(torch.cpu.get_capabilities().get("avx2"))
    return device.type == "cpu" and has_avx2 and torch.backends.mkldnn.is_available()


def send(array: np.ndarray, device: torch.device) -> torch.Tensor:
    """Copy to the device. From pinned memory, the host goes on without waiting for the GPU's earlier work."""
    tensor = torch.from_numpy(array)
    return (tensor.pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)


def keep_freed_memory() -> None:
    """Have glibc reuse large blocks. By default it maps and zeroes fresh pages for every big tensor."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        libc = ctypes.CDLL(None)
        libc.mallopt(mmap_threshold, 1 << 30)
        libc.mallopt(trim_threshold, 1 << 30)
