"""Data sets on the Hugging Face Hub.

Parquet files are read in place, a group of rows at a time. `datasets` finds them, and streams any other format.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from summkit.data import parts
from summkit.data.parts import Extent, FilePart, SourceFile, UnreachableError, local_file
from summkit.data.readers.base import SPLITS, Reader, digest_files
from summkit.documents.example import Example
from summkit.documents.tables.fields import Fields, Records
from summkit.documents.tables.reading import examples_in
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option, setting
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
        self.name, self.config, self.revision = name, config, revision
        self.hub_splits = dict(zip(SPLITS, (train, validation, test), strict=True))
        self.fields = Fields.of_examples(document_field, summary_field, id_field, focus_field, sources_field)

    def splits(self) -> list[str]:
        return [split for split, name in self.hub_splits.items() if name]

    def columns(self) -> dict[str, str]:
        """Return only those that were named, since finding the others would take the network."""
        return self.fields.to_remember(
            {role: name for role in self.fields.roles if (name := getattr(self.fields, role))}
        )

    def allow_missing_summaries(self) -> None:
        self.fields = self.fields.sparing_summaries()

    def fingerprint(self) -> Any:
        # No network here, so that a prepared corpus trains offline. Pin `revision` to follow changes.
        source = self.name
        if not self.is_on_hub():
            files = (file for file in sorted(Path(self.name).rglob("*")) if ".git" not in file.parts)
            source = digest_files(filter(Path.is_file, files))
        return [source, self.config, self.revision, self.hub_splits, self.fields.names]

    def read(self, split: str) -> Iterator[Example]:
        import datasets

        if parts.have_parts(files := self._files_in_parts(split)):
            return parts.read_files(files)
        builder, name = self._builder, str(self.hub_splits[split])
        with _asking(self.name):
            if _is_downloaded_copy(builder):
                rows = builder.as_dataset(name)
            elif not (is_whole := name in builder.config.data_files) and (sliced := self._sliced_parts(name)):
                return parts.examples_of(sliced)
            else:
                if not is_whole:
                    console.note(f"For '{name}', all of {self.name} is downloaded and kept. data.limit would stream.")
                commit = builder.hash if self.is_on_hub() else None
                rows = datasets.load_dataset(self.name, self.config, revision=commit, split=name, streaming=is_whole)
        return examples_in(self._records(rows, split), self.fields)

    def is_on_hub(self) -> bool:
        return not Path(self.name).is_dir()

    def hub_commit(self) -> str | None:
        for split in self.splits():
            self._require(split)
        return self._builder.hash if self.is_on_hub() else None

    def _records(self, rows: Iterable[Any], split: str) -> Records:
        with _asking(self.name):
            yield from ((f"{self.name}, {split} row {number}", row) for number, row in enumerate(rows, start=1))

    def _files_in_parts(self, split: str) -> list[SourceFile]:
        self._require(split)
        return self._files(str(self.hub_splits[split]))

    def _files(self, name: str) -> list[SourceFile]:
        """Describe the files of the split that the Hub calls `name`. Only plain Parquet files have parts."""
        builder = self._builder
        if _is_downloaded_copy(builder) or name not in builder.config.data_files:
            return []
        urls = list(map(str, builder.config.data_files[name]))
        is_filtered = any(getattr(builder.config, each, None) for each in ("filters", "columns"))
        plain = all(url.endswith(".parquet") for url in urls) and not is_filtered
        if all(url.startswith("hf://") for url in urls):
            with _asking(self.name):
                return [_remote_file(url, self.fields, plain) for url in urls]
        paths = list(map(Path, urls))
        return [local_file(path, self.fields) for path in paths] if plain and all(map(Path.is_file, paths)) else []

    def _sliced_parts(self, wanted: str) -> list[FilePart]:
        """Find the parts of a slice or a sum of splits, such as "train[:10%]", if the files tell their rows."""
        import datasets

        whole = {name: parts.parts_of(self._files(name)) for name in _split_names(wanted)}
        if not all(whole.values()):
            return []
        sizes, taken = {name: sum(part.extent.rows or 0 for part in each) for name, each in whole.items()}, []
        for each in datasets.ReadInstruction.from_spec(wanted).to_absolute(sizes):
            start, end = each.from_ or 0, sizes[each.splitname] if each.to is None else each.to
            for part in whole[each.splitname]:
                if max(start, 0) < min(end, rows := part.extent.rows or 0):
                    taken.append(part._replace(records=partial(_between, part.records, max(start, 0), end)))
                start, end = start - rows, end - rows
        return taken

    def _require(self, split: str) -> None:
        builder = self._builder
        known = list(map(str, builder.info.splits if _is_downloaded_copy(builder) else builder.config.data_files))
        for name in _split_names(str(self.hub_splits[split])):
            if name not in (*known, "all"):
                fix = " Or go without one, with data.test=null." if split == "test" else ""
                raise SummkitError(
                    f"The data set {self.name} has no split '{name}' (it has: {', '.join(known)}). "
                    f"Name the one to use with {setting(f'data.{split}', 'NAME')}.{fix}"
                )

    @cached_property
    def _builder(self) -> Any:
        import datasets
        import huggingface_hub

        with _asking(self.name):
            if self.is_on_hub():
                return _remote_builder(huggingface_hub.constants.ENDPOINT, self.name, self.config, self.revision)
            return datasets.load_dataset_builder(self.name, self.config)


@cache
def _remote_builder(endpoint: str, name: str, config: str | None, revision: str | None) -> Any:
    """Ask which files each split has. Asking only once keeps a whole command to one commit."""
    import datasets
    import huggingface_hub

    # This fails within seconds, where `datasets` would retry for minutes.
    ask = partial(huggingface_hub.HfApi(endpoint).dataset_info, name, revision=revision, timeout=_PATIENCE_SECONDS)
    if not datasets.config.HF_HUB_OFFLINE and (failure := failure_within(_PATIENCE_SECONDS, ask)):
        raise failure
    builder = datasets.load_dataset_builder(name, config, revision=revision)
    if revision and _is_downloaded_copy(builder):  # A copy's folder is named after its commit.
        card = huggingface_hub.try_to_load_from_cache(name, "README.md", revision=revision, repo_type="dataset")
        commit, found = Path(card).parent.name if isinstance(card, str) else revision, Path(builder.cache_dir).name
        if not (re.fullmatch("[0-9a-f]{7,40}", commit) and found.startswith(commit)):
            raise SummkitError(
                f"Without the Hub, the copy of {name} at hand is of commit {found}, which is not known to be the "
                f"revision '{revision}'. Go online and unset HF_HUB_OFFLINE, or take that copy with data.revision=null."
            )
    return builder


def _is_downloaded_copy(builder: Any) -> bool:
    """Tell whether `datasets`, without the Hub, took its newest copy. It does so whatever revision was asked for."""
    return type(builder).__name__ == "Cache"


def _split_names(wanted: str) -> list[str]:
    return re.sub(r"\[.*?\](\(\w+\))?|\s", "", wanted).split("+")


def _between(records: Callable[[], Records], start: int, end: int) -> Records:
    return islice(records(), start, end)


def _remote_file(url: str, fields: Fields, has_parts: bool) -> SourceFile:
    import huggingface_hub

    endpoint = huggingface_hub.constants.ENDPOINT
    size = huggingface_hub.HfFileSystem(endpoint=endpoint).size(url)
    find_parts = partial(parts.parquet_parts, partial(_opened, endpoint, url, size), url, fields, remote=True)
    return SourceFile(size, Extent(None, parts.text_bytes(Path(url), size), size), find_parts if has_parts else None)


@contextmanager
def _opened(endpoint: str, url: str, size: int) -> Iterator[IO[bytes]]:
    """Open a file on the Hub. If a connection drops, the library tries again for about half a minute."""
    import huggingface_hub

    try:
        with huggingface_hub.HfFileSystem(endpoint=endpoint).open(url, block_size=1 << 16, size=size) as stream:
            yield stream
    except SummkitError:
        raise
    except Exception as error:
        raise UnreachableError(f"Can't read {url} from the Hugging Face Hub: {first_line(error)}") from error


@contextmanager
def _asking(name: str) -> Iterator[None]:
    try:
        yield
    except SummkitError:
        raise
    except Exception as error:  # The library and its HTTP client share no base class.
        raise SummkitError(
            f"Can't get the data set {name} from the Hugging Face Hub: {first_line(error)}\n"
            f"To use files on this machine, pass their path (in train: {option('data', 'PATH')}). If the `datasets` "
            "library has downloaded it before, set HF_HUB_OFFLINE=1."
        ) from error
