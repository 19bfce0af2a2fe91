"""Finding a data set's files on the Hugging Face Hub, and reading them in place."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from summkit.data.parts import Part, SourceFile, UnreachableError, local_file, parquet_parts, parts_of
from summkit.documents.tables.fields import Fields, Records
from summkit.runtime.errors import SummkitError
from summkit.runtime.fetching import first_line

# What a read fetches beyond the bytes that it was asked for.
_READ_AHEAD = 1 << 16


def is_downloaded_copy(builder: Any) -> bool:
    """Without the Hub, `datasets` takes the newest copy that it has converted, whatever revision was asked for."""
    return type(builder).__name__ == "Cache"


def check_revision(builder: Any, name: str, revision: str) -> None:
    """Of a downloaded copy, whose folder is named after its commit."""
    import huggingface_hub

    card = huggingface_hub.try_to_load_from_cache(name, "README.md", revision=revision, repo_type="dataset")
    commit, found = Path(card).parent.name if isinstance(card, str) else revision, Path(builder.cache_dir).name
    if not (re.fullmatch("[0-9a-f]{7,40}", commit) and found.startswith(commit)):
        raise SummkitError(
            f"Without the Hub, the copy of {name} at hand is of commit {found}, which is not known to be the "
            f"revision '{revision}'. Go online and unset HF_HUB_OFFLINE, or take that copy with data.revision=null."
        )


def source_files(builder: Any, split: str, fields: Fields) -> list[SourceFile]:
    """Only plain Parquet files have parts. Most data sets on the Hub are such."""
    import huggingface_hub

    urls = list(map(str, builder.config.data_files[split]))
    picky = any(getattr(builder.config, option, None) for option in ("filters", "columns"))
    plain = all(url.endswith(".parquet") for url in urls) and not picky
    if not all(url.startswith("hf://") for url in urls):
        paths = list(map(Path, urls))
        return [local_file(path, fields) for path in paths] if plain and all(map(Path.is_file, paths)) else []
    endpoint, files = huggingface_hub.constants.ENDPOINT, []
    for url in urls:
        size = huggingface_hub.HfFileSystem(endpoint=endpoint).size(url)
        parts = partial(parquet_parts, partial(_opened, endpoint, url, size), url, fields, True)
        files.append(SourceFile(url, size, True, parts if plain else None))
    return files


def sliced_parts(builder: Any, wanted: str, fields: Fields) -> list[Part] | None:
    """Of a slice or a sum of splits, such as "train[:10%]". None unless the files tell their numbers of rows."""
    import datasets

    whole: dict[str, list[Part]] = {}
    for split in {each.partition("[")[0].strip() for each in wanted.split("+")}:
        if split not in builder.config.data_files or not (parts := parts_of(source_files(builder, split, fields))):
            return None
        whole[split] = parts
    sizes = {split: sum(part.extent.rows or 0 for part in parts) for split, parts in whole.items()}
    taken = []
    for each in datasets.ReadInstruction.from_spec(wanted).to_absolute(sizes):
        start, end = each.from_ or 0, sizes[each.splitname] if each.to is None else each.to
        for part in whole[each.splitname]:
            if max(start, 0) < min(end, rows := part.extent.rows or 0):
                taken.append(replace(part, records=partial(_between, part.records, max(start, 0), end)))
            start, end = start - rows, end - rows
    return taken


def _between(records: Callable[[], Records], start: int, end: int) -> Records:
    return islice(records(), start, end)


@contextmanager
def _opened(endpoint: str, url: str, size: int) -> Iterator[IO[bytes]]:
    """The library asks for each range of bytes again if its connection drops, for about half a minute."""
    import huggingface_hub

    try:
        with huggingface_hub.HfFileSystem(endpoint=endpoint).open(url, block_size=_READ_AHEAD, size=size) as stream:
            yield stream
    except SummkitError:
        raise
    except Exception as error:  # The library and its HTTP client share no base class.
        raise UnreachableError(f"Can't read {url} from the Hugging Face Hub: {first_line(error)}") from error
