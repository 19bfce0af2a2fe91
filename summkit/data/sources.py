"""From a path or a benchmark's name to a reader."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from summkit.config.validation import resolve
from summkit.data.readers.base import WHOLE_FILE, LayoutReader, Reader
from summkit.errors import SummkitError

BENCHMARKS: dict[str, dict[str, str]] = {
    "aclsum": {"type": "aclsum"},
    "arxiv": {"type": "hub", "name": "ccdv/arxiv-summarization", "config": "document"},
    "bigpatent": {"type": "hub", "name": "NortheasternUniversity/big_patent", "config": "all"},
    "cnndm": {"type": "hub", "name": "abisee/cnn_dailymail", "config": "3.0.0"},
    "pubmed": {"type": "hub", "name": "ccdv/pubmed-summarization", "config": "document"},
    "xsum": {"type": "hub", "name": "EdinburghNLP/xsum"},
}


def source_config(data: str | Path) -> dict[str, Any]:
    """The reader block for DATA: a benchmark's original layout, other files, or a benchmark's name."""
    path = Path(data).expanduser()
    if not path.exists() and str(data) in BENCHMARKS:
        return dict(BENCHMARKS[str(data)])
    for name in Reader.list_available():
        reader = Reader.by_name(name)
        if issubclass(reader, LayoutReader) and reader.recognises(path):
            return {"type": name, "path": str(path)}
    return {"type": "files", "path": str(path)}


def open_source(data: str | Path, options: Mapping[str, Any] | None = None) -> Reader:
    if not Path(data).expanduser().exists() and str(data) not in BENCHMARKS:
        raise SummkitError(f"'{data}' is not a file, a folder or a benchmark ({', '.join(BENCHMARKS)}).")
    return resolve(Reader, source_config(data) | dict(options or {}), path="data").build()


def choose_split(reader: Reader, split: str | None) -> str:
    """The split to score: the one asked for, or else `test`, or all of a single file."""
    name = split_name(split or (WHOLE_FILE if reader.unsplit() and "test" not in reader.splits() else "test"))
    if name not in reader.splits() and not (name == WHOLE_FILE and reader.unsplit()):
        raise SummkitError(f"{reader.missing(name)} Choose a split with --split.")
    return name


def split_name(typed: str) -> str:
    return "validation" if typed.lower() in ("val", "valid", "dev") else typed.lower()
