"""Opening the files that commands write for the user. Every such file is opened here."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import IO, TextIO

from summkit.documents.opening import is_standard_input
from summkit.documents.own_output import is_own_output, summarized_ids
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import is_open_as, owner_only
from summkit.runtime.plugins import loaded_files


@dataclass(frozen=True)
class Output:
    """An output that is being written. Standard output, a pipe or a device has no `path`, and takes text at once."""

    file: TextIO
    path: Path | None = None
    is_table: bool = False
    """Whether it is given bytes, through the file's `buffer`."""

    def save(self, problem: str = "", *, is_digest: bool = False, resumed: bool = False) -> None:
        """Put the text in the file's place, or beside it if that would lose the summaries of a damaged input.

        The input is damaged if there was a `problem` in reading it, or if it ends early in a job that is `resumed`.
        """
        if self.path is None:
            return
        if (problem or resumed) and self.path.exists():
            self.file.seek(0)
            with self.path.open(encoding="utf-8", errors="replace") as earlier:
                before, now = ([], []) if self.is_table else (summarized_ids(earlier), summarized_ids(self.file))
            if not problem and len(now) < len(before) and before[: len(now)] == now:
                problem = f"The input now ends after {len(now):,} of {len(before):,} documents."
            if problem and (set(before) - set(now) or ((is_digest or self.is_table) and self.path.stat().st_size)):
                beside = self.path.with_suffix(f".incomplete{self.path.suffix}")
                self._copy(self.path, beside)
                raise SummkitError(
                    f"{problem} {self.path} may have what this job lacks, so it is unchanged. "
                    f"This job's output is in {beside}."
                )
        self._copy(self.path, self.path)

    def _copy(self, path: Path, target: Path) -> None:
        """Write `target` in one step, with the owner and the permissions that `path` has."""
        scratch, earlier = _scratch(path), path.stat() if path.exists() else None
        self.file.seek(0)
        try:
            with open(scratch, "x", encoding="utf-8", opener=owner_only if earlier else None) as file:
                if self.is_table:
                    shutil.copyfileobj(self.file.buffer, file.buffer)
                else:
                    shutil.copyfileobj(self.file, file)
            if earlier:
                with suppress(OSError, AttributeError):  # Only root may give a file away, and Windows has no owners.
                    os.chown(scratch, -1, earlier.st_gid)
                    os.chown(scratch, earlier.st_uid, -1)
                scratch.chmod(stat.S_IMODE(earlier.st_mode))
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def reserve_output(path: Path, inputs: Iterable[str | Path], is_table: bool = False) -> Iterator[Output]:
    """Check that the file may be replaced, and hold it against other jobs. Nothing changes until `save`."""
    if path == Path("-"):
        yield Output(sys.stdout)
        return
    _check(path, [*map(Path, inputs), *map(Path, loaded_files)])
    if not is_plain_file(path):
        with path.open("w", encoding="utf-8") as file:
            yield Output(file)
        return
    path = path.resolve() if path.is_symlink() else path
    path.parent.mkdir(parents=True, exist_ok=True)
    # The text waits in a file that has no name, so a job that is killed leaves none of it behind.
    with _locked(path), tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n", dir=path.parent) as waiting:
        _scratch(path).unlink(missing_ok=True)
        yield Output(waiting, path, is_table)


@contextmanager
def open_output(path: Path, inputs: Iterable[str | Path]) -> Iterator[IO[str]]:
    """Open standard output, for "-", or a file that is replaced only once it is complete."""
    with reserve_output(path, inputs) as output:
        yield output.file
        output.save()


def open_if_named(name: str | PathLike[str] | None, inputs: Iterable[Path]) -> AbstractContextManager[IO[str] | None]:
    return nullcontext() if name is None else open_output(Path(name).expanduser(), inputs)


def is_plain_file(path: Path) -> bool:
    """Tell whether the path is a regular file or a new one. A pipe or a device must not be replaced."""
    return path != Path("-") and (path.is_file() or not path.exists())


def _check(path: Path, inputs: Iterable[Path]) -> None:
    if path.is_dir():
        raise SummkitError(f"{path} is a folder. Name a file for the output.")
    if path.suffix.lower() in (".gz", ".bz2", ".xz", ".zst"):
        raise SummkitError(f"Output is not compressed, so its name can't end in {path.suffix}.")
    if not path.is_file():
        return
    if any(_belongs_to(path, source) for source in inputs):
        raise SummkitError(f"{path} is an input, and would be overwritten. Name another file for the output.")
    if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise SummkitError(f"{path} is read-only. Name another file for the output.")


def _belongs_to(path: Path, source: Path) -> bool:
    """Tell whether the file is that input, or is below that input folder and is not an earlier output."""
    if is_standard_input(source):
        return is_open_as(path, sys.stdin)
    source = source.expanduser()
    if os.path.isdir(source):  # noqa: PTH112
        below = any(map(source.samefile, (*Path(os.path.abspath(path)).parents, *path.resolve().parents)))  # noqa: PTH100
        return below and not is_own_output(path)
    return os.path.exists(source) and path.samefile(source)  # noqa: PTH110


def _scratch(path: Path) -> Path:
    return path.with_name(f".{path.name}.partial")


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = path.with_name(f".{path.name}.lock")
    try:
        held = FileLock(lock).acquire(timeout=0)
    except Timeout:
        raise SummkitError(f"Another job is writing {path}. Wait for it, or name another file.") from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows can't delete an open file, and there the lock deletes its own.
                lock.unlink()
