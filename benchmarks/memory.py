"""The peak memory of a command and all its children. Linux only."""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    seconds: float
    private: int
    """Memory that only swap could free. A page that processes share counts once."""
    resident: int
    """With the pages of libraries and of the memory-mapped cache, which the system can drop at any time."""


def watch(process: subprocess.Popen[bytes], until: Callable[[], bool] = bool) -> Usage:
    """Until it ends, or `until` is true."""
    started, private, resident = time.monotonic(), 0, 0
    while process.poll() is None and not until():
        sizes = [0, 0]
        with suppress(psutil.Error):
            for each in [root := psutil.Process(process.pid), *root.children(recursive=True)]:
                with suppress(OSError, KeyError):
                    lines = Path(f"/proc/{each.pid}/smaps_rollup").read_text().splitlines()[1:]
                    found = {name: 1024 * int(size) for name, size, _ in map(str.split, lines)}
                    sizes = [sizes[0] + found["Pss_Anon:"], sizes[1] + found["Pss:"]]
        private, resident = max(private, sizes[0]), max(resident, sizes[1])
        time.sleep(0.5)
    return Usage(time.monotonic() - started, private, resident)
