"""A model inside another, such as the extractor that feeds an abstractor."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import Any

from summkit.summarizer.assets import Assets
from summkit.summarizer.hardware import Hardware
from summkit.summarizer.loading import load_summarizer
from summkit.summarizer.trainable import TrainableSummarizer


class Part:
    """A method or a trained model, frozen. It is no submodule, so training never reaches it."""

    def __init__(self, assets: Assets, name: str) -> None:
        self.name = name
        self.location = assets.part(name)
        self.summarizer: Any = load_summarizer(self.location, device="cpu")
        self.summarizer.require_no_references()

    @cached_property
    def digest(self) -> str:
        """Changes whenever the model's output could."""
        if not isinstance(self.location, Path):
            return self.location
        digest = hashlib.sha256()
        for path in sorted(self.location.glob("*.*")):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def place(self, hardware: Hardware) -> None:
        if isinstance(self.summarizer, TrainableSummarizer):
            self.summarizer.place(hardware)
