"""Reading the files of one request to the server. This runs in an isolated process, which has no model."""

import logging
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count, islice

from summkit.documents.example import Example
from summkit.documents.inputs import Inputs, digest_of
from summkit.documents.opening import Uploaded, is_compressed, name_of
from summkit.documents.tables.column_names import Role
from summkit.runtime.errors import Caller, SummkitError, called_from
from summkit.runtime.isolation import watched


class SlowToRead(Exception):
    """The files took longer than they were given."""


def told_apart(uploads: Sequence[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    """Give each file a name of its own, without its folders. A second `report.txt` becomes `report (2).txt`."""
    paths = [Uploaded.of(*each) for each in uploads]
    taken, numbers = {path.name for path in paths}, dict[str, Iterator[int]]()
    for path in paths:
        name, ending = path.name, "".join(path.suffixes[-2:]) if is_compressed(path) else path.suffix
        if name in numbers:
            numbered = (f"{name.removesuffix(ending)} ({number}){ending}" for number in numbers[name])
            yield next(each for each in numbered if each not in taken), path.content
        else:
            numbers[name] = count(2)
            yield name, path.content


def read_uploads(
    uploads: Sequence[tuple[str, bytes]],
    encoding: str,
    together: bool,
    seconds: float,
    caller: Caller = "http",
    columns: Mapping[Role, str] | None = None,
) -> Example:
    """Read files, given as names and contents, as one document or as one set of them. `columns` are the model's."""
    logging.disable()  # Parsers quote the text that they stumble over.
    deadline = time.monotonic() + seconds

    def check() -> None:
        if time.monotonic() > deadline:
            raise SlowToRead

    with watched(check), called_from(caller):
        paths = [Uploaded.of(*each) for each in uploads]
        groups = [[path] for path in paths] if caller == "page" else [paths]
        files = (Inputs(each, encoding).prefer(columns or {}) for each in groups)
        examples = _named_by_file(files) if caller == "page" else chain.from_iterable(files)
        first = list(islice(examples, 2))
        if len(first) == 1 and not together:
            return first[0]
        if together or caller == "page":  # The page has no other way to take a table.
            return digest_of(chain(first, examples))
    raise SummkitError(
        f"{paths[0]} is a table of several documents, and a request has one summary. "
        "Send a request for each row, or send the file as `documents` for one digest of them all."
    )


def _named_by_file(files: Iterable[Inputs]) -> Iterator[Example]:
    """Yield the files' documents. A row is named with its file, since an id such as 7 would tell a reader nothing."""
    for file in files:
        for each in file:
            yield replace(each, id=f"{name_of(file.paths[0])}: {each.id}") if file.several else each
