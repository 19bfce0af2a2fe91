"""A run's figures, in metrics.jsonl and for TensorBoard."""

import json
import math
from collections.abc import Mapping
from pathlib import Path

from torch.utils.tensorboard import SummaryWriter

from summkit.training.run_folder import METRICS_FILE


class MetricsLog:
    """Continues from `size` bytes and `global_step`, dropping what an interrupted run logged after them."""

    def __init__(self, folder: Path, size: int, global_step: int) -> None:
        self.file = (folder / METRICS_FILE).open("ab")
        self.file.truncate(min(size, self.file.tell()))
        self.board = SummaryWriter(str(folder / "tensorboard"), purge_step=global_step + 1 if size else None)

    @property
    def size(self) -> int:
        return self.file.seek(0, 2)

    def write(self, stage: str, split: str, place: Mapping[str, float], metrics: Mapping[str, float]) -> None:
        finite = {name: value for name, value in metrics.items() if math.isfinite(value)}
        self.file.write(json.dumps({"stage": stage, "split": split, **place, **finite}).encode() + b"\n")
        self.file.flush()
        for name, value in finite.items():
            self.board.add_scalar(f"{stage}/{split}/{name}", value, place["global_step"])

    def close(self) -> None:
        self.board.close()
        self.file.close()
