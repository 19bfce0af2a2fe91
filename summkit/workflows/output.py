"""Where summaries and scores are written."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from summkit.errors import SummkitError
from summkit.evaluation.scores import Scores
from summkit.files import replacing

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


@contextmanager
def open_output(path: Path | None, inputs: Iterable[str | Path]) -> Iterator[TextIO]:
    """Standard output, or a file that is replaced only once it is complete."""
    if path is None or path == Path("-"):
        yield sys.stdout
        return
    check_output(path, inputs)
    if not is_plain_file(path):
        with path.open("w", encoding="utf-8") as file:
            yield file
        return
    with replacing(path.resolve()) as scratch, scratch.open("w", encoding="utf-8") as file:
        yield file


def check_output(path: Path, inputs: Iterable[str | Path]) -> None:
    if path.is_dir():
        raise SummkitError(f"{path} is a folder. Name a file for the output.")
    if path.suffix.lower() in _COMPRESSED:
        raise SummkitError(f"Output is not compressed, so its name can't end in {path.suffix}.")
    if path.exists() and any(Path(source).exists() and path.samefile(source) for source in inputs):
        raise SummkitError(f"{path} is an input, and would be overwritten. Name another file for the output.")


def is_plain_file(path: Path) -> bool:
    """Or one to be. A pipe or a device must not be replaced."""
    return path != Path("-") and (path.is_file() or not path.exists())


@contextmanager
def saving_scores(path: Path | None, inputs: Iterable[str | Path]) -> Iterator[Callable[[Scores], object]]:
    """Opens the file first, so that a bad name is refused before the work."""
    if path is None:
        yield lambda scores: None
        return
    with open_output(path, inputs) as file:
        yield lambda scores: file.write(scores.file().dumps())
