"""Data sets on the Hugging Face Hub."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from summkit.data.parts import SourceFile, examples_of, have_parts, read_files
from summkit.data.readers.base import SPLITS, Reader, digest_files
from summkit.data.readers.hub_files import check_revision, is_downloaded_copy, sliced_parts, source_files
from summkit.documents.example import Example
from summkit.documents.tables.fields import Fields, Records
from summkit.documents.tables.reading import rows_of
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.fetching import failure_within, first_line

_PATIENCE_SECONDS = 6


@Reader.register("hub")
class HubReader(Reader):
    """A data set on the Hugging Face Hub, or a local clone of one. It is read where it lies, and not copied."""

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
        sources_field: str | None = None,
        **common: Any,
    ) -> None:
        super().__init__(**common)
        self.name = name
        self.config = config
        self.revision = revision
        self.hub_splits = dict(zip(SPLITS, (train, validation, test), strict=True))
        self.fields = Fields.of_examples(document_field, summary_field, id_field, focus_field, sources_field)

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
        files = self._files_in_parts(split)
        if have_parts(files):
            return read_files(files)
        import datasets

        builder, name = self._builder(), str(self.hub_splits[split])
        with _asking(self.name):
            if is_downloaded_copy(builder):
                rows = builder.as_dataset(name)
            elif name not in builder.config.data_files and (parts := sliced_parts(builder, name, self.fields)):
                return examples_of(parts)
            else:
                if not (streaming := name in builder.config.data_files):
                    console.note(f"For '{name}', all of {self.name} is downloaded and kept. data.limit would stream.")
                commit = builder.hash if self._is_on_hub() else None
                rows = datasets.load_dataset(self.name, self.config, revision=commit, split=name, streaming=streaming)
        return (row.example(bool(self.fields.focus)) for row in rows_of(self._records(rows, split), self.fields))

    def _records(self, rows: Iterable[Any], split: str) -> Records:
        with _asking(self.name):
            yield from ((f"{self.name}, {split} row {number}", row) for number, row in enumerate(rows, start=1))

    def _files_in_parts(self, split: str) -> list[SourceFile]:
        builder, name = self._builder(), self.hub_splits[split]
        self._require(split)
        if is_downloaded_copy(builder) or name not in builder.config.data_files:
            return []
        with _asking(self.name):
            return source_files(builder, str(name), self.fields)

    def _is_on_hub(self) -> bool:
        return not Path(self.name).is_dir()

    def _hub_commit(self) -> str | None:
        for split in self.splits():
            self._require(split)
        return self._builder().hash if self._is_on_hub() else None

    def _require(self, split: str) -> None:
        builder = self._builder()
        known = list(map(str, builder.info.splits if is_downloaded_copy(builder) else builder.config.data_files))
        for name in re.sub(r"\[.*?\](\(\w+\))?|\s", "", str(self.hub_splits[split])).split("+"):
            if name not in (*known, "all"):
                fix = " Or go without one, with data.test=null." if split == "test" else ""
                raise SummkitError(
                    f"The data set {self.name} has no split '{name}' (it has: {', '.join(known)}). "
                    f"Name the one to use with --set data.{split}=NAME.{fix}"
                )

    def _builder(self) -> Any:
        import datasets
        import huggingface_hub

        if not self._is_on_hub():
            with _asking(self.name):
                return datasets.load_dataset_builder(self.name, self.config)
        return _remote_builder(huggingface_hub.constants.ENDPOINT, self.name, self.config, self.revision)


@cache
def _remote_builder(endpoint: str, name: str, config: str | None, revision: str | None) -> Any:
    """It knows the files of each split, at one commit. Asking once keeps a whole command to that commit."""
    import datasets
    import huggingface_hub

    def ask() -> None:
        huggingface_hub.HfApi(endpoint).dataset_info(name, revision=revision, timeout=_PATIENCE_SECONDS)

    with _asking(name):
        # This fails within seconds, where `datasets` would retry for minutes.
        if not datasets.config.HF_HUB_OFFLINE and (failure := failure_within(_PATIENCE_SECONDS, ask)):
            raise failure
        builder = datasets.load_dataset_builder(name, config, revision=revision)
    if revision and is_downloaded_copy(builder):
        check_revision(builder, name, revision)
    return builder


@contextmanager
def _asking(name: str) -> Iterator[None]:
    try:
        yield
    except SummkitError:
        raise
    except Exception as error:  # The library and its HTTP client share no base class.
        raise SummkitError(
            f"Can't get the data set {name} from the Hugging Face Hub: {first_line(error)}\n"
            "To use files on this machine, pass their path (in train: --data PATH). If the `datasets` library has "
            "downloaded it before, set HF_HUB_OFFLINE=1."
        ) from error
