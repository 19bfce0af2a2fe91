"""A comparison as tables: for a terminal or a page, and in Markdown, CSV and LaTeX."""

import csv
import io
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

MEASURE_NAMES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L", "rougeLsum": "ROUGE-Lsum"}

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # After a row's end, these two would be taken for its options.
    "*": "{*}",
    "±": r"$\pm$",
}


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int = 1
    """How many columns, from the left, are not figures."""


def against(teacher: str | None) -> str:
    """For the title of a table of scores."""
    return f", against the summaries of the teacher {teacher}" if teacher else ""


def comparison_tables(result: Mapping[str, Any]) -> list[Table]:
    systems = result["systems"]
    names = [MEASURE_NAMES.get(key, key) for key in systems[0]["scores"]]
    means = [[each["name"], str(each["runs"]), *map(_with_margin, each["scores"].values())] for each in systems]
    differences = [
        [each["name"], name, f"{found['mean']:+.2f}", "{:+.2f} to {:+.2f}".format(*found["interval"]), _p(found["p"])]
        for each in systems
        if each["difference"]
        for name, found in zip(names, each["difference"].values(), strict=True)
    ]
    tables = [Table(f"Means of {result['count']:,} documents, with 95% margins", ["system", "runs", *names], means)]
    header = ["system", "measure", "difference", "95% interval", "p"]
    return tables + [Table(f"Differences from {result['baseline']}", header, differences, 2)] * bool(differences)


def as_markdown(result: Mapping[str, Any]) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", " ".join(text.split()))

    blocks = []
    for table in comparison_tables(result):
        header, *rows = ([escaped(cell) for cell in row] for row in (table.header, *table.rows))
        rule = ["---"] * table.labels + ["---:"] * (len(header) - table.labels)
        blocks += [escaped(table.title), "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))]
    return "\n\n".join([*blocks, escaped(result["signature"])]) + "\n"


def as_latex(result: Mapping[str, Any]) -> str:
    """For the booktabs package."""

    def escaped(text: str) -> str:
        return " ".join(text.split()).translate(str.maketrans(_LATEX))

    lines = [f"% {escaped(result['signature'])}"]
    for table in comparison_tables(result):
        header, *rows = (" & ".join(map(escaped, row)) + r" \\" for row in (table.header, *table.rows))
        columns = "l" * table.labels + "r" * (len(table.header) - table.labels)
        lines += [r"\begin{table}", r"\centering", rf"\caption{{{escaped(table.title)}}}"]
        lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        lines += [r"\end{tabular}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def as_csv(result: Mapping[str, Any]) -> str:
    """A row for each system and measure."""

    def inert(text: str) -> str:  # A spreadsheet would run it as a formula.
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow("system runs measure mean low high baseline difference difference_low difference_high p".split())
    for system in result["systems"]:
        for key, score in system["scores"].items():
            row = [inert(system["name"]), system["runs"], inert(key), *_figures(score), inert(result["baseline"])]
            found = system["difference"] and system["difference"][key]
            writer.writerow([*row, *([*_figures(found), round(found["p"], 4)] if found else [""] * 4)])
    return output.getvalue()


def _figures(found: Mapping[str, Any]) -> list[float]:
    return [round(value, 4) for value in (found["mean"], *found["interval"])]


def _with_margin(score: Mapping[str, Any]) -> str:
    return f"{score['mean']:.2f} ± {score['interval'][1] - score['mean']:.2f}"


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"
