"""A search's trials on disk. They, and nothing of Ray's, are what a search resumes from."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from summkit.runtime.files import check_format_version, read_json, write_json
from summkit.training.checkpoints import last_position
from summkit.training.stages.base import signed_score

FORMAT_VERSION = 1


@dataclass
class Trial:
    number: int
    settings: dict[str, Any]
    drawn: dict[str, Any] = field(default_factory=dict)
    """Optuna's own record of the draws."""
    status: Literal["running", "finished", "stopped", "failed"] = "running"
    error: str | None = None

    def folder(self, search: Path) -> Path:
        """Return the trial's folder, which is that of an ordinary run."""
        return search / "trials" / f"{self.number:03}"

    def save(self, search: Path) -> None:
        write_json(self.folder(search).with_suffix(".json"), {"format_version": FORMAT_VERSION, **asdict(self)})

    def best(self, search: Path) -> dict[str, Any] | None:
        position = last_position(self.folder(search))
        return position.best[0] if position and position.best else None


def read_trials(search: Path) -> list[Trial]:
    trials = []
    for path in search.glob("trials/[0-9]*.json"):
        stored = read_json(path)
        check_format_version(stored.pop("format_version", None), FORMAT_VERSION, str(path))
        trials.append(Trial(**stored))
    return sorted(trials, key=lambda trial: trial.number)


def best_so_far(run: Path, metric: str) -> list[float]:
    """Return the run's best score after each validation of summaries, signed so that higher is better."""
    position, curve = last_position(run), list[float]()
    if position:
        for row in map(json.loads, (run / "metrics.jsonl").read_bytes()[: position.log_size].splitlines()):
            if row["split"] == "validation" and "rouge" in row:
                curve.append(max([signed_score(row, metric), *curve[-1:]]))
    return curve
