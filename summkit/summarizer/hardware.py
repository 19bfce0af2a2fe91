"""Where a model runs, and at what precision."""

import ctypes
import platform
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

import torch
from pydantic import AfterValidator

from summkit.errors import SummkitError

Precision = Literal["auto", "fp32", "bf16"]


def find_device(name: str) -> torch.device:
    """`auto` (a GPU if there is one), `cpu`, `cuda` or `cuda:N`."""
    count = torch.cuda.device_count()
    kind, colon, index = name.lower().replace("gpu", "cuda").partition(":")
    if kind == "auto":
        kind = "cuda" if count else "cpu"
    if kind == "cpu" and not colon:
        return torch.device("cpu")
    if kind != "cuda" or (colon and not index.isdecimal()):
        raise ValueError(f"'{name}' is not a device: choose auto, cpu, cuda or cuda:N")
    if int(index or 0) >= count:
        build = "" if torch.version.cuda or torch.version.hip else " and this build of torch is for CPUs only"
        raise ValueError(
            f"the GPU '{name}' was asked for, but this machine has {count} usable GPU(s){build}; use --device cpu"
        )
    return torch.device("cuda", int(index or 0))


def _checked_device(name: str) -> str:
    find_device(name)
    return name


Device = Annotated[str, AfterValidator(_checked_device)]


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    bf16: bool = False

    @classmethod
    def choose(cls, device: str = "auto", precision: str = "auto") -> "Hardware":
        """`auto` precision is fp32, which gives the same summaries on every device."""
        if precision not in get_args(Precision):
            raise SummkitError(f"'{precision}' is not a precision: choose {', '.join(get_args(Precision))}.")
        try:
            return cls(find_device(device), bf16=precision == "bf16")
        except ValueError as error:
            raise SummkitError(f"Can't run: {error}.") from None

    def autocast(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, dtype=torch.bfloat16, enabled=self.bf16)

    def __str__(self) -> str:
        gpu = self.device.type == "cuda"
        name = torch.cuda.get_device_name(self.device) if gpu else f"CPU, {torch.get_num_threads()} thread(s)"
        return f"{name}, {'bf16' if self.bf16 else 'fp32'}"


def keep_freed_memory() -> None:
    """Have glibc reuse large blocks. By default it maps and zeroes fresh pages for every big tensor."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        libc = ctypes.CDLL(None)
        libc.mallopt(mmap_threshold, 1 << 30)
        libc.mallopt(trim_threshold, 1 << 30)
