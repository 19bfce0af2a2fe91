"""Systems side by side, on the same documents."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from summkit.metrics import bootstrap
from summkit.metrics.rouge import MEASURES
from summkit.metrics.scoring.score_file import ScoreFile
from summkit.metrics.scoring.systems import System
from summkit.runtime.errors import SummkitError, suggest


def compare(systems: Sequence[System], baseline: str | None = None, measures: Sequence[str] = ()) -> dict[str, Any]:
    """Return what `--json` prints. Differences are from `baseline`, by default the first system."""
    names = [system.name for system in systems]
    if baseline is not None:
        check_baseline(baseline, names)
    base = names.index(baseline) if baseline else 0
    first_path, first = next(iter(systems[0].runs.items()))
    measures = list(dict.fromkeys(measures or (*MEASURES, "words")))
    tables = [
        np.stack([_aligned(file, path, first, first_path, measures) for path, file in system.runs.items()])
        for system in systems
    ]
    if len(first.keys) < 2:
        raise SummkitError("One document is too few to compare systems on.")
    rows = [
        {
            "name": system.name,
            "runs": len(table),
            "seeds": [file.seed for file in system.runs.values()],
            "scores": _estimates(measures, table),
            "difference": None if table is tables[base] else _estimates(measures, table, tables[base]),
        }
        for system, table in zip(systems, tables, strict=True)
    ]
    settings = {"confidence": bootstrap.CONFIDENCE, "resamples": bootstrap.PAIRED_RESAMPLES}
    about = {"count": len(first.keys), "baseline": names[base], "signature": first.signature, "settings": settings}
    return about | {"systems": rows}


def check_baseline(baseline: str, names: Sequence[str]) -> None:
    if not isinstance(baseline, str):
        raise SummkitError(f"The baseline is given by its name, which is one of {', '.join(names)}.")
    if baseline not in names:
        raise SummkitError(f"There is no system '{baseline}' to be the baseline. {suggest(baseline, names)}")


def _aligned(
    file: ScoreFile, path: Path | str, first: ScoreFile, first_path: Path | str, measures: Sequence[str]
) -> np.ndarray:
    """Return the file's scores as (documents, measures), in the first file's order."""
    if file.settings != first.settings:
        raise SummkitError(f"{first_path} was scored with {first.signature}, but {path} with {file.signature}.")
    if sorted(file.keys) != sorted(first.keys):
        shared = len(set(file.keys) & set(first.keys))
        raise SummkitError(
            f"{first_path} has {len(first.keys):,} documents and {path} has {len(file.keys):,}, with {shared:,} "
            "references in common. Systems can be compared only on the same documents."
        )
    for name in measures:
        if name not in file.columns:
            raise SummkitError(f"{path} has no measure '{name}'. {suggest(name, list(file.columns))}")
    order = np.empty(len(file.keys), dtype=int)
    order[np.argsort(first.keys, kind="stable")] = np.argsort(file.keys, kind="stable")
    return np.column_stack([file.columns[name] for name in measures])[order]


def _estimates(measures: Sequence[str], table: np.ndarray, baseline: np.ndarray | None = None) -> dict[str, Any]:
    columns = (column.tolist() for column in bootstrap.estimate(table, baseline))
    return {
        name: {"mean": mean, "interval": [mean - margin, mean + margin]} | ({} if baseline is None else {"p": p})
        for name, mean, margin, p in zip(measures, *columns, strict=True)
    }
