"""Summaries as a column that is added to the input's table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count

from summkit.api.report.summary_text import summary_text
from summkit.documents.example import Example
from summkit.documents.inputs import Inputs, has_rows
from summkit.documents.opening import Piped, Uploaded, format_suffix, read_bytes, spoken_name
from summkit.documents.tables.reading import read_grid
from summkit.documents.tables.writing import check_fits_workbook, delimited_bytes, guarded, workbook_bytes
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.summarizer import Options
from summkit.summarizer.summary import Summary, topic_heading


class SummaryTable:
    """Reads the whole table at once, so that one which can't be copied is refused before any work."""

    def __init__(self, documents: Inputs, suffix: str) -> None:
        path, *others = documents.paths
        if others or not has_rows(path):
            cause = f"there are {len(documents.paths):,} files" if others else f"{spoken_name(path)} is no table"
            raise SummkitError(
                f"A {suffix} output is a copy of one table with a column of summaries, but {cause}. "
                "Give one table, or end the output's name in .jsonl, .txt or .html."
            )
        if isinstance(path, Piped):  # It is read twice.
            documents.paths = [path := Uploaded.of(path.name, read_bytes(path))]
        self.documents, self.suffix = documents, suffix
        self.grid = read_grid(path, documents.fields, documents.encoding)
        self.separator = "\t" if suffix == ".tsv" else self.grid.separator if format_suffix(path) == ".csv" else ","
        if suffix == ".xlsx":
            check_fits_workbook(self.grid, more_columns=1)
        elif format_suffix(path) not in (".csv", ".tsv"):
            risky = (place for place, row in self.grid.rows.items() if any(str(cell)[:1] == "=" for cell in row))
            if place := next(risky, None):
                console.warn(f"{place}: a text starts with '=', which Excel runs as a formula. In .xlsx it stays text.")

    def rows(self) -> Iterator[Example]:
        """Yield the rows with their places for ids, since their own may repeat."""
        return (replace(example, id=self.documents.where) for example in self.documents)

    def filled(self, answers: Iterable[tuple[Example, Sequence[Summary]]], options: Options) -> bytes:
        """Return the file's content. Standard error has each row's warnings."""
        cells = {}
        for example, summaries in answers:
            texts = (
                summary_text(each, example) if options.verifies and each.sentences else each.text for each in summaries
            )
            headings = (topic_heading(each) if options.by_topic else "" for each in summaries)
            text = "\n\n".join(f"{heading}\n{text}".strip() for heading, text in zip(headings, texts, strict=True))
            cells[str(example.id)] = text if self.suffix == ".xlsx" else guarded(text)
            for warning in dict.fromkeys(warning for summary in summaries for warning in summary.warnings):
                console.warn(f"{example.id}: {warning}")
        taken = {str(name).strip().casefold() for name in self.grid.rows[self.grid.header]}
        names = chain(["summary", "summkit_summary"], (f"summkit_summary_{number}" for number in count(2)))
        self.grid.add_column(next(name for name in names if name not in taken), cells)
        return workbook_bytes(self.grid) if self.suffix == ".xlsx" else delimited_bytes(self.grid, self.separator)
