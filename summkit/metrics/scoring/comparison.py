"""Systems side by side, on the same documents."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from summkit.metrics import bootstrap
from summkit.metrics.rouge import MEASURES
from summkit.metrics.scoring.score_file import ScoreFile
from summkit.metrics.scoring.systems import System
from summkit.runtime.errors import SummkitError, suggest

Columns = Mapping[str, np.ndarray]
"""A system's scores as (runs, documents), for each measure that all of its runs have."""


def compare(systems: Sequence[System], baseline: str | None = None, measures: Sequence[str] = ()) -> dict[str, Any]:
    """Return what `--json` prints. Differences are from `baseline`, by default the first system.

    In a study, a system may lack a measure, since an older run has no predictions to compute it from.
    """
    names = [system.name for system in systems]
    if baseline is not None:
        check_baseline(baseline, names)
    base = names.index(baseline) if baseline else 0
    first_path, first = next(iter(systems[0].runs.items()))
    measures = list(dict.fromkeys(measures or (*MEASURES, "words")))
    tables = [_aligned(system, first, first_path, measures) for system in systems]
    for name in measures:
        lacking = [(path, file) for each in systems for path, file in each.runs.items() if name not in file.columns]
        if lacking and not (systems[0].role and any(name in table for table in tables)):
            path, file = lacking[0]
            raise SummkitError(f"{path} has no measure '{name}'. {suggest(name, list(file.columns))}")
    if len(first.keys) < 2:
        raise SummkitError("One document is too few to compare systems on.")
    paired = {systems[base].follows, *(system.name for system in systems if system.follows == names[base])}
    rows = [
        {
            "name": system.name,
            "role": system.role,
            "runs": len(system.runs),
            "seeds": [file.seed for file in system.runs.values()],
            "scores": _estimates(table),
            "difference": None if table is tables[base] else _estimates(table, tables[base], system.name in paired),
        }
        for system, table in zip(systems, tables, strict=True)
    ]
    settings = {"confidence": bootstrap.CONFIDENCE, "resamples": bootstrap.PAIRED_RESAMPLES}
    about = {"count": len(first.keys), "baseline": names[base], "signature": first.signature, "settings": settings}
    return about | {"measures": measures, "systems": rows}


def check_baseline(baseline: str, names: Sequence[str]) -> None:
    if not isinstance(baseline, str):
        raise SummkitError(f"The baseline is given by its name, which is one of {', '.join(names)}.")
    if baseline not in names:
        raise SummkitError(f"There is no system '{baseline}' to be the baseline. {suggest(baseline, names)}")


def _aligned(system: System, first: ScoreFile, first_path: Path | str, measures: Sequence[str]) -> Columns:
    """Return the system's scores, in the first file's order."""
    for path, file in system.runs.items():
        if file.settings != first.settings:
            raise SummkitError(f"{first_path} was scored with {first.signature}, but {path} with {file.signature}.")
        if sorted(file.keys) != sorted(first.keys):
            shared = len(set(file.keys) & set(first.keys))
            raise SummkitError(
                f"{first_path} has {len(first.keys):,} documents and {path} has {len(file.keys):,}, with {shared:,} "
                "references in common. Systems can be compared only on the same documents."
            )
    runs = [file.in_order_of(first) for file in system.runs.values()]
    return {name: np.stack([run[name] for run in runs]) for name in measures if all(name in run for run in runs)}


def _estimates(system: Columns, baseline: Columns | None = None, paired: bool = False) -> dict[str, Any]:
    """Return each mean with its interval, and with its deviation over runs or, for a difference, its p-value.

    Runs that are `paired` share their luck, so they are subtracted one by one.
    """
    tables = [system] if baseline is None else [system, baseline]
    if not (measures := [name for name in system if name in tables[-1]]):
        return {}
    ours, *theirs = (np.stack([table[name] for name in measures], axis=-1) for table in tables)
    found = bootstrap.estimate(ours - theirs[0]) if paired else bootstrap.estimate(ours, theirs[0] if theirs else None)
    columns = (column.tolist() for column in found)
    deviations = ours.mean(1).std(0, ddof=1).tolist() if len(ours) > 1 else [None] * len(measures)
    return {
        name: {"mean": mean, "interval": [mean - margin, mean + margin]} | ({"p": p} if theirs else {"deviation": sd})
        for name, sd, mean, margin, p in zip(measures, deviations, *columns, strict=True)
    }
