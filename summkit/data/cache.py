"""Listing and deleting what the cache holds."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from summkit.data.sources import GIVEN_FOLDER
from summkit.runtime.errors import SummkitError

# The cache may be a folder that has other things in it, so an entry must have both its name and its content.
_KINDS = {
    r"[0-9a-f]{16}": "prepared corpus",
    rf"{GIVEN_FOLDER}/(?:[0-9a-f]{{16}}|[0-9a-f]{{32}}\.partial)": "data passed in memory",
    r"teacher-\d+-[0-9a-f]{16}\.(?:sqlite|sqlite-journal|server)": "teacher's summaries",
    r"vectors-[0-9a-f]{16}\.npy": "long document's meaning, for a focus",
}
_LOCK = ".lock"


@dataclass(frozen=True)
class CacheEntry:
    """A file or a folder in the cache. `size` is in bytes."""

    path: Path
    kind: str
    size: int


def cache_entries(cache: Path) -> Iterator[CacheEntry]:
    for path in sorted([*cache.glob("*"), *cache.glob(f"{GIVEN_FOLDER}/*")]):
        name = path.relative_to(cache).as_posix()
        kind = next((kind for pattern, kind in _KINDS.items() if re.fullmatch(pattern, name)), None)
        if kind and (kind != "prepared corpus" or any(path.glob(_LOCK)) or any(path.glob("text/*.*"))):
            files = filter(Path.is_file, [path, *path.rglob("*")])
            yield CacheEntry(path, kind, sum(file.stat().st_size for file in files))


def delete_entries(entries: list[CacheEntry]) -> None:
    """Delete all of them, or none if a run is preparing one."""
    for lock in (lock for entry in entries for lock in entry.path.rglob(_LOCK)):
        try:
            with FileLock(lock, timeout=0):
                pass
        except Timeout:
            raise SummkitError(f"A run is preparing {lock.parent}. Clear the cache when it has ended.") from None
    for entry in entries:
        if entry.path.is_dir():
            shutil.rmtree(entry.path)
        else:
            entry.path.unlink()
