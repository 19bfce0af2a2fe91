"""What the training loop tells whoever is watching, in this process or in another."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from summkit.runtime import console

_SHOWN = ("loss", "rouge1", "rouge2", "rougeLsum", "sentences", "words", "gate", "encoder_gate", "decoder_gate")
_SHOWN_FOR_TOPICS = ("loss", "topic_kl", "topic_diversity", "topic_spread")
_QUIET_SECONDS = 1


class Monitor:
    """Shows a run on the terminal."""

    def note(self, message: str) -> None:
        console.note(message)

    def warn(self, message: str) -> None:
        self.note(f"Warning: {message}")

    def progress(self, label: str, total: int, done: int) -> AbstractContextManager[Callable[..., None]]:
        return console.progress(label, total, done)

    def wants_stop(self) -> bool:
        """Tell whether to end the run, as a search does with a poor trial. Several workers ask only after a log."""
        return False

    def validated(self, label: str, metrics: Mapping[str, float], best: bool) -> None:
        """Show a validation, once its checkpoint is written."""
        keys = _SHOWN if "rouge" in metrics else _SHOWN_FOR_TOPICS
        figures = [f"{key} {metrics[key]:.2f}" for key in keys if key in metrics]
        self.note("  ".join([label, *figures, *["(best)"] * best]))


class Silent(Monitor):
    def note(self, message: str) -> None:
        pass

    def progress(self, label: str, total: int, done: int) -> AbstractContextManager[Callable[..., None]]:
        return nullcontext(lambda *_, **__: None)


class Relay(Monitor):
    """Appends events to a file in the run folder, which workers and the driver share anyway."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def wants_stop(self) -> bool:
        return self.path.with_suffix(".stop").exists()

    def _send(self, *event: Any) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(event) + "\n")

    def note(self, message: str) -> None:
        self._send("note", message)

    def validated(self, label: str, metrics: Mapping[str, float], best: bool) -> None:
        self._send("validated", label, metrics, best)

    @contextmanager
    def progress(self, label: str, total: int, done: int) -> Iterator[Callable[..., None]]:
        self._send("progress", label, total, done)
        untold, told = 0, time.monotonic()

        def advance(count: int = 1, status: str | None = None) -> None:
            """Not at every step, since on shared storage a write can take longer than one."""
            nonlocal untold, told
            untold += count
            if status is not None or time.monotonic() - told > _QUIET_SECONDS:
                self._send("advance", label, untold, status)
                untold, told = 0, time.monotonic()

        yield advance
        self._send("end", label)


class Replay(ExitStack):
    """Passes a relay's events on to a monitor."""

    def __init__(self, path: Path, monitor: Monitor) -> None:
        super().__init__()
        self.path = path
        self.monitor = monitor
        self.offset = 0
        self.bars: dict[str, ExitStack] = {}
        self.advances: dict[str, Callable[..., None]] = {}

    def catch_up(self) -> None:
        if self.monitor.wants_stop():
            self.path.with_suffix(".stop").touch()
        with self.path.open("rb") as file:
            file.seek(self.offset)
            lines = [line for line in file if line.endswith(b"\n")]
        for line in lines:
            self.offset += len(line)
            kind, *arguments = json.loads(line)
            getattr(self if kind in ("progress", "advance", "end") else self.monitor, kind)(*arguments)

    def progress(self, label: str, total: int, done: int) -> None:
        if label not in self.bars:
            self.bars[label] = self.enter_context(ExitStack())
        self.end(label)  # Workers that were restarted never ended theirs.
        self.advances[label] = self.bars[label].enter_context(self.monitor.progress(label, total, done))

    def advance(self, label: str, count: int, status: str | None) -> None:
        self.advances[label](count, status)

    def end(self, label: str) -> None:
        self.bars[label].close()
