"""Averaging a run's figures, and logging them in metrics.jsonl and for TensorBoard."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from torch.utils.tensorboard import SummaryWriter

from summkit.training.run_folder import METRICS_FILE

Figure = tuple[str, float, float]
"""A name, a total, and the count by which to divide it."""


def means(figures: Iterable[Figure]) -> dict[str, float]:
    totals, counts = defaultdict[str, float](float), defaultdict[str, float](float)
    for name, total, count in figures:
        totals[name] += total
        counts[name] += count
    return {name: total / (counts[name] or 1) for name, total in totals.items()}


class MetricsLog:
    """Continues from `size` bytes and `global_step`, dropping what an interrupted run logged after them."""

    def __init__(self, folder: Path, size: int, global_step: int) -> None:
        self.file = (folder / METRICS_FILE).open("ab")
        self.file.truncate(min(size, self.file.tell()))
        self.board = SummaryWriter(str(folder / "tensorboard"), purge_step=global_step + 1 if size else None)

    def write(self, stage: str, split: str, place: Mapping[str, float], metrics: Mapping[str, float]) -> int:
        """Log a row, and return the new size of the file."""
        finite = {name: value for name, value in metrics.items() if math.isfinite(value)}
        self.file.write(json.dumps({"stage": stage, "split": split, **place, **finite}).encode() + b"\n")
        self.file.flush()
        for name, value in finite.items():
            self.board.add_scalar(f"{stage}/{split}/{name}", value, place["global_step"])
        return self.file.tell()

    def close(self) -> None:
        self.board.close()
        self.file.close()
