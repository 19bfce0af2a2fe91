"""A page about some runs or searches."""

import json
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

from summkit.api.report.pages import fill
from summkit.api.report.plots import COLOURS, GREY, Line, plot
from summkit.api.report.run_scores import headlines, score_tables
from summkit.api.report.stored_run import StoredRun
from summkit.config.overrides import flatten, format_overrides
from summkit.metrics.scoring.score_tables import against
from summkit.runtime.result_table import Table
from summkit.training.results.samples import PARTS

# For each split, the figures that get a plot if a stage logs them.
_CURVES = {
    "train": {"loss": "training loss", "reward": "reward", "entropy": "entropy"},
    "validation": {
        "loss": "validation loss",
        "rouge1": "validation ROUGE-1",
        "rouge2": "validation ROUGE-2",
        "words": "words in a summary",
        "gate": "gate openness",
        "encoder_gate": "encoder gate openness",
        "decoder_gate": "decoder gate openness",
        "topic_diversity": "topic diversity",
        "topic_spread": "spread of topic mixtures",
    },
}

Curves = dict[str, list[dict[str, Any]]]


def render(folders: Sequence[Path]) -> Iterator[str]:
    folders = list({folder.resolve(): folder for folder in folders}.values())
    names = [folder.resolve().name for folder in folders]
    runs = [
        StoredRun.read(folder, name if names.count(name) == 1 else str(folder))
        for folder, name in zip(folders, names, strict=True)
    ]
    curves = {name: rows for run in runs for name, rows in run.curves().items()}
    colours = dict(zip(curves, cycle(COLOURS)))
    placed = list(zip([run for run in runs if run.details.get("positions")], cycle(COLOURS)))
    placed = [(run, colours.get(run.name, colour)) for run, colour in placed]
    return fill(
        "run_page.html",
        runs=runs,
        headlines=headlines(runs[0]) if len(runs) == 1 else [],
        scores=list(score_tables(runs)),
        trials=[_trials(run) for run in runs if "trials" in run.results],
        differences=_differences(runs),
        colours=colours,
        stages=_stages(curves, colours),
        positions=_positions(placed) if placed else None,
        position_colours={run.name: colour for run, colour in placed},
    )


def _trials(run: StoredRun) -> Table:
    metric, rows = run.results["metric"], []
    for trial in run.results["trials"]:
        score = f"{trial['metrics'][metric]:.2f}" if trial["metrics"] else ""
        status = f"failed: {trial['error']}" if trial["error"] else trial["status"]
        rows.append([str(trial["trial"]), format_overrides(trial["settings"]), status, score])
    scored = against(run.results.get("validation_teacher"))
    title = f"The trials of {run.name} on the validation split{scored}, the best first"
    return Table(title, ["trial", "settings", "status", metric], rows, labels=3)


def _differences(runs: Sequence[StoredRun]) -> Table:
    settings = [dict(flatten(run.config)) for run in runs]
    rows = [
        [key, *(json.dumps(each[key], ensure_ascii=False) if key in each else "" for each in settings)]
        for key in dict.fromkeys(key for each in settings for key in each)
    ]
    differing = [row for row in rows if len(set(row[1:])) > 1]
    return Table("", ["setting", *(run.name for run in runs)], differing, labels=len(runs) + 1)


def _stages(curves: Curves, colours: dict[str, str]) -> dict[str, dict[str, str]]:
    stages = dict.fromkeys(row["stage"] for rows in curves.values() for row in rows)
    return {stage: dict(_stage_plots(stage, curves, colours)) for stage in stages}


def _stage_plots(stage: str, curves: Curves, colours: dict[str, str]) -> Iterator[tuple[str, str]]:
    for split, titles in _CURVES.items():
        for key, title in titles.items():
            lines = []
            for name, rows in curves.items():
                if found := [row for row in rows if (row["stage"], row["split"]) == (stage, split) and key in row]:
                    lines.append(Line([row["step"] for row in found], [row[key] for row in found], colours[name]))
            if lines:
                yield title, plot(lines, "step")


def _positions(runs: Sequence[tuple[StoredRun, str]]) -> str:
    def line(counts: Sequence[int], colour: str, dashed: bool) -> Line:
        middles = [100 * (part + 0.5) / PARTS for part in range(PARTS)]
        return Line(middles, [100 * count / max(sum(counts), 1) for count in counts], colour, dashed)

    oracles = dict.fromkeys(tuple(run.details["positions"]["oracle"]) for run, _ in runs)
    models = [line(run.details["positions"]["model"], colour, False) for run, colour in runs]
    return plot([*(line(counts, GREY, True) for counts in oracles), *models], "place in the document, %")
