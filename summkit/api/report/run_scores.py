"""The scores in a report: runs beside their baselines, and how far they differ."""

import json
from collections.abc import Iterator, Sequence

from summkit.api.report.stored_run import StoredRun
from summkit.metrics.scoring.comparison import compare
from summkit.metrics.scoring.score_tables import MEASURE_NAMES, comparison_tables
from summkit.metrics.scoring.systems import MODEL_SCORES, System
from summkit.runtime.result_table import Table
from summkit.training.results.baselines import BASELINES, DEFAULT_BASELINES, SHARED_BASELINES, baseline_name

_EQUAL_LEAD = "lead_equal_length"
_MAIN_MEASURES = ("rouge1", "rouge2", "rougeLsum")


def headlines(run: StoredRun) -> list[tuple[str, float, float]]:
    """Each main measure's name, the run's score, and its gain over Lead at equal length."""
    scores = run.results.get("scores") or {}
    if _EQUAL_LEAD not in scores:
        return []
    model, lead = scores["model"], scores[_EQUAL_LEAD]
    return [(MEASURE_NAMES[key], model[key], model[key] - lead[key]) for key in _MAIN_MEASURES]


def score_tables(runs: Sequence[StoredRun]) -> Iterator[tuple[Table, list[Table]]]:
    """Means and differences. Runs that were scored alike on the same documents share their tables."""
    groups: dict[str, list[tuple[StoredRun, System]]] = {}
    for run in runs:
        for file in (own := run.scores(MODEL_SCORES)).values():
            if len(file.keys) > 1:
                group = groups.setdefault(json.dumps([file.settings, sorted(file.keys)]), [])
                group.append((run, System(run.name, own)))
    return map(_tables, groups.values())


def _tables(group: Sequence[tuple[StoredRun, System]]) -> tuple[Table, list[Table]]:
    lead, oracle, *defaults = _shared_baselines([run for run, _ in group])
    models = [model for _, model in group]
    # Each run writes at a length of its own, and so has a Lead of its own.
    pairs = [
        (System(BASELINES[_EQUAL_LEAD] + (f" to {run.name}" if len(group) > 1 else ""), files), model)
        for run, model in group
        if (files := run.scores(f"{_EQUAL_LEAD}.json"))
    ]
    means = comparison_tables(compare([lead, *(equal for equal, _ in pairs), *defaults, *models, oracle]))[0]
    # A single run is measured against Lead, and several against the first of them.
    differences = [_differences([lead, *models] if len(models) == 1 else models)]
    if rows := [row for pair in pairs for row in _differences(pair).rows]:
        differences.append(differences[0]._replace(title="Differences from Lead at equal length", rows=rows))
    return means, differences


def _shared_baselines(runs: Sequence[StoredRun]) -> list[System]:
    baselines: dict[str, System] = {}
    for run in runs:
        for key in (*SHARED_BASELINES, *DEFAULT_BASELINES):
            if files := run.scores(f"{key}.json"):  # A run of format 1 has not scored the default method.
                name = baseline_name(key, run.results["scores"][key])
                baselines.setdefault(name, System(name, files))
    return list(baselines.values())


def _differences(systems: Sequence[System]) -> Table:
    """From the first."""
    return comparison_tables(compare(systems, measures=_MAIN_MEASURES))[1]
