"""The last checkpoint, from which a run resumes, and the best ones, from which its archive comes."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import torch
from torch import Tensor

from summkit.runtime.devices.tensors import load_tensors, save_tensors
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import check_format_version
from summkit.summarizer.models.archive import save_archive
from summkit.summarizer.models.locations import ARCHIVE_FOLDER
from summkit.training.setup import Setup
from summkit.training.stages import Stage

FORMAT_VERSION = 1

_FOLDER = "checkpoints"
_LAST = "last.safetensors"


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
    def improved(self) -> list[bool]:
        return [not index or score > max(self.monitored[:index]) for index, score in enumerate(self.monitored)]


def last_position(run: Path) -> Position | None:
    path = run / _FOLDER / _LAST
    if not path.exists():
        return None
    try:
        with safetensors.safe_open(path, "pt") as file:
            about = json.loads(file.metadata()["summkit"])
    except (OSError, safetensors.SafetensorError) as error:
        raise SummkitError(f"The checkpoint {path} is damaged: {error}") from error
    check_format_version(about.get("format_version"), FORMAT_VERSION, f"The checkpoint {path}")
    return Position(**about["position"])


class Checkpoints:
    def __init__(self, run: Path, setup: Setup) -> None:
        self.run = run
        self.folder = run / _FOLDER
        self.setup = setup
        self.archived_weights: str | None = None

    def save(self, position: Position, stage: Stage, optimizer: torch.optim.Optimizer) -> None:
        """The last checkpoint is the record: a file that it names is written before it, and pruned after."""
        for kept in position.best:
            if kept["file"] == best_file(position):
                save_tensors(self.folder / kept["file"], self.setup.model.state_dict())
        tensors = {f"stage.{name}": tensor for name, tensor in stage.state_dict().items()}
        plain: dict[str, Any] = {}
        for index, state in optimizer.state_dict()["state"].items():
            for name, value in state.items():
                (tensors if isinstance(value, Tensor) else plain)[f"optimizer.{index}.{name}"] = value
        about = {"format_version": FORMAT_VERSION, "position": asdict(position), "optimizer": plain}
        save_tensors(self.folder / _LAST, tensors, {"summkit": json.dumps(about)})
        self.tidy(position)

    def restore(self, stage: Stage, optimizer: torch.optim.Optimizer) -> None:
        with safetensors.safe_open(self.folder / _LAST, "pt") as file:
            values = json.loads(file.metadata()["summkit"])["optimizer"] | load_tensors(self.folder / _LAST)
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

    def best_weights(self, position: Position) -> dict[str, Tensor]:
        return load_tensors(self.folder / position.best[0]["file"])

    def tidy(self, position: Position) -> None:
        """Bring the archive up to date with `position`, and delete the files that it no longer needs."""
        if position.best and position.best[0]["file"] != self.archived_weights:
            self.archive(self.best_weights(position))
            self.archived_weights = position.best[0]["file"]
        wanted = {_LAST, *(kept["file"] for kept in position.best)}
        for path in [*self.folder.glob("best-*.safetensors"), *self.run.glob("*/.*.partial")]:
            if path.name not in wanted:
                path.unlink()

    def archive(self, weights: dict[str, Tensor]) -> None:
        experiment, weights = self.setup.experiment, self.setup.model.archived_weights(weights)
        save_archive(self.run / ARCHIVE_FOLDER, experiment.model, self.setup.model.assets, weights, experiment.plugins)


def best_file(position: Position) -> str:
    return f"best-{position.stage}-{position.step}.safetensors"
