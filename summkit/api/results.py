"""What `evaluate`, `score`, `compare` and `study` return."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from summkit.runtime import notebook
from summkit.runtime.packages import naming_missing_packages

if TYPE_CHECKING:
    import pandas

    from summkit.metrics.scoring.score_file import ScoreFile
    from summkit.runtime.result_table import Table


class _Result:
    """It is shown as the command's tables, in a terminal or a notebook."""

    signature: str
    _json: Mapping[str, Any]

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return json.loads(json.dumps(self._json, default=lambda number: number.item()))  # A setting may be NumPy's.

    @naming_missing_packages("to_frame")
    def to_frame(self) -> pandas.DataFrame:
        """A row for each measure, with its mean and its 95% interval; in a comparison, for each system and measure."""
        import pandas

        return pandas.DataFrame(self._rows())

    def __str__(self) -> str:
        from summkit.runtime.console import printable

        return "\n".join([*(table.text() for table in self._tables()), printable(self.signature)])

    def _repr_html_(self) -> str:
        return notebook.block([*(table.html() for table in self._tables()), notebook.aside(self.signature)])

    def _tables(self) -> list[Table]:
        raise NotImplementedError

    def _rows(self) -> list[dict[str, Any]]:
        raise NotImplementedError


@dataclass(frozen=True)
class Evaluation(_Result):
    """One system's mean scores. ROUGE is from 0 to 100."""

    count: int
    rouge1: float
    rouge2: float
    rougeL: float
    rougeLsum: float
    words: float
    other: dict[str, float] = field(repr=False)
    """The means of the metrics beside ROUGE."""
    intervals: dict[str, tuple[float, float]] = field(repr=False)
    """Each mean's 95% bootstrap interval."""
    signature: str = field(repr=False)
    """Scores compare only if they have the same one, but for the version at its end."""
    _json: Mapping[str, Any] = field(repr=False, compare=False)
    _file: ScoreFile = field(repr=False, compare=False)

    @property
    def by_document(self) -> dict[str, list[float]]:
        """Each measure's value for every row that has a reference, in their order."""
        return {name: values.tolist() for name, values in self._file.columns.items()}

    @classmethod
    def _of(cls, report: Mapping[str, Any], file: ScoreFile) -> Evaluation:
        same = "count rouge1 rouge2 rougeL rougeLsum words other signature".split()
        intervals = {name: (low, high) for name, (low, high) in report["intervals"].items()}
        return cls(**{name: report[name] for name in same}, intervals=intervals, _json=report, _file=file)

    def _tables(self) -> list[Table]:
        from summkit.metrics.scoring.score_tables import report_tables

        return report_tables(self._json)

    def _rows(self) -> list[dict[str, Any]]:
        means = {**self._json, **self.other}
        pairs = self.intervals.items()
        return [{"measure": name, "mean": means[name], "low": low, "high": high} for name, (low, high) in pairs]


@dataclass(frozen=True)
class Estimate:
    mean: float
    interval: tuple[float, float]
    """At 95%."""
    p: float | None = None
    """Of a difference: how likely one so large is, if the systems are alike."""


@dataclass(frozen=True)
class Comparison(_Result):
    """Systems on the same documents. `scores` and `differences` are by system, and then by measure."""

    count: int
    baseline: str
    scores: dict[str, dict[str, Estimate]]
    differences: dict[str, dict[str, Estimate]]
    """Each other system's, from the baseline."""
    signature: str = field(repr=False)
    _json: Mapping[str, Any] = field(repr=False, compare=False)

    def to_table(self, format: str = "text") -> str:
        """As text, markdown, csv or latex."""
        from summkit.api.report.table_formats import FORMATS, checked_format

        return f"{self}\n" if (name := checked_format(format)) == "text" else FORMATS[name](self._json)

    @classmethod
    def _of(cls, result: Mapping[str, Any]) -> Comparison:
        def estimates(key: str) -> dict[str, dict[str, Estimate]]:
            return {
                system["name"]: {
                    name: Estimate(**each | {"interval": tuple(each["interval"])}) for name, each in found.items()
                }
                for system in result["systems"]
                if (found := system[key])
            }

        scores, differences = estimates("scores"), estimates("difference")
        return cls(result["count"], result["baseline"], scores, differences, result["signature"], result)

    def _tables(self) -> list[Table]:
        from summkit.metrics.scoring.score_tables import comparison_tables

        return comparison_tables(self._json)

    def _rows(self) -> list[dict[str, Any]]:
        from summkit.metrics.scoring.score_tables import comparison_rows

        return list(comparison_rows(self._json))
