"""A comparison in Markdown, CSV and LaTeX."""

import csv
import io
import re
from collections.abc import Mapping
from typing import Any

from summkit.metrics.scoring.score_tables import comparison_rows, comparison_tables
from summkit.runtime.errors import SummkitError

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
    """Write the tables for the booktabs package."""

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
    def cell(value: Any) -> Any:
        if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
            return f"'{value}"  # A spreadsheet would run it as a formula.
        return round(value, 4) if isinstance(value, float) else value

    rows, output = list(comparison_rows(result)), io.StringIO()
    csv.writer(output, lineterminator="\n").writerows([rows[0], *(map(cell, row.values()) for row in rows)])
    return output.getvalue()


FORMATS = {"markdown": as_markdown, "csv": as_csv, "latex": as_latex}


def checked_format(name: str) -> str:
    if name.lower() not in ("text", *FORMATS):
        raise SummkitError(f"'{name}' is not a format of tables: choose text, {', '.join(FORMATS)}.")
    return name.lower()
