"""From MODEL to a summarizer."""

import re
from pathlib import Path
from typing import Any

from summkit.config.options import has_run_time_arguments
from summkit.config.overrides import Overrides
from summkit.config.validation import resolve
from summkit.errors import SummkitError
from summkit.files import read_json
from summkit.summarizer.base import Summarizer
from summkit.summarizer.locations import find_archive

# owner/name, or an old name such as t5-small. A mistyped method or run folder is not looked for on the Hub.
_HUB_NAME = re.compile(r"(?!runs/)\w[\w.-]*/\w[\w.-]*|\w+-[\w.-]+")


def load_summarizer(
    model: str | Path, overrides: Overrides | None = None, device: str = "auto", precision: str = "auto"
) -> Summarizer:
    """Load a run folder, an archive or a transformers checkpoint, or build a training-free method by its name."""
    folder = find_archive(Path(model).expanduser())
    is_method = folder is None and _is_method(str(model))
    if is_method and device in ("auto", "cpu"):  # Checking any other device takes torch.
        return load_method(str(model), overrides)

    from summkit.summarizer.archive import Archive
    from summkit.summarizer.hardware import Hardware

    hardware = Hardware.choose(device, precision)
    if is_method:
        return load_method(str(model), overrides)
    if folder is None and is_checkpoint(str(model)):
        checkpoint: Any = Summarizer.by_name("checkpoint")
        return checkpoint.load(str(Path(model).expanduser()), overrides, hardware)
    summarizer = Archive(require_archive(model)).load(overrides)
    summarizer.place(hardware)
    return summarizer


def load_method(name: str, overrides: Overrides | None = None) -> Summarizer:
    return resolve(Summarizer, name, overrides, path="model").build()


def locate_part(name: str) -> str | Path:
    """The method or the archive that one model's option names."""
    return name if _is_method(name) and not find_archive(Path(name)) else require_archive(name)


def is_checkpoint(name: str) -> bool:
    path = Path(name).expanduser()
    if path.exists():
        config = read_json(path / "config.json") if (path / "config.json").is_file() else None
        return isinstance(config, dict) and "model_type" in config
    return bool(_HUB_NAME.fullmatch(name)) and not ("/" in name and path.parent.is_dir())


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
