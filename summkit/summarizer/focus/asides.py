"""The rows of tables, the captions and the notes, which stand in no general summary but may answer a question."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from summkit.text import Candidates
from summkit.text.checks import Outline
from summkit.text.document import HEADINGS, PROSE
from summkit.text.rules.completeness import ends_on_stop

_ASIDES = frozenset({"table", "caption", "note"})
_CELLS = frozenset({"table", "body"}) | HEADINGS
"""A page's key figures are set large, so they and their labels are often read as headings."""
_FIGURE = re.compile(
    r"(?![\d.]+ (?-i:[A-Z])(?!\w?illion)(?-i:[a-z]))"  # That is a numbered heading.
    r"\W*(?:(?:[A-Z]{1,3}\W?)?\d[\d\W]*(?:[^\W\d]{1,12}\W*)?|n/?a)?",
    re.IGNORECASE,
)
_FRONT_FACT = re.compile(r"(?i)\b(?:19|20)\d\d\b|\bv(?:ersion )?\d|^by \w")
"""A date, a version or an author, which the title and the lines under it may be alone in giving."""
_YEAR = re.compile(r"\b(?:19|20)\d\d\b|[A-Z]\d")
_DIVIDED = re.compile(r"[|\t]|\S {2,}\S")
_LONGEST_CELL, _LONGEST_ROW = 80, 400  # In characters.
_MOST_FIGURES = 12
_FRONT_LINES = 6


class Searched(NamedTuple):
    """The candidates together with the asides."""

    candidates: Candidates
    is_aside: np.ndarray
    headers: dict[int, int]
    """For a table's row, the row that names its columns."""


def with_asides(kept: Candidates) -> Searched:
    """Add the asides to the candidates. A row takes the place of its cells."""
    outline = kept.outline
    if not outline or kept.members or PROSE.issuperset(outline.roles):
        return Searched(kept, np.zeros(len(kept.spans), dtype=bool), {})
    units = {n: (outline.spans[n], True, True) for n, role in enumerate(outline.roles) if role in _ASIDES}
    units |= {n: (span, wanted, False) for n, span, wanted in zip(kept.origins, kept.spans, kept.eligible, strict=True)}
    for n, role in enumerate(outline.roles[:_FRONT_LINES]):
        if role in {*HEADINGS, "boilerplate"} and _FRONT_FACT.search(outline.sentences[n]):
            units[n] = outline.spans[n], True, True
    headers: dict[int, int] = {}
    for header, rows in _tables(outline, set(kept.document.rows)):
        for row in filter(None, (header, *rows)):
            for cell in row:
                units.pop(cell, None)
            units[row[0]] = (outline.spans[row[0]][0], outline.spans[row[-1]][1]), True, True
        headers |= {row[0]: header[0] for row in rows if header}
    places = {origin: place for place, origin in enumerate(sorted(units))}
    spans, eligible, is_aside = zip(*map(units.__getitem__, places), strict=True)
    searched = replace(kept, spans=list(spans), origins=list(places), eligible=list(eligible), relevance=None)
    return Searched(searched, np.array(is_aside), {places[row]: places[first] for row, first in headers.items()})


def _tables(outline: Outline, row_starts: Collection[int]) -> Iterator[tuple[list[int], list[list[int]]]]:
    """Yield each table's header, which may be empty, and its rows. Each of those is a run of sentences."""
    starts, sentences, roles, spans = set(outline.starts), outline.sentences, outline.roles, outline.spans

    def kind(n: int) -> str:
        if roles[n] == "table" and (row_starts or _DIVIDED.search(sentences[n])):
            return "table"
        is_short = n in starts and roles[n] in _CELLS and len(sentences[n]) < _LONGEST_CELL
        return "cells" if is_short and not ends_on_stop(sentences[n]) else ""

    for found, group in groupby(range(len(roles)), kind):
        run = list(group)
        if found == "cells":
            yield [], list(_labelled_figures(outline, run))
        elif found == "table":
            firsts = [n for n in run if (spans[n][0] in row_starts if row_starts else n in starts)]
            rows = [list(range(first, after)) for first, after in pairwise([*firsts, run[-1] + 1])]
            rows = [row for row in rows if spans[row[-1]][1] - spans[row[0]][0] <= _LONGEST_ROW]
            has_header = (
                len(rows) > 1 and rows[0][0] == run[0] and not _has_figures(sentences[run[0] : rows[0][-1] + 1])
            )
            yield (rows[0], rows[1:]) if has_header else ([], rows)


def _has_figures(cells: Sequence[str]) -> bool:
    return any(_FIGURE.fullmatch(cell) and not _YEAR.search(cell) for cell in cells)


def _labelled_figures(outline: Outline, run: Sequence[int]) -> Iterator[list[int]]:
    """Where a file doesn't mark its rows, as a PDF doesn't, take one to be a label and the figures after it."""
    for are_figures, group in groupby(run, lambda n: bool(_FIGURE.fullmatch(outline.sentences[n]))):
        figures = list(group)[:_MOST_FIGURES]
        if are_figures and figures[0] > run[0]:
            yield [figures[0] - 1, *figures]
