"""The base class of trackers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal

from summkit.config import Component
from summkit.runtime.packages import MissingPackageError, require_packages

Status = Literal["finished", "interrupted", "failed"]


@dataclass(frozen=True)
class TrackedRun:
    """What a tracker is told about a run.

    Attributes:
        name: The run folder's name or, for a search's trial, one such as "my_search/003".
        folder: The run folder, in which the tracker may keep files.
        config: The experiment, without local paths or secrets.
        id: What `start` returned the last time, or None if the run is new to this tracker.
        rows: How many rows of figures the tracker has been given under that id.
    """

    name: str
    folder: Path
    config: dict[str, Any]
    id: str | None = None
    rows: int = 0


class Tracker(Component, ABC):
    """Records a run in another tool. It lives in the process that started the run, however many workers train.

    `log` and `finish` are called from a background thread. An error in any method is only a warning.

    Attributes:
        packages: The modules that it imports. A missing one is reported before any work.
        buffers: Whether a kill can lose what `log` has taken. It then gets again all since it last finished.

    Examples:
        >>> @Tracker.register("printing")
        ... class Printing(Tracker):
        ...     def start(self, run): return run.name
        ...     def log(self, step, figures): print(step, figures)
        ...     def finish(self, status, scores): print(status, scores)
    """

    kind = "tracker"
    packages: ClassVar[tuple[str, ...]] = ()
    buffers: ClassVar[bool] = False

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        try:
            require_packages(*cls.packages, subject="this tracker")
        except MissingPackageError as error:
            yield str(error)

    @abstractmethod
    def start(self, run: TrackedRun) -> str:
        """Open the tool's run, and return its id. With any other id than `run.id`, the curves are sent anew."""

    @abstractmethod
    def log(self, step: int, figures: Mapping[str, float]) -> None:
        """Record figures such as `supervised/train/loss`. `step` counts through all stages, and rises for each name."""

    @abstractmethod
    def finish(self, status: Status, scores: Mapping[str, float]) -> None:
        """Record the final scores, such as `test/model/rouge1`, and close the run. Only a finished one has any."""
