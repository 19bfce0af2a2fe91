"""Scores and comparisons as tables."""

from collections.abc import Iterator, Mapping
from typing import Any

from summkit.metrics.scoring.study_table import study_table
from summkit.runtime.result_table import Table

MEASURE_NAMES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L", "rougeLsum": "ROUGE-Lsum"}
_COLUMNS = "system runs measure mean low high baseline difference difference_low difference_high p".split()


def report_tables(report: Mapping[str, Any]) -> list[Table]:
    """Lay out what `Scores.report` returns."""
    intervals = {key: f"{low:.2f} to {high:.2f}" for key, (low, high) in report["intervals"].items()}
    main = report["settings"]["measure"]
    order = {main: None} | {"f1": "F1", "precision": "precision", "recall": "recall"}
    rows = []
    for key, name in MEASURE_NAMES.items():
        first, *others = (f"{report[statistic][key]:.2f}" for statistic in order)
        rows.append([name, first, intervals[key], *others])
    first, *others = map(str, order.values())
    title = f"Summaries: {report['count']:,}, of {report['words']:.1f} words on average"
    beside = [[name, f"{value:.2f}", intervals[name]] for name, value in report["other"].items()]
    return [
        Table(title, ["measure", first, "95% interval", *others], rows),
        Table("Beside ROUGE", ["measure", "mean", "95% interval"], beside),
    ]


def against(teacher: str | None) -> str:
    """Return the end of a table's title, which names the teacher that wrote the references."""
    return f", against the summaries of the teacher {teacher}" if teacher else ""


def is_study(result: Mapping[str, Any]) -> bool:
    return result["systems"][0]["role"] is not None


def comparison_tables(result: Mapping[str, Any]) -> list[Table]:
    """Return a table of means, and one of differences if there are any. A study's has only its experiments'."""
    systems, names = result["systems"], {key: MEASURE_NAMES.get(key, key) for key in result["measures"]}
    title = f"Means of {result['count']:,} documents"
    if is_study(result):
        teacher = result["signature"].rpartition("|")[0].partition("|teacher:")[2]
        means = study_table(result, names, title + against(teacher))
    else:
        rows = [[each["name"], str(each["runs"]), *map(_with_margin, each["scores"].values())] for each in systems]
        means = Table(f"{title}, with 95% margins", ["system", "runs", *names.values()], rows)
    differences = [
        [each["name"], names[key], f"{one['mean']:+.2f}", "{:+.2f} to {:+.2f}".format(*one["interval"]), _p(one["p"])]
        for each in systems
        if each["difference"] and each["role"] in (None, "experiment")
        for key, one in each["difference"].items()
    ]
    header = ["system", "measure", "difference", "95% interval", "p"]
    return [means] + [Table(f"Differences from {result['baseline']}", header, differences, 2)] * bool(differences)


def comparison_rows(result: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield a row for each system and measure. The baseline's differences are None."""
    for system in result["systems"]:
        for key, score in system["scores"].items():
            found = (system["difference"] or {}).get(key)
            tested = [found["mean"], *found["interval"], found["p"]] if found else [None] * 4
            row = [system["name"], system["runs"], key, score["mean"], *score["interval"], result["baseline"], *tested]
            yield dict(zip(_COLUMNS, row, strict=True)) | ({"deviation": score["deviation"]} if system["role"] else {})


def _with_margin(score: Mapping[str, Any]) -> str:
    return f"{score['mean']:.2f} ± {score['interval'][1] - score['mean']:.2f}"


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"
