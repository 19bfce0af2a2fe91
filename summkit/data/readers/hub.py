"""Data sets on the Hugging Face Hub."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from summkit.data.example import Example
from summkit.data.fields import Fields
from summkit.data.readers.base import SPLITS, Reader, digest_files
from summkit.data.tables import rows_of
from summkit.errors import SummkitError
from summkit.runtime.fetching import failure_within, first_line

_PATIENCE_SECONDS = 6


@Reader.register("hub")
class HubReader(Reader):
    """A data set on the Hugging Face Hub, or a local clone of one."""

    def __init__(
        self,
        *,
        name: str,
        config: str | None = None,
        revision: str | None = None,
        train: str | None = "train",
        validation: str | None = "validation",
        test: str | None = "test",
        document_field: str | None = None,
        summary_field: str | None = None,
        id_field: str | None = None,
        focus_field: str | None = None,
    ) -> None:
        self.name = name
        self.config = config
        self.revision = revision
        self.hub_splits = dict(zip(SPLITS, (train, validation, test), strict=True))
        self.fields = Fields(document_field, summary_field, id_field, focus=focus_field, optional=("id", "focus"))

    def splits(self) -> list[str]:
        return [split for split, name in self.hub_splits.items() if name]

    def _spare_summaries(self) -> None:
        self.fields = self.fields.sparing_summaries()

    def fingerprint(self) -> Any:
        # No network here, so that a prepared corpus trains offline. Pin `revision` to follow changes.
        source = self.name
        if Path(self.name).is_dir():
            files = (file for file in sorted(Path(self.name).rglob("*")) if ".git" not in file.parts)
            source = digest_files(filter(Path.is_file, files))
        return [source, self.config, self.revision, self.hub_splits, self.fields.names]

    def read(self, split: str) -> Iterator[Example]:
        offline = os.environ.get("HF_HUB_OFFLINE", "0").lower() in ("1", "on", "true", "yes")
        if not (offline or Path(self.name).is_dir()):
            self._check_reachable()
        import datasets

        try:
            rows = datasets.load_dataset(self.name, self.config, revision=self.revision, split=self.hub_splits[split])
        except Exception as error:  # The library and its HTTP client share no base class.
            raise self._failure(error) from error
        records = ((f"{self.name}, {split} row {number}", row) for number, row in enumerate(rows, start=1))
        return (row.example(bool(self.fields.focus)) for row in rows_of(records, self.fields))

    def _check_reachable(self) -> None:
        """Fail within seconds: `datasets` retries for minutes."""
        from huggingface_hub import HfApi

        def ask() -> None:
            HfApi().dataset_info(self.name, revision=self.revision, timeout=_PATIENCE_SECONDS)

        if failure := failure_within(_PATIENCE_SECONDS, ask):
            raise self._failure(failure) from failure

    def _failure(self, error: Exception) -> SummkitError:
        return SummkitError(
            f"Can't get the data set {self.name} from the Hugging Face Hub: {first_line(error)}\n"
            "To use files on this machine, pass their path (in train: --data PATH). If the data set is "
            "already downloaded, set HF_HUB_OFFLINE=1."
        )
