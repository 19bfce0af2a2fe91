"""Reading the files of one request to the server. This runs in an isolated process, which has no model."""

import logging
import time
from collections.abc import Sequence
from itertools import islice

from summkit.documents.example import Example
from summkit.documents.inputs import Inputs
from summkit.documents.opening import Uploaded
from summkit.runtime.errors import SummkitError, called_from
from summkit.runtime.isolation import watched


class SlowToRead(Exception):
    """The files took longer than they were given."""


def read_uploads(uploads: Sequence[tuple[str, bytes]], encoding: str, together: bool, seconds: float) -> Example:
    """Read files, given as names and contents, as one document or as one set of them."""
    logging.disable()  # Parsers quote the text that they stumble over.
    deadline = time.monotonic() + seconds

    def check() -> None:
        if time.monotonic() > deadline:
            raise SlowToRead

    with watched(check), called_from("http"):
        files = Inputs([Uploaded.of(*each) for each in uploads], encoding)
        if together:
            return files.together()
        example, *others = islice(files, 2)
    if others:
        raise SummkitError(
            f"{files.paths[0]} is a table of several documents, and a request has one summary. "
            "Send a request for each row, or send the file as `documents` for one digest of them all."
        )
    return example
