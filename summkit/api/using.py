"""Loading a summarizer, and reading a document."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from summkit.runtime.packages import naming_missing_packages

if TYPE_CHECKING:
    from summkit.summarizer import Summarizer
    from summkit.text import Document


@naming_missing_packages()
def load(
    model: str | PathLike[str] | None = None,
    *,
    overrides: Mapping[str, Any] | None = None,
    plugins: Sequence[str | Path] = (),
    device: str = "auto",
    precision: str = "auto",
    endpoint: str | None = None,
) -> Summarizer:
    """Load a run folder, an archive, a checkpoint or a training-free method; by default the best method.

    `overrides` are `--set`'s dotted keys, such as `{"model.max_sentences": 500}`. The model "chat:NAME" is one
    on the OpenAI-style server at `endpoint`.
    """
    from summkit.runtime.plugins import load_plugins
    from summkit.summarizer.models.loading import load_summarizer
    from summkit.summarizer.ranking import DEFAULT_METHOD

    load_plugins(plugins)
    return load_summarizer(DEFAULT_METHOD if model is None else fspath(model), overrides, device, precision, endpoint)


def read(path: str | PathLike[str], *, encoding: str = "utf-8", with_notes: bool = False) -> Document:
    """A file's text, as `summkit summarize` reads it. A summary's `start` and `end` count in this text.

    It remembers its headings, tables and pages for a summarizer. A slice or a changed copy is plain text.
    `with_notes` adds a presentation's speaker notes and hidden slides.
    """
    from summkit.data.sources import reader_options
    from summkit.documents.inputs import read_file

    return read_file(path, with_notes=with_notes, **reader_options(encoding))
