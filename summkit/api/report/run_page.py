"""A page about some runs or searches."""

import base64
import io
import json
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from summkit.api.report.pages import fill
from summkit.api.report.runs import StoredRun, score_tables
from summkit.config.overrides import flatten, format_overrides
from summkit.metrics.scoring.score_tables import against
from summkit.runtime.result_table import Table
from summkit.training.results.positions import PARTS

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
# Okabe and Ito's, which colour-blind readers can tell apart, and then others. All show on a light page and a dark one.
_COLOURS = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #8c6d5a #b8447c #999933 #7a6bd6".split()
_GREY = "#999999"
_STYLE = {"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "summkit", "axes.formatter.useoffset": False}
# An image can't see the page's stylesheet, so its labels follow the reader's colour scheme by themselves.
_LABELS = (
    b"<style>text { fill: #5b656c !important; font-family: system-ui, sans-serif !important }"
    b"@media (prefers-color-scheme: dark) { text { fill: #9fa9b1 !important } }</style>"
)

Line = tuple[Sequence[float], Sequence[float], str, str]
"""Its x and y values, its colour and its style."""


def render(folders: Sequence[Path]) -> Iterator[str]:
    folders = list({folder.resolve(): folder for folder in folders}.values())
    names = [folder.resolve().name for folder in folders]
    names = [name if names.count(name) == 1 else str(folder) for folder, name in zip(folders, names, strict=True)]
    runs = list(map(StoredRun, folders, names))
    curves = {name: rows for run in runs for name, rows in run.curves().items()}
    colours = dict(zip(curves, cycle(_COLOURS)))
    stages = dict.fromkeys(row["stage"] for rows in curves.values() for row in rows)
    placed = [run for run in runs if run.details.get("positions")]
    position_colours = {run.name: colours.get(run.name, spare) for run, spare in zip(placed, cycle(_COLOURS))}
    return fill(
        "run_page.html",
        runs=runs,
        headlines=runs[0].headlines() if len(runs) == 1 else [],
        scores=list(score_tables(runs)),
        trials=[_trials(run) for run in runs if "trials" in run.results],
        differences=_differences(runs),
        colours=colours,
        stages={stage: dict(_stage_plots(stage, curves, colours)) for stage in stages},
        positions=_position_plot(placed, position_colours) if placed else None,
        position_colours=position_colours,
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


def _stage_plots(stage: str, curves: dict[str, Any], colours: dict[str, str]) -> Iterator[tuple[str, str]]:
    for split, titles in _CURVES.items():
        for key, title in titles.items():
            lines: list[Line] = []
            for name, rows in curves.items():
                if found := [row for row in rows if (row["stage"], row["split"]) == (stage, split) and key in row]:
                    lines.append(([row["step"] for row in found], [row[key] for row in found], colours[name], "-"))
            if lines:
                yield title, _plot(lines, "step")


def _position_plot(runs: Sequence[StoredRun], colours: dict[str, str]) -> str:
    def line(counts: Sequence[int], colour: str, style: str) -> Line:
        middles = [100 * (part + 0.5) / PARTS for part in range(PARTS)]
        return middles, [100 * count / max(sum(counts), 1) for count in counts], colour, style

    oracles = dict.fromkeys(tuple(run.details["positions"]["oracle"]) for run in runs)
    models = [line(run.details["positions"]["model"], colours[run.name], "-") for run in runs]
    return _plot([*(line(counts, _GREY, "--") for counts in oracles), *models], "place in the document, %")


def _plot(lines: Sequence[Line], x_label: str) -> str:
    """Draw an SVG image, as a data URL. It holds no text of the user's: the page has its title and its key."""
    with rc_context(_STYLE):
        figure = Figure(figsize=(3.4, 2.2), layout="constrained")
        axes = figure.subplots()
        for x, y, colour, style in lines:
            axes.plot(x, y, color=colour, linestyle=style, marker="." if len(x) <= 30 else "")
        axes.set_xlabel(x_label)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.spines["bottom"].set_color(_GREY)
        axes.tick_params(length=0, pad=5)
        axes.grid(axis="y", color=_GREY, alpha=0.25)
        image = io.BytesIO()
        figure.savefig(image, format="svg", transparent=True, metadata={"Date": None})
    svg = image.getvalue().replace(b"</svg>", _LABELS + b"</svg>")
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
