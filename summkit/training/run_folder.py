"""Creating a run folder, or reopening one to resume it."""

import json
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from summkit import console
from summkit.data.corpus import Corpus, default_cache
from summkit.errors import SummkitError
from summkit.files import check_format_version, read_json, write_json
from summkit.summarizer import Summarizer
from summkit.summarizer.loading import load_summarizer
from summkit.summarizer.locations import ARCHIVE_FOLDER
from summkit.version import __version__

FORMAT_VERSION = 1

CONFIG_FILE = "config.json"
RESULTS_FILE = "results.json"
DETAILS_FILE = "details.json"
METRICS_FILE = "metrics.jsonl"
RUN_FILE = "run.json"
_LOCK_FILE = ".lock"

# Where and on what a run trains may change when it resumes. Its data is compared by content instead.
_FREE_KEYS = ("device", "precision", "cache", "plugins", "final_split", "data", "search.trials", "search.concurrent")


@dataclass(frozen=True)
class Run:
    """A finished run or search. It can stand wherever its folder's path can."""

    folder: Path

    def __fspath__(self) -> str:
        return str(self.folder)

    @property
    def archive(self) -> Path:
        return self.folder / ARCHIVE_FOLDER

    @property
    def results(self) -> dict[str, Any]:
        """The best validation, and the closing table."""
        return read_json(self.folder / RESULTS_FILE)

    def load(self) -> Summarizer:
        return load_summarizer(self.folder)

    def corpus(self) -> Corpus | None:
        """What it trained on, if that is still in the cache."""
        if not (self.folder / RUN_FILE).exists():
            return None
        cache = Path(read_json(self.folder / CONFIG_FILE)["cache"] or default_cache())
        return Corpus.find(cache / read_json(self.folder / RUN_FILE)["corpus"])


def check_folder(folder: Path, config: Mapping[str, Any], resume: bool, command: str = "train") -> None:
    """Refuse, before any slow work, a folder that this run must not write to."""
    if folder.exists() and not folder.is_dir():
        raise SummkitError(f"{folder} is a file. Choose a folder for the run with -o.")
    if not (folder / RUN_FILE).exists():
        if any(path.name != _LOCK_FILE for path in folder.glob("*")):
            raise SummkitError(f"{folder} is not empty and holds no run. Choose another folder with -o.")
        return
    if not resume:
        raise SummkitError(f"{folder} already holds a run. Choose another folder with -o, or add --resume.")
    about = read_json(folder / RUN_FILE)
    check_format_version(about.get("format_version"), FORMAT_VERSION, f"The run {folder}")
    if about["command"] != command:
        raise SummkitError(f"{folder} was made by summkit {about['command']}, and only that can resume it.")
    if (folder / CONFIG_FILE).exists():
        before = read_json(folder / CONFIG_FILE)
        changes = list(differences(before, config))
        if changes:
            again = ["summkit", command, str(folder / CONFIG_FILE), "-o", str(folder), "--resume"]
            listed = "".join(f"\n  - {change}" for change in changes)
            raise SummkitError(
                f"Can't resume {folder}, because the configuration has changed:{listed}\n"
                f"To resume it as it was: {shlex.join(again)}"
            )


def portable_config(config: Mapping[str, Any], rows: str) -> dict[str, Any]:
    """What the seeds of one system share on any machine. `rows` is the digest of its data."""
    local = ("seed", "data", "cache", "device", "precision", "plugins", "search")
    return {key: value for key, value in config.items() if key not in local} | {"corpus": rows}


def differences(before: Any, after: Any, key: str = "") -> Iterator[str]:
    if key in _FREE_KEYS:
        return
    if isinstance(before, Mapping) and isinstance(after, Mapping):
        for name in sorted(before.keys() | after.keys()):
            yield from differences(before.get(name), after.get(name), f"{key}.{name}".lstrip("."))
    elif before != after:
        yield _change(key, before, after)


def _change(key: str, before: Any, after: Any) -> str:
    return f"{key}: {json.dumps(before)} is now {json.dumps(after)}"


@contextmanager
def occupy(
    folder: Path, config: Mapping[str, Any], corpus_key: str, resume: bool, command: str = "train"
) -> Iterator[None]:
    """Hold the folder for one run, with its configuration written."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK_FILE).acquire(timeout=0)
    except Timeout:
        raise SummkitError(f"Another run is writing to {folder}. Choose another folder with -o.") from None
    with lock:
        check_folder(folder, config, resume, command)
        if not (folder / RUN_FILE).exists():
            about = {"format_version": FORMAT_VERSION, "summkit_version": __version__, "command": command}
            write_json(folder / RUN_FILE, about | {"corpus": corpus_key})
        elif read_json(folder / RUN_FILE)["corpus"] != corpus_key:
            raise SummkitError(
                f"Can't resume {folder}, because the data has changed: these are not the rows that it trained "
                f"on. Its source is in {folder / CONFIG_FILE}. To go on with new data, use --from {folder}."
            )
        if (folder / CONFIG_FILE).exists():
            before = read_json(folder / CONFIG_FILE)
            for key in ("device", "precision", "plugins"):
                if before.get(key) != config[key]:
                    console.note(f"Changed since the run began: {_change(key, before.get(key), config[key])}.")
        write_json(folder / CONFIG_FILE, config)
        yield
