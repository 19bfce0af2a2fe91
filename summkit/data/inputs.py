"""The documents that `summarize` is given."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from summkit import console
from summkit.data.example import Example
from summkit.data.fields import Fields
from summkit.data.tables import is_table, read_rows
from summkit.documents.formats import is_document, read_document
from summkit.documents.opening import STANDARD_INPUT
from summkit.errors import SummkitError
from summkit.text.document import as_string

# Hidden files, and the locks that Word keeps beside open documents.
_NOT_DOCUMENTS = (".", "~$")


class Inputs:
    """A table gives a document for each row, and a folder those of all its files. Any other file is one.

    With `go_on`, a file among several that can't be read is reported and counted in `failed`.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        encoding: str = "utf-8",
        document_field: str | None = None,
        id_field: str | None = None,
        go_on: bool = False,
    ) -> None:
        if not paths and sys.stdin.isatty():
            raise SummkitError("There is nothing to summarize. Name a file, or pipe text in.")
        for path in paths:
            if path != STANDARD_INPUT and not path.exists():
                raise SummkitError(f"{path} does not exist.")
        self.paths = [file for path in paths for file in (_files(path) if path.is_dir() else [path])] or [
            STANDARD_INPUT
        ]
        self.encoding = encoding
        self.fields = Fields(document=document_field, id=id_field, required=("document",))
        self.several = len(self.paths) > 1 or is_table(self.paths[0]) or self.paths[0] not in [*paths, STANDARD_INPUT]
        self.go_on = go_on and len(self.paths) > 1
        self.failed = 0

    def __iter__(self) -> Iterator[Example]:
        for path in self.paths:
            try:
                yield from self._read(path)
            except SummkitError as error:
                if not self.go_on:
                    raise
                console.error(str(error))
                self.failed += 1

    def _read(self, path: Path) -> Iterator[Example]:
        name = str(path).encode(errors="backslashreplace").decode()  # A file's name need not be valid text.
        if is_table(path):
            row = None
            for row in read_rows([path], self.fields, self.encoding):
                numbered = row.id is None and len(self.paths) > 1
                yield replace(row.example(), id=f"{name}:{row.number}") if numbered else row.example()
            if row is None:
                raise SummkitError(f"{path} has no rows.")
        else:
            yield Example("stdin" if path == STANDARD_INPUT else name, read_document(path, self.encoding))


def _files(folder: Path) -> list[Path]:
    wanted, others = list[Path](), list[Path]()
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(_NOT_DOCUMENTS) for part in path.relative_to(folder).parts)
        if not hidden and (path.is_file() or not path.exists()):  # A broken link is a file that can't be read.
            (wanted if is_table(path) or is_document(path) else others).append(path)
    if others:
        console.warn(f"{len(others):,} file(s) in {folder} are not documents by their names, such as {others[0]}.")
    if not wanted:
        raise SummkitError(f"{folder} holds no text, Markdown, HTML, PDF, DOCX or table files.")
    return wanted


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
