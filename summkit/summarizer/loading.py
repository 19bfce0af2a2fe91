"""From MODEL to a summarizer."""

from pathlib import Path

from summkit.config.options import has_run_time_arguments
from summkit.config.overrides import Overrides
from summkit.config.validation import resolve
from summkit.errors import SummkitError
from summkit.summarizer.base import Summarizer
from summkit.summarizer.locations import find_archive

DEFAULT_METHOD = "lead"


def load_summarizer(
    model: str | Path, overrides: Overrides | None = None, device: str = "auto", precision: str = "auto"
) -> Summarizer:
    """Load a run folder or an archive, or build a training-free method by its name."""
    folder = find_archive(Path(model).expanduser())
    if folder is None and _is_method(str(model)):
        return load_method(str(model), overrides)

    from summkit.summarizer.archive import Archive
    from summkit.summarizer.hardware import Hardware

    hardware = Hardware.choose(device, precision)
    summarizer = Archive(require_archive(model)).load(overrides)
    summarizer.place(hardware)
    return summarizer


def load_method(name: str, overrides: Overrides | None = None) -> Summarizer:
    return resolve(Summarizer, name, overrides, path="model").build()


def require_archive(model: str | Path) -> Path:
    path = Path(model).expanduser()
    if folder := find_archive(path):
        return folder
    if path.is_dir():
        raise SummkitError(f"{path} holds no trained model. A run has one once it has validated a summarizer.")
    methods = ", ".join(filter(_is_method, Summarizer.list_available()))
    raise SummkitError(f"'{model}' is not a run folder, an archive or a training-free method ({methods}).")


def _is_method(name: str) -> bool:
    return name in Summarizer.list_available() and not has_run_time_arguments(Summarizer.by_name(name))
