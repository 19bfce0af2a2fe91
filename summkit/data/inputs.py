"""The documents that `summarize` is given."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from summkit.data.example import Example
from summkit.data.fields import Fields
from summkit.data.opening import STANDARD_INPUT, format_suffix, read_text
from summkit.data.tables import is_table, read_rows
from summkit.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS, as_string

_NOT_PLAIN_TEXT = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".htm", ".html", ".xls", ".xlsx", ".ods", ".zip")


class Inputs:
    """A table gives a document for each row. Any other file, or standard input, is one document."""

    def __init__(
        self,
        paths: Sequence[Path],
        encoding: str = "utf-8",
        document_field: str | None = None,
        id_field: str | None = None,
    ) -> None:
        if not paths and sys.stdin.isatty():
            raise SummkitError("There is nothing to summarize. Name a file, or pipe text in.")
        for path in paths:
            if path.is_dir():
                raise SummkitError(f"{path} is a folder. Name the files in it, as in {path / '*.txt'}.")
            if path != STANDARD_INPUT and not path.exists():
                raise SummkitError(f"{path} does not exist.")
            if format_suffix(path) in _NOT_PLAIN_TEXT:
                raise SummkitError(f"{path} is neither plain text nor a table. Save it as .txt or .csv.")
        self.paths = list(paths) or [STANDARD_INPUT]
        self.encoding = encoding
        self.fields = Fields(document=document_field, id=id_field, required=("document",))
        self.several = len(self.paths) > 1 or is_table(self.paths[0])

    def __iter__(self) -> Iterator[Example]:
        for path in self.paths:
            if is_table(path):
                yield from (row.example() for row in read_rows([path], self.fields, self.encoding))
            else:
                name = "stdin" if path == STANDARD_INPUT else str(path)
                yield Example(name, read_text(path, self.encoding, MAX_CHARACTERS))


def document_texts(
    data: str, split: str | None, options: Mapping[str, Any], summary_field: str | None
) -> tuple[str, Iterator[str]]:
    """The documents of DATA, and a name for them. A single file needs no summaries."""
    from summkit.data.sources import choose_split, open_source, source_config

    path = Path(data).expanduser()
    examples: Iterable[Example]
    if path.is_file() and not split and source_config(data)["type"] == "files":
        name, examples = data, Inputs([path], **options)
    else:
        reader = open_source(data, {**options, "summary_field": summary_field} if summary_field else options)
        split = choose_split(reader, split)
        name, examples = f"{data} ({split})", reader.read(split)
    return name, (as_string(example.document) for example in examples)
