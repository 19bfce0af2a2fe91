"""A page about some runs, searches or studies."""

import base64
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle, groupby
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from summkit.api.report.pages import fill
from summkit.api.report.runs import Curve, StoredRun, score_tables, study_runs, study_tables
from summkit.config.overrides import flatten, format_overrides
from summkit.config.plugin_code import CODE_KEY
from summkit.metrics.scoring.score_file import DATA_KEYS
from summkit.metrics.scoring.score_tables import against
from summkit.metrics.scoring.study_folder import StudyFolder
from summkit.runtime.result_table import Table
from summkit.training.results.positions import PARTS
from summkit.training.run_folder import stored_config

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
_FUSION_PREFIXES = ("fusion_", "encoder_", "decoder_")  # Of the terms that a fusion adds to the loss.
# Okabe and Ito's, which colour-blind readers can tell apart, and then others. All show on a light page and a dark one.
_COLOURS = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #8c6d5a #b8447c #999933 #7a6bd6".split()
_GREY = "#999999"
_RING: dict[str, Any] = {"marker": "o", "markersize": 11, "markeredgewidth": 1.5, "fillstyle": "none"}
_STYLE = {"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "summkit", "axes.formatter.useoffset": False}
# An image can't see the page's stylesheet, so its labels follow the reader's colour scheme by themselves.
_LABELS = (
    b"<style>text { fill: #5b656c !important; font-family: system-ui, sans-serif !important }"
    b"@media (prefers-color-scheme: dark) { text { fill: #9fa9b1 !important } }</style>"
)

Line = tuple[Sequence[float], Sequence[float], str, str]
"""Its x and y values, its colour and its style, which is "o" for a ring."""


def render(folders: Sequence[Path]) -> Iterator[str]:
    folders = list({folder.resolve(): folder for folder in folders}.values())
    names = [folder.resolve().name for folder in folders]
    names = [name if names.count(name) == 1 else str(folder) for folder, name in zip(folders, names, strict=True)]
    others = (StudyFolder(folder) for folder in folders if stored_config(folder) is None)
    studies = {each.path: each for each in others if each.experiments or each.order}
    alone = [StoredRun(folder, name) for folder, name in zip(folders, names, strict=True) if folder not in studies]
    studied = [run for study in studies.values() for run in study_runs(study)]
    experiments = [each for study in studies.values() for each in study.experiments]
    # One seed of each experiment is enough to show its topics and its summaries.
    detailed = [*_first_seeds(run for run in studied if run.details), *alone]
    curves = [curve for run in (*studied, *alone) for curve in run.curves() if curve.rows]
    placed = [run for run in detailed if run.details.get("positions")]
    keyed = dict.fromkeys([*(curve.name for curve in curves), *(run.system for run in placed)])
    colours = dict(zip(keyed, cycle(_COLOURS)))
    stages = dict.fromkeys(row["stage"] for curve in curves for row in curve.rows)
    configs = [(each.name, each.first.config or {}) for each in experiments] + [(run.name, run.config) for run in alone]
    return fill(
        "run_page.html",
        names=names,
        alone=alone,
        studied=studied,
        detailed=detailed,
        headlines=alone[0].headlines() if alone and len(folders) == 1 else [],
        studies=[study_tables(study) for study in studies.values() if study.experiments],
        own=[name for name, _ in configs],
        scores=list(score_tables(alone)),
        trials=[_trials(run) for run in alone if "trials" in run.results],
        differences=_differences(configs),
        curves=curves,
        colours=colours,
        stages={stage: dict(_stage_plots(stage, curves, colours)) for stage in stages},
        placed=placed,
        positions=_position_plot(placed, colours) if placed else None,
    )


def _first_seeds(runs: Iterable[StoredRun]) -> list[StoredRun]:
    return [next(seeds) for _, seeds in groupby(runs, lambda run: (run.folder.parent, run.system))]


def _trials(run: StoredRun) -> Table:
    metric, rows = run.results["metric"], []
    for trial in run.results["trials"]:
        score = f"{trial['metrics'][metric]:.2f}" if trial["metrics"] else ""
        status = f"failed: {trial['error']}" if trial["error"] else trial["status"]
        rows.append([str(trial["trial"]), format_overrides(trial["settings"]), status, score])
    scored = against(run.results.get("validation_teacher"))
    title = f"The trials of {run.name} on the validation split{scored}, the best first"
    return Table(title, ["trial", "settings", "status", metric], rows, labels=3)


def _differences(configs: Sequence[tuple[str, Mapping[str, Any]]]) -> Table:
    settings = [dict(flatten(config)) for _, config in configs]
    rows = [
        [key, *(json.dumps(each[key], ensure_ascii=False) if key in each else "" for each in settings)]
        for key in dict.fromkeys(key for each in settings for key in each if key not in (*DATA_KEYS, CODE_KEY))
    ]
    differing = [row for row in rows if len(set(row[1:])) > 1]
    return Table("", ["setting", *(name for name, _ in configs)], differing, labels=len(configs) + 1)


def _stage_plots(stage: str, curves: Sequence[Curve], colours: dict[str, str]) -> Iterator[tuple[str, str]]:
    logged = (key for curve in curves for row in curve.rows for key in row if key not in _CURVES["validation"])
    own = {key: key.replace("_", " ") for key in logged if key.startswith(_FUSION_PREFIXES)}
    for split, titles in (_CURVES | {"train": _CURVES["train"] | own}).items():
        for key, title in titles.items():
            lines, rings = list[Line](), list[Line]()
            for name, rows, kept in curves:
                if found := [row for row in rows if (row["stage"], row["split"]) == (stage, split) and key in row]:
                    steps, values = [row["step"] for row in found], [row[key] for row in found]
                    lines.append((steps, values, colours[name], "-"))
                    if kept and kept["stage"] == stage:
                        rings.append(([kept["step"]], [np.interp(kept["step"], steps, values)], colours[name], "o"))
            if lines:
                yield title, _plot([*lines, *rings], "step")


def _position_plot(runs: Sequence[StoredRun], colours: dict[str, str]) -> str:
    def line(counts: Sequence[int], colour: str, style: str) -> Line:
        middles = [100 * (part + 0.5) / PARTS for part in range(PARTS)]
        return middles, [100 * count / max(sum(counts), 1) for count in counts], colour, style

    oracles = dict.fromkeys(tuple(run.details["positions"]["oracle"]) for run in runs)
    models = [line(run.details["positions"]["model"], colours[run.system], "-") for run in runs]
    return _plot([*(line(counts, _GREY, "--") for counts in oracles), *models], "place in the document, %")


def _plot(lines: Sequence[Line], x_label: str) -> str:
    """Draw an SVG image, as a data URL. It holds no text of the user's: the page has its title and its key."""
    with rc_context(_STYLE):
        figure = Figure(figsize=(3.4, 2.2), layout="constrained")
        axes = figure.subplots()
        for x, y, colour, style in lines:
            look = _RING if style == "o" else {"linestyle": style, "marker": "." if len(x) <= 30 else ""}
            axes.plot(x, y, color=colour, **look)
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
