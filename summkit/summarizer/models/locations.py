"""What a name or a path given as MODEL refers to. Finding out loads no torch."""

import os
import re
from pathlib import Path
from typing import Any

from summkit.config.options import has_run_time_arguments
from summkit.documents.tables.column_names import Role
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import read_json
from summkit.summarizer.base import Summarizer

ARCHIVE_FILE = "archive.json"
COLUMNS_FILE = "columns.json"  # What `Reader.columns` gave for the training data.
CARD_FILE = "README.md"
ARCHIVE_FOLDER = "model"  # The archive's name inside a run folder.
NETWORK_FOLDER = "network"  # The network's archive, in a run that kept a simpler model.
CHAT_PREFIX = "chat:"  # Before the name of a model on a server.

# owner/name, perhaps with @revision, or an old name such as t5-small.
# A mistyped method or run folder is not looked for on the Hub.
_HUB_NAME = re.compile(r"(?!runs/)\w[\w.-]*/\w[\w.-]*(@[\w./-]+)?|\w+-[\w.-]+")


def find_archive(path: Path) -> Path | None:
    """Return `path` itself if it is an archive, or else the archive of the run in it."""
    return next((folder for folder in (path, path / ARCHIVE_FOLDER) if (folder / ARCHIVE_FILE).is_file()), None)


def locate_part(name: str) -> str | Path:
    """Return the method or the archive that one model's option names."""
    return name if names_method(name) and not find_archive(Path(name)) else require_archive(name)


def is_checkpoint(name: str) -> bool:
    path = Path(name).expanduser()
    if path.exists():
        config = read_json(path / "config.json") if (path / "config.json").is_file() else None
        return isinstance(config, dict) and "model_type" in config
    return is_hub_name(name)


def is_hub_name(name: str) -> bool:
    path = Path(name.partition("@")[0])
    return bool(_HUB_NAME.fullmatch(name)) and not (Path(name).exists() or ("/" in name and path.parent.is_dir()))


def whereabouts(model: str) -> str | Path:
    """Return the folder of MODEL's files, or its name if it has none here."""
    path = Path(model).expanduser().absolute()
    return find_archive(path) or (path if is_checkpoint(model) and path.is_dir() else model)


def model_files(folder: Path) -> list[Path]:
    """List the files that decide what a model does, and so not its card."""
    return sorted(file for file in folder.glob("*.*") if file.name != CARD_FILE)


def stamps(place: str | Path) -> list[tuple[str, int, int]]:
    """List the name, size and time of each of a model's files. They change while a run is still training."""
    files = model_files(place) if isinstance(place, Path) else []
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]


def fingerprint(model: str) -> list[Any]:
    """Return a JSON value that changes with the model that the text names. Any other text stands for itself."""
    place = whereabouts(model) if os.path.isdir(os.path.expanduser(model)) else model  # noqa: PTH111, PTH112
    return [str(place), stamps(place)]


def stored_model(model: str | Path) -> Any:
    """Return the configuration in the model's archive, or else its name."""
    folder = find_archive(Path(model).expanduser())
    return read_json(folder / ARCHIVE_FILE) if folder else str(model)


def stored_columns(folder: Path) -> dict[Role, str]:
    """Return the columns that an archive's model was trained on. Older archives have none."""
    path = folder / COLUMNS_FILE
    columns = read_json(path) if path.exists() else {}
    if not (isinstance(columns, dict) and all(isinstance(name, str) for name in columns.values())):
        example = '{"document": "Transcript"}'
        raise SummkitError(f"{path} is damaged: it should hold an object such as {example}. Mend or delete it.")
    return columns


def require_archive(model: str | Path) -> Path:
    path = Path(model).expanduser()
    if folder := find_archive(path):
        return folder
    if path.is_dir():
        raise SummkitError(f"{path} holds no trained model. A run has one once it has validated a summarizer.")
    methods = ", ".join(filter(_is_usable_method, Summarizer.list_available()))
    raise SummkitError(
        f"'{model}' is not a run folder, an archive or a training-free method ({methods}). "
        f"For a plugin's, give its file with {option('plugins')}, and the name that it registers as the model."
    )


def names_method(name: str) -> bool:
    return name in Summarizer.list_available() and not has_run_time_arguments(Summarizer.by_name(name))


def _is_usable_method(name: str) -> bool:
    try:
        return names_method(name)
    except ModuleNotFoundError:  # A kind of model, in an install without torch.
        return False
