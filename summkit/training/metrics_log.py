"""Averaging a run's figures, and logging them in metrics.jsonl."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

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
    """Continues from `size` bytes, dropping what an interrupted run logged after them."""

    def __init__(self, folder: Path, size: int) -> None:
        self.file = (folder / METRICS_FILE).open("ab")
        self.file.truncate(min(size, self.file.tell()))

    def write(self, stage: str, split: str, place: Mapping[str, float], metrics: Mapping[str, float]) -> int:
        """Log a row, and return the new size of the file."""
        finite = {name: value for name, value in metrics.items() if math.isfinite(value)}
        self.file.write(json.dumps({"stage": stage, "split": split, **place, **finite}).encode() + b"\n")
        self.file.flush()
        return self.file.tell()

    def close(self) -> None:
        self.file.close()
