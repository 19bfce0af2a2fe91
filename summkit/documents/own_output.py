"""Recognizing the files that summkit wrote, so that one job's output is not the next one's input."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

_SAMPLE_BYTES, _SAMPLE_LINES = 64_000, 50
_ID = r'"(?:[^"\\]|\\.)*"|[^,"]+'
_SIGNATURE = re.compile(
    rf'\{{"id": (?:{_ID}), (?:"(?:focus|topic|topic_words|language)": .*?)?"summary": ".*?", '
    r'"sentences": \[(?:\{"text"|\])'
    r'|\{\s*"format":"summkit scores"'
    r'|\s*<!doctype html>[\s\S]*<header class="masthead"><span class="brand">summkit</span>'
)
_HEADING = re.compile(r"== (.+) ==\r?$")
_CITED_SOURCE = re.compile(r".* \[(.+)\]$")
_NAMES_DOCUMENT = re.compile(rf'\{{"id": ({_ID}), "|{_HEADING.pattern}|<h1 class="name">(.*)</h1>')


def is_own_output(path: Path, is_source: Callable[[str], bool] = os.path.isfile) -> bool:
    """Tell whether the file holds summkit's rows, scores, page, or summaries of several documents as text.

    Text has no mark but the names of its documents. `is_source` says whether a name is that of a file or a row.
    """
    try:
        with path.open("rb") as file:
            start = file.read(_SAMPLE_BYTES).decode(errors="replace")
    except OSError:
        return False
    if _SIGNATURE.match(start):
        return True
    lines = start.splitlines()[:_SAMPLE_LINES]
    if lines and _HEADING.match(lines[0]):
        return any(is_source(found[1]) for found in map(_HEADING.match, lines) if found)
    names = [found[1] for line in lines if (found := _CITED_SOURCE.match(line[-1000:]))]
    return len(names) == len(lines) > 0 and all(map(is_source, names))


def summarized_ids(lines: Iterable[str]) -> list[str]:
    """Return the ids of the documents in an output of `summarize`, spelled as its format spells them."""
    return [found[found.lastindex or 0] for found in map(_NAMES_DOCUMENT.match, lines) if found]
