"""What `evaluate`, `score`, `compare` and `study` return."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from summkit.runtime import notebook
from summkit.runtime.packages import naming_missing_packages

if TYPE_CHECKING:  # `summkit --help` imports this module.
    from summkit.metrics.scoring.score_file import ScoreFile
    from summkit.runtime.result_table import Table


@dataclass(frozen=True, kw_only=True)
class ScoringResult:
    """Scores of `count` documents, which print as the command's tables.

    Two results compare only if they have the same `signature`, but for the version at its end.
    """

    count: int
    signature: str = field(repr=False)
    tables: list[Table] = field(repr=False, compare=False)
    _rows: list[dict[str, Any]] = field(repr=False, compare=False)
    _json: Mapping[str, Any] = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """Return what the command prints with `--json`."""
        return json.loads(json.dumps(self._json, default=lambda number: number.item()))  # A setting may be NumPy's.

    @naming_missing_packages("to_frame")
    def to_frame(self) -> Any:
        """Return a DataFrame of the means and their 95% intervals, with a row for each system and measure."""
        import pandas

        return pandas.DataFrame(self._rows)

    def to_table(self, format: str = "text") -> str:
        """Return the tables as "text", "markdown", "csv" or "latex"."""
        from summkit.api.report.table_formats import as_csv, as_latex, as_markdown, checked_format

        if (name := checked_format(format)) == "latex":
            return as_latex(self._paper_tables(), self.signature)
        if name == "markdown":
            return as_markdown(self.tables, self.signature)
        return as_csv(self._rows) if name == "csv" else f"{self}\n"

    def _paper_tables(self) -> list[Table]:
        return self.tables

    def __str__(self) -> str:
        from summkit.runtime import console

        return "\n".join([*(table.text() for table in self.tables), console.printable(self.signature)])

    def _repr_html_(self) -> str:
        return notebook.block([*(table.html() for table in self.tables), notebook.aside(self.signature)])


@dataclass(frozen=True)
class Evaluation(ScoringResult):
    """One system's mean scores. ROUGE is from 0 to 100.

    Attributes:
        words: The mean length of a summary.
        other: The means of the metrics beside ROUGE.
        intervals: Each mean's 95% bootstrap interval.
    """

    rouge1: float
    rouge2: float
    rougeL: float
    rougeLsum: float
    words: float
    other: dict[str, float] = field(repr=False)
    intervals: dict[str, tuple[float, float]] = field(repr=False)
    score_file: ScoreFile = field(repr=False, compare=False)

    @property
    def by_document(self) -> dict[str, list[float]]:
        """Each measure's value for every row that has a reference, in their order."""
        return {name: values.tolist() for name, values in self.score_file.columns.items()}

    @classmethod
    def of(cls, report: Mapping[str, Any], file: ScoreFile) -> Evaluation:
        from summkit.metrics.scoring.score_tables import report_tables

        same = {name: report[name] for name in "count signature rouge1 rouge2 rougeL rougeLsum words other".split()}
        means, ends = {**report, **report["other"]}, {name: tuple(each) for name, each in report["intervals"].items()}
        rows = [{"measure": name, "mean": means[name], "low": low, "high": high} for name, (low, high) in ends.items()]
        return cls(**same, intervals=ends, score_file=file, tables=report_tables(report), _rows=rows, _json=report)


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval.

    Attributes:
        p: For a difference, how likely one so large is if the systems are alike.
        deviation: For the score of a system with several seeds, the sample standard deviation of their means.
    """

    mean: float
    interval: tuple[float, float]
    p: float | None = None
    deviation: float | None = None


@dataclass(frozen=True)
class Comparison(ScoringResult):
    """Systems on the same documents. `scores`, and `differences` from the baseline, are by system and then measure."""

    baseline: str
    scores: dict[str, dict[str, Estimate]]
    differences: dict[str, dict[str, Estimate]]

    def _paper_tables(self) -> list[Table]:
        """Of a study, only the table that has a row for each system."""
        from summkit.metrics.scoring.score_tables import is_study

        return self.tables[: 1 if is_study(self._json) else None]

    @classmethod
    def of(cls, result: Mapping[str, Any]) -> Comparison:
        from summkit.metrics.scoring.score_tables import comparison_rows, comparison_tables

        def estimates(figures: Mapping[str, Any]) -> dict[str, Estimate]:
            return {name: Estimate(**one | {"interval": tuple(one["interval"])}) for name, one in figures.items()}

        systems = result["systems"]
        return cls(
            **{name: result[name] for name in ("count", "signature", "baseline")},
            scores={each["name"]: estimates(each["scores"]) for each in systems},
            differences={each["name"]: estimates(each["difference"]) for each in systems if each["difference"]},
            tables=comparison_tables(result),
            _rows=list(comparison_rows(result)),
            _json=result,
        )
