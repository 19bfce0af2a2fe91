"""A study as one table for a paper, with a row for each system."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from summkit.metrics.bootstrap import CONFIDENCE
from summkit.runtime.result_table import Table

_LEVEL = round(1 - CONFIDENCE, 6)
_LOWER_IS_BETTER = re.compile(r"(repeated_3grams|unsupported)(:|$)")
_NONE_IS_BEST = re.compile(r"(words|compression|novel_\dgrams)(:|$)")
_ABSENT = "-"

Row = Mapping[str, Any]
"""One of a comparison's `systems`."""


def study_table(result: Mapping[str, Any], header: Mapping[str, str], title: str) -> Table:
    """Lay out a comparison whose systems have roles. `header` has the name of each measure."""
    systems: Sequence[Row] = result["systems"]
    baseline = next(each for each in systems if each["name"] == result["baseline"])
    columns = [_cells(systems, baseline, measure) for measure in header]
    seeds = [str(each["runs"]) if each["runs"] > 1 or each["role"] == "experiment" else "" for each in systems]
    rows = [[each["name"], *cells] for each, *cells in zip(systems, seeds, *columns, strict=True)]
    bold = {(row, column) for column, measure in enumerate(header, start=2) for row in _best(systems, measure)}
    breaks = [row for row, pair in enumerate(pairwise(systems), start=1) if pair[0]["role"] != pair[1]["role"]]
    unmarked = list(filter(_NONE_IS_BEST.match, header))
    note = _note(systems, baseline, [cell for column in columns for cell in column], unmarked)
    return Table(title, ["system", "seeds", *header.values()], rows, 1, bold, breaks, note)


def _cells(systems: Sequence[Row], baseline: Row, measure: str) -> list[str]:
    """Return a column, with spaces in front that bring its decimal points into line."""
    scores = [each["scores"].get(measure) for each in systems]
    width = max(len(f"{score['mean']:.2f}") for score in scores if score)

    def cell(system: Row, score: Mapping[str, Any]) -> str:
        spread = "" if score["deviation"] is None else f" ± {score['deviation']:.2f}"
        difference, mark = (system["difference"] or {}).get(measure), ""
        if difference and difference["p"] < _LEVEL and not _NONE_IS_BEST.match(measure):
            mark = "†" if difference["mean"] > 0 else "‡"
            mark = f"({mark})" if _has_one_seed(system) or _has_one_seed(baseline) else mark
        return f"{score['mean']:{width}.2f}{spread}{mark}"

    return [cell(system, score) if score else _ABSENT for system, score in zip(systems, scores, strict=True)]


def _has_one_seed(system: Row) -> bool:
    return system["role"] == "experiment" and system["runs"] == 1


def _best(systems: Sequence[Row], measure: str) -> list[int]:
    """Return the rows with the best mean as it is printed. The oracle has seen the references, and is no rival."""
    sign = -1 if _LOWER_IS_BETTER.match(measure) else 1
    rivals = {row: each["scores"].get(measure) for row, each in enumerate(systems) if each["role"] != "oracle"}
    means = {row: sign * round(score["mean"], 2) for row, score in rivals.items() if score}
    return [] if _NONE_IS_BEST.match(measure) else [row for row, mean in means.items() if mean == max(means.values())]


def _note(systems: Sequence[Row], baseline: Row, cells: Sequence[str], unmarked: Sequence[str]) -> str:
    has_spread, one_seed = any("±" in cell for cell in cells), any(map(_has_one_seed, systems))
    aside = ", apart from the oracle," if any(each["role"] == "oracle" for each in systems) else ""
    sentences = {
        "After ± is the standard deviation over seeds.": has_spread,
        f"The best of each score{aside} is in bold.": True,
        f"† is higher and ‡ is lower than {baseline['name']}, at p < {_LEVEL:g} in a two-sided paired bootstrap over "
        f"documents{' that also allows for the variance between seeds' * has_spread}.": True,
        "The p-values are not adjusted for the number of tests.": True,
        "A mark in brackets rests on a single seed, and so may be the luck of training.": one_seed,
        f"Nothing is marked under {', '.join(unmarked)}.": bool(unmarked),
        "A dash is a score that was not computed.": _ABSENT in cells,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)
