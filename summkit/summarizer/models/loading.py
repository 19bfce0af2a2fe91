"""From MODEL to a summarizer."""

from pathlib import Path
from typing import Any

from summkit.config.overrides import Overrides
from summkit.config.validation import resolve
from summkit.runtime.devices.choices import check_precision
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import digest
from summkit.runtime.locks import global_state, networks
from summkit.summarizer.base import Summarizer
from summkit.summarizer.models.archive import Archive
from summkit.summarizer.models.hub import fetch_archive
from summkit.summarizer.models.locations import (
    CHAT_PREFIX,
    find_archive,
    is_checkpoint,
    is_hub_name,
    names_method,
    require_archive,
    stored_columns,
)

_PATIENCE = ("model.concurrency", "model.timeout", "model.retries")


def load_summarizer(
    model: str | Path,
    overrides: Overrides | None = None,
    device: str = "auto",
    precision: str = "auto",
    endpoint: str | None = None,
) -> Summarizer:
    """Load a run folder, or an archive or a checkpoint here or on the Hub, or build a method or a chat model."""
    check_precision(precision)
    check_endpoint(str(model), endpoint)
    if str(model).startswith(CHAT_PREFIX):
        chat = resolve(Summarizer, "chat", overrides, path="model")
        return chat.build(str(model).removeprefix(CHAT_PREFIX), device, endpoint)
    folder = find_archive(Path(model).expanduser())
    is_method = folder is None and names_method(str(model))
    if is_method and device in ("auto", "cpu"):  # Checking any other device takes torch.
        return load_method(str(model), overrides)
    if not is_method and "/" in str(model) and is_hub_name(str(model)):
        folder = fetch_archive(str(model))
    if not (folder or is_method or is_checkpoint(str(model))):
        require_archive(model)  # A mistyped name is no reason to import torch, or to install it.
    columns = stored_columns(folder) if folder else {}
    if folder and (archive := Archive(folder)).is_light:  # It runs on the CPU, whatever the device.
        summarizer = archive.load(overrides)
    else:
        summarizer = _load_with_torch(model, folder, is_method, overrides, device, precision)
    if columns:
        summarizer.columns = columns
    return summarizer


@global_state
def _load_with_torch(
    model: str | Path, folder: Path | None, is_method: bool, overrides: Overrides | None, device: str, precision: str
) -> Summarizer:
    from summkit.runtime.devices.hardware import Hardware, keep_freed_memory

    hardware = Hardware.choose(device, precision)
    if is_method:
        return load_method(str(model), overrides)
    keep_freed_memory()
    if folder is None:
        checkpoint: Any = Summarizer.by_name("checkpoint")
        path = Path(model).expanduser()
        with networks:
            # A name on the Hub is no path: Windows would turn its slash round.
            return checkpoint.load(str(path if path.exists() else model), overrides, hardware)
    summarizer = Archive(folder).load(overrides)
    summarizer.place(hardware)
    return summarizer


def check_endpoint(model: str, endpoint: str | None) -> None:
    if endpoint is not None and not model.startswith(CHAT_PREFIX):
        raise SummkitError(
            f"{option('endpoint')} is for a model on a server, whose name starts so: {CHAT_PREFIX}{model}"
        )


def server_of(endpoint: str | None) -> str | None:
    """Return a digest of the server's URL, which may hold a password and so is never stored."""
    return endpoint and digest(endpoint.strip().rstrip("/"))


def deciding(overrides: Overrides) -> dict[str, Any]:
    """Leave out the overrides that say only how to reach a server, which may change on resuming."""
    return {key: value for key, value in overrides.items() if key not in _PATIENCE}


def load_method(name: str, overrides: Overrides | None = None) -> Summarizer:
    return resolve(Summarizer, name, overrides, path="model").build()
