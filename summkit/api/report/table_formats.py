"""Tables of results in Markdown, CSV and LaTeX."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from summkit.runtime.console import printable
from summkit.runtime.errors import SummkitError
from summkit.runtime.result_table import Table

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau upsilon"
_GREEK += " phi chi psi omega"
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # After a row's end, these two would be taken for its options.
    "*": "{*}",
    "±": r"$\pm$",
    "†": r"$\dagger$",
    "‡": r"$\ddagger$",
}
_LATEX |= {chr(code): f"$\\{name}$" for code, name in enumerate(_GREEK.split(), start=0x3B1) if name != "o"}
# pdfLaTeX stops at a character that the document's fonts lack, so there its code is printed in its place.
_UNICODE_MACRO = (
    r"\providecommand{\summkitchar}[2]{\ifdefined\Umathchar#1\else"
    r"\ifcsname u8:\detokenize{#1}\endcsname{\def\TextSymbolUnavailable##1{[U+#2]}#1}\else[U+#2]\fi\fi}"
)
_MARKED_FIGURE = re.compile(r"( *)(\S+?)(?: ± (\S+?))?(\(?[†‡]\)?)?")


def as_markdown(tables: Sequence[Table], signature: str) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", " ".join(text.split()))

    blocks = []
    for table in tables:
        header, *rows = _cells(table, escaped, lambda text, bold: f"**{text.strip()}**" if bold else escaped(text))
        rule = ["---" if table.side(column) == "left" else "---:" for column in range(len(header))]
        blocks += [escaped(table.title), "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))]
        blocks += [escaped(table.note)] * bool(table.note)
    return "\n\n".join([*blocks, escaped(signature)]) + "\n"


def as_latex(tables: Sequence[Table], signature: str) -> str:
    """Write the tables for the booktabs package."""
    lines = []
    for table in tables:
        cells = _cells(table, _latex_text, _latex_figure if table.note else lambda text, _: _latex_text(text))
        header, *rows = (" & ".join(row) + r" \\" for row in cells)
        rows = ["\\midrule\n" * (number in table.breaks) + row for number, row in enumerate(rows)]
        caption = _latex_text(f"{table.title}. {table.note}" if table.note else table.title)
        listed = _latex_text(table.title.encode("ascii", "replace").decode())  # A list of tables lacks the macro.
        short = f"[{{{listed}}}]" if listed != caption else ""
        lines += [r"\begin{table}", r"\centering", rf"\caption{short}{{{caption}}}"]
        lines += [r"\footnotesize\setlength{\tabcolsep}{3pt}"] * bool(table.note)
        columns = "".join(table.side(column)[0] for column in range(len(table.header)))
        lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        lines += [r"\end{tabular}", r"\end{table}"]
    macro = [_UNICODE_MACRO] * any(r"\summkitchar{" in line for line in lines)
    return "\n".join([f"% {_latex_text(signature)}", *macro, *lines]) + "\n"


def _cells(table: Table, label: Callable[[str], str], figure: Callable[[str, bool], str]) -> list[list[str]]:
    """Return the header and the rows. `figure` is also told whether its cell is bold."""
    return [list(map(label, table.header))] + [
        [label(text) if n < table.labels else figure(text, (row, n) in table.bold) for n, text in enumerate(cells)]
        for row, cells in enumerate(table.rows)
    ]


def _latex_text(text: str) -> str:
    def escaped(character: str) -> str:
        plain = character if character.isascii() else rf"\summkitchar{{{character}}}{{{ord(character):04X}}}"
        return _LATEX.get(character, plain)

    plain = unicodedata.normalize("NFC", printable(" ".join(text.split())))
    return re.sub(r"([-',])(?=\1)", r"\1{}", "".join(map(escaped, plain)))  # Two of these would join into one sign.


def _latex_figure(text: str, bold: bool) -> str:
    if not (found := _MARKED_FIGURE.fullmatch(text)):
        return text
    padding, mean, deviation, mark = found.groups("")
    return "".join(
        [
            r"\phantom{0}" * len(padding),
            rf"\textbf{{{mean}}}" if bold else mean,
            rf"{{\scriptsize$\pm${deviation}}}" if deviation else "",
            rf"\textsuperscript{{{_latex_text(mark)}}}" if mark else "",
        ]
    )


def as_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    def cell(value: Any) -> Any:
        if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
            return f"'{value}"  # A spreadsheet would run it as a formula.
        return round(value, 4) if isinstance(value, float) else value

    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows([*rows[:1], *(map(cell, row.values()) for row in rows)])
    return output.getvalue()


FORMATS = ("markdown", "csv", "latex")


def checked_format(name: str) -> str:
    if name.lower() not in ("text", *FORMATS):
        raise SummkitError(f"'{name}' is not a format of tables: choose text, {', '.join(FORMATS)}.")
    return name.lower()
