"""A trained model on disk. Loading one runs no code that it brings."""

from __future__ import annotations

import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from summkit.config import Spec
from summkit.config.migration import FORMAT_VERSION, migrated
from summkit.config.overrides import Overrides, flatten
from summkit.config.validation import resolve
from summkit.runtime.errors import ConfigError, SummkitError, caller, option
from summkit.runtime.files import check_format_version, read_json, write_json
from summkit.runtime.version import __version__
from summkit.summarizer.base import Summarizer
from summkit.summarizer.models.locations import ARCHIVE_FILE, NETWORK_FOLDER, find_archive, require_archive

if TYPE_CHECKING:
    from torch import Tensor

    from summkit.summarizer.models.assets import Assets

_VOCABULARIES = "vocabularies.json"
_WEIGHTS = "weights.safetensors"


def save_archive(
    folder: Path, spec: Spec[Any], assets: Assets, weights: Mapping[str, Tensor], plugins: list[str]
) -> None:
    """Write an archive, or replace the weights of an earlier one of the same run."""
    from summkit.runtime.devices.tensors import save_tensors

    write_json(folder / _VOCABULARIES, assets.vocabularies)
    for name, content in assets.files.items():
        write_json(folder / name, content)
    for place, source in assets.parts.items():
        if not (folder / ARCHIVE_FILE).exists():  # They are frozen, so the first save's copies stand.
            shutil.copytree(source, folder / place, dirs_exist_ok=True)
    save_tensors(folder / _WEIGHTS, weights)
    describe_archive(folder, spec, plugins)


def describe_archive(folder: Path, spec: Spec[Any], plugins: list[str]) -> None:
    """Write the file that makes a folder an archive. It comes after the model's own files."""
    about = {"format_version": FORMAT_VERSION, "summkit_version": __version__, "model": spec.config()}
    write_json(folder / ARCHIVE_FILE, about | {"plugins": plugins})


class Archive:
    """Reads the archive in a folder, migrated to the current format."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        stored = read_json(folder / ARCHIVE_FILE)
        if not isinstance(stored, dict):
            raise SummkitError(f"{folder / ARCHIVE_FILE} is damaged: it should hold an object.")
        check_format_version(stored.get("format_version"), FORMAT_VERSION, f"The archive {folder}")
        self.about = migrated(stored)

    @property
    def is_light(self) -> bool:
        return isinstance(model := self.about.get("model"), dict) and model.get("type") == "light"

    def vocabularies(self) -> dict[str, list[str]]:
        return read_json(self.folder / _VOCABULARIES)

    def language(self) -> str | None:
        from summkit.summarizer.models.assets import Assets

        return Assets(folder=self.folder).language()

    def weights(self) -> dict[str, Tensor]:
        from summkit.runtime.devices.tensors import load_tensors

        return load_tensors(self.folder / _WEIGHTS)

    def load(self, overrides: Overrides | None = None) -> Any:
        """Build the model on the CPU. The archive's list of plugins is only ever shown, never imported."""
        try:
            spec: Spec[Any] = resolve(Summarizer, self.about.get("model"), overrides, path="model")
        except ConfigError as error:
            if self.is_light and (network := find_archive(self.folder.parent / NETWORK_FOLDER)):
                *others, last = error.problems
                raise ConfigError([*others, f"{last} This run kept a simpler model than {network}."]) from None
            if not (self.about.get("plugins") and "plugin" in str(error)):
                raise
            names = self.about["plugins"]
            typed = " ".join(f"--plugin {shlex.quote(str(name))}" for name in names)
            flags = option("plugins", names) if caller() == "python" else typed
            *others, last = error.problems
            raise ConfigError([*others, f"{last} The model was trained with: {flags}"]) from None
        if not self.is_light:
            return self._network(spec, overrides or {})
        model = spec.build()
        model.restore(self.folder)
        return model

    def _network(self, spec: Spec[Any], overrides: Overrides) -> Summarizer:
        from summkit.summarizer.models.assets import Assets
        from summkit.summarizer.models.trainable import TrainableSummarizer

        if not issubclass(spec.cls, TrainableSummarizer):
            raise SummkitError(f"{self.folder} is damaged: a model of type '{spec.type}' is never in an archive.")
        given = {str(spec.options.get(key.removeprefix("model."))) for key, _ in flatten(overrides)}
        model = spec.build(Assets(self.vocabularies(), folder=self.folder, given=given))
        try:
            model.load_state_dict(self.weights())
        except RuntimeError as error:
            raise SummkitError(
                f"The weights in {self.folder} don't fit this configuration. An option that changes the "
                f"network's shape can't be set after training.\n{error}"
            ) from error
        return model.eval()


def network_archive(model: str | Path) -> Path:
    """Return the archive whose weights training can start from. A run that kept a simpler model has it beside that."""
    folder = require_archive(model)
    if not Archive(folder).is_light:
        return folder
    if found := find_archive(folder.parent / NETWORK_FOLDER):
        return found
    raise SummkitError(f"{model} is a light model, which has no network to start from. Train on all the pairs instead.")
