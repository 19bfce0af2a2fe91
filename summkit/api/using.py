"""Loading a summarizer, and reading a document."""

from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from summkit.data.sources import reader_options
from summkit.documents.inputs import read_file
from summkit.runtime.packages import naming_missing_packages
from summkit.runtime.plugins import load_plugins
from summkit.summarizer import Summarizer
from summkit.summarizer.models.loading import load_summarizer
from summkit.summarizer.ranking import DEFAULT_METHOD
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
    """Load a summarizer, and return it ready to use.

    Args:
        model: A run folder, an archive, a checkpoint, "chat:NAME" or a method. The default is "coverage". An archive
            or a checkpoint may be on the Hugging Face Hub, as "owner/name". For an archive, add "@revision" to pin it.
        overrides: Settings to change, by their dotted keys, such as `{"model.max_sentences": 500}`.
        plugins: Modules or `.py` files to import first.
        device: "auto", "cpu", "cuda" or "cuda:N".
        precision: "auto", "fp32", "bf16" or "int8".
        endpoint: The URL of the OpenAI-style server that has the model "chat:NAME".

    Examples:
        >>> summkit.load("lead").summarize("The pump failed. It was old.", sentences=1).text
        'The pump failed.'
    """
    load_plugins(plugins)
    return load_summarizer(DEFAULT_METHOD if model is None else fspath(model), overrides, device, precision, endpoint)


def read(
    path: str | PathLike[str], *, encoding: str = "utf-8", with_notes: bool = False, plugins: Sequence[str | Path] = ()
) -> Document:
    """Read a file as `summkit summarize` does, and return its text and structure as a `Document`.

    Args:
        path: The file. Its suffix tells the format.
        encoding: That of a text file.
        with_notes: Also read a presentation's speaker notes and hidden slides.
        plugins: Modules or `.py` files to import first, which may add formats.

    Examples:
        >>> _ = Path("log.md").write_text("# Monday")
        >>> summkit.read("log.md").text
        'Monday'
    """
    load_plugins(plugins)
    return read_file(path, with_notes=with_notes, **reader_options(encoding))
