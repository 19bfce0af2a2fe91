"""The last checkpoint, from which a run resumes, and the best ones, from which its archive comes."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import torch
from torch import Tensor

from summkit.runtime.devices.tensors import load_tensors, save_tensors
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import check_format_version
from summkit.training.stages import Stage

FORMAT_VERSION = 1

_FOLDER = "checkpoints"
_LAST = f"{_FOLDER}/last.safetensors"


@dataclass
class Position:
    """How far a run has come. Batch order and random draws follow from the seed, the stage and the step."""

    stage: int = 0
    step: int = 0
    global_step: int = 0
    seconds: float = 0.0
    monitored: list[float] = field(default_factory=list)
    """The current stage's validation scores, signed so that higher is better."""
    best: list[dict[str, Any]] = field(default_factory=list)
    """The kept checkpoints, the best first: each one's `file`, `score`, `stage`, `step` and `metrics`."""
    log_size: int = 0
    hardware: str = ""

    @property
    def file(self) -> str:
        """The name of this step's weights, if they are among the best."""
        return f"best-{self.stage}-{self.step}.safetensors"

    def best_files(self, run: Path) -> list[Path]:
        return [run / _FOLDER / kept["file"] for kept in self.best]

    @property
    def improved(self) -> list[bool]:
        return [not index or score > max(self.monitored[:index]) for index, score in enumerate(self.monitored)]


def last_position(run: Path) -> Position | None:
    return Position(**_read_header(run / _LAST)["position"]) if (run / _LAST).exists() else None


def _read_header(path: Path) -> dict[str, Any]:
    try:
        with safetensors.safe_open(path, "pt") as file:
            about = json.loads(file.metadata()["summkit"])
    except (OSError, safetensors.SafetensorError) as error:
        raise SummkitError(f"The checkpoint {path} is damaged: {error}") from error
    check_format_version(about.get("format_version"), FORMAT_VERSION, f"The checkpoint {path}")
    return about


@dataclass
class Checkpoints:
    run: Path
    archive: Callable[[Path, dict[str, Tensor], dict[str, Any]], None]
    """Writes the run's archive with these weights, which that entry of `Position.best` describes."""
    _archived: Path | None = None

    def save(self, position: Position, stage: Stage, optimizer: torch.optim.Optimizer) -> None:
        """Write the last checkpoint. A file that it names is written before it, and any other is deleted after."""
        if (path := self.run / _FOLDER / position.file) in position.best_files(self.run):
            save_tensors(path, stage.model.state_dict())
        tensors = {f"stage.{name}": tensor for name, tensor in stage.state_dict().items()}
        plain: dict[str, Any] = {}
        for index, state in optimizer.state_dict()["state"].items():
            for name, value in state.items():
                (tensors if isinstance(value, Tensor) else plain)[f"optimizer.{index}.{name}"] = value
        about = {"format_version": FORMAT_VERSION, "position": asdict(position), "optimizer": plain}
        save_tensors(self.run / _LAST, tensors, {"summkit": json.dumps(about)})
        self.tidy(position)

    def restore(self, stage: Stage, optimizer: torch.optim.Optimizer) -> None:
        values = _read_header(self.run / _LAST)["optimizer"] | load_tensors(self.run / _LAST)
        weights, state = {}, dict[int, dict[str, Any]]()
        for key, value in values.items():
            owner, name = key.split(".", 1)
            if owner == "stage":
                weights[name] = value
            else:
                index, name = name.split(".", 1)
                state.setdefault(int(index), {})[name] = value.clone() if isinstance(value, Tensor) else value
        stage.load_state_dict(weights)
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})

    def tidy(self, position: Position) -> None:
        """Bring the archive up to date with `position`, and delete the files that it no longer needs."""
        kept = position.best_files(self.run)
        if kept and kept[0] != self._archived:
            self.archive(self.run, load_tensors(kept[0]), position.best[0])
            self._archived = kept[0]
        unfinished = [*self.run.glob("*/.*.partial"), *self.run.glob("*/.tmp??????")]  # Ours, and safetensors' own.
        for path in {*self.run.glob(f"{_FOLDER}/best-*.safetensors"), *unfinished} - set(kept):
            path.unlink()
