"""A model inside another, such as the extractor that feeds an abstractor."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import Any

from summkit.config.plugin_code import plugin_code
from summkit.runtime.devices.hardware import Hardware
from summkit.summarizer.model import check_options
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.models.loading import load_summarizer
from summkit.summarizer.models.locations import model_files, stored_model
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.summarizer.options import Options


class Part:
    """Holds a method or a trained model, frozen. It is no submodule, so training never reaches it."""

    def __init__(self, assets: Assets, name: str) -> None:
        self.name = name
        self.location = assets.part(name)
        self.summarizer: Any = load_summarizer(self.location, device="cpu")
        check_options(self.summarizer, Options())

    @cached_property
    def digest(self) -> str:
        """A digest that changes whenever the model's output could."""
        code = "".join(plugin_code(stored_model(self.location)))
        if not isinstance(self.location, Path):
            return f"{self.location} {code}"
        digest = hashlib.sha256(code.encode())
        for path in model_files(self.location):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def place(self, hardware: Hardware) -> None:
        if isinstance(self.summarizer, TrainableSummarizer):
            self.summarizer.place(hardware)
