"""Creating a run folder, or reopening one to resume it."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from summkit.config import Spec
from summkit.config.changes import default_keys, differences
from summkit.config.migration import FORMAT_VERSION, first_format, is_trained_on, migrated, original_settings
from summkit.config.overrides import flatten, format_overrides
from summkit.config.plugin_code import CODE_KEY, plugin_code
from summkit.config.validation import resolve
from summkit.runtime import console, notebook
from summkit.runtime.errors import SummkitError, caller, option
from summkit.runtime.files import check_format_version, default_cache, read_json, write_json
from summkit.runtime.version import __version__
from summkit.summarizer import Summarizer
from summkit.summarizer.models.loading import load_summarizer
from summkit.summarizer.models.locations import ARCHIVE_FOLDER, NETWORK_FOLDER
from summkit.training.run_tables import choice_sentence, final_table, trials_table

if TYPE_CHECKING:
    from summkit.data.corpus import Corpus
    from summkit.data.held import HeldCorpus

CONFIG_FILE = "config.json"
RESULTS_FILE = "results.json"
DETAILS_FILE = "details.json"
METRICS_FILE = "metrics.jsonl"
RUN_FILE = "run.json"
_LOCK_FILE = ".lock"

# Where and on what a run trains may change when it resumes. Its data is compared by content instead.
_NOTED_KEYS = ("device", "precision", "plugins")
_FREE_KEYS = (*_NOTED_KEYS, "cache", "final_split", "data", "search.trials", "search.concurrent")


@dataclass(frozen=True)
class Run:
    """A finished run or search, as `train` and `tune` return it. It can stand wherever its folder's path can."""

    folder: Path

    def __fspath__(self) -> str:
        return str(self.folder)

    @property
    def archive(self) -> Path:
        return self.folder / ARCHIVE_FOLDER

    @property
    def results(self) -> dict[str, Any]:
        """The best validation, and the final scores."""
        return read_json(self.folder / RESULTS_FILE)

    def load(self) -> Summarizer:
        """Load the best model."""
        return load_summarizer(self.folder)

    def corpus(self) -> "Corpus | None":
        """Return what it trained on, if that is still in the cache."""
        from summkit.data.corpus import Corpus

        if not ((self.folder / RUN_FILE).exists() and (name := read_json(self.folder / RUN_FILE)["corpus"])):
            return None
        return Corpus.find(Path(read_json(self.folder / CONFIG_FILE)["cache"] or default_cache()) / name)

    def outcome(self) -> str:
        best, choice = self.results["best"], self.results.get("choice")
        is_network = best and (not choice or choice["kept"] == "network")
        origin = f" (stage {best['stage']}, step {best['step']:,})" if is_network else ""
        other = f", and the neural one in {self.folder / NETWORK_FOLDER}" if best and not is_network else ""
        return (f"{choice_sentence(choice)}\n" if choice else "") + f"The model{origin} is in {self.archive}{other}."

    def _repr_html_(self) -> str | None:
        if not (self.folder / RESULTS_FILE).is_file():
            return None
        results = self.results
        tables = [trials_table(results) if "trials" in results else None, final_table(results)]
        return notebook.block([*(table.html() for table in tables if table), notebook.aside(self.outcome())])


def stored_config(folder: Path) -> dict[str, Any] | None:
    """Return the config of the run in the folder, in today's format, or None if the run has not begun."""
    if not ((folder / RUN_FILE).is_file() and (folder / CONFIG_FILE).is_file()):
        return None
    check_format_version(read_json(folder / RUN_FILE).get("format_version"), FORMAT_VERSION, f"The run {folder}")
    return migrated(read_json(folder / CONFIG_FILE))


def earlier_config(folder: Path | None) -> dict[str, Any] | None:
    """Return the config of the run in the folder, if that began in an earlier format."""
    return config if folder and (config := stored_config(folder)) and _first_format(folder) < FORMAT_VERSION else None


def _first_format(folder: Path) -> int:
    return first_format(read_json(folder / RUN_FILE)) if (folder / RUN_FILE).is_file() else FORMAT_VERSION


def continuing(earlier: Mapping[str, Any] | None, spec: Spec[Any], overrides: Mapping[str, Any]) -> Spec[Any]:
    """Give `spec` the settings with which work of an earlier format began, except those that the caller overrides."""
    kept = original_settings(earlier or {}, portable_config(spec), free=[*_FREE_KEYS, *dict(flatten(overrides))])
    if not kept:
        return spec
    console.note(f"Going on with the settings that it began with: {format_overrides(kept)}.")
    return resolve(spec.cls, spec.config(), kept)


def check_folder(folder: Path, spec: Spec[Any], resume: bool, command: str = "train") -> None:
    """Refuse, before any slow work, a folder that this run must not write to."""
    elsewhere = f"Choose another folder with {option('output')}"
    if folder.exists() and not folder.is_dir():
        raise SummkitError(f"{folder} is a file. Choose a folder for the run with {option('output')}.")
    if not (folder / RUN_FILE).exists():
        if any(path.name != _LOCK_FILE for path in folder.glob("*")):
            raise SummkitError(f"{folder} is not empty and holds no run. {elsewhere}.")
        return
    if not resume:
        raise SummkitError(f"{folder} already holds a run. {elsewhere}, or add {option('resume', True)}.")
    before, maker = stored_config(folder), read_json(folder / RUN_FILE)["command"]
    if maker != command:
        raise SummkitError(f"{folder} was made by summkit {maker}, and only that can resume it.")
    if before and (changes := list(differences(before, spec.config(), default_keys(spec), _FREE_KEYS))):
        listed = "".join(f"\n  - {change}" for change in changes)
        raise SummkitError(
            f"Can't resume {folder}, because the configuration has changed:{listed}\n"
            f"To resume it as it was: {_resuming_call(command, folder)}"
        )
    # Until it has saved something, a fault in a plugin can be mended and the command repeated.
    if has_other_code(read_json(folder / RUN_FILE), spec) and any(folder.rglob("*.safetensors")):
        raise SummkitError(
            f"Can't resume {folder}, because the code of a plugin that it uses has changed. {elsewhere}. "
            f"To go on from its weights, also add {option('start_from', str(folder))}."
        )


def _resuming_call(command: str, folder: Path) -> str:
    config, output = str(folder / CONFIG_FILE), str(folder)
    if caller() == "command":
        return shlex.join(["summkit", command, config, "-o", output, "--resume"])
    return f"summkit.{command}({config!r}, output={output!r}, resume=True)"


def code_of(spec: Spec[Any]) -> dict[str, list[str]]:
    """Return the entry by which a run and its scores know the code of their plugins. It is empty without any."""
    code = plugin_code(spec.config())
    return {CODE_KEY: code} if code else {}


def has_other_code(stored: Mapping[str, Any], spec: Spec[Any]) -> bool:
    """Tell whether a plugin has been edited since `stored` got that entry. Older files have none, and pass."""
    return CODE_KEY in stored and stored[CODE_KEY] != code_of(spec).get(CODE_KEY)


def portable_config(spec: Spec[Any]) -> dict[str, Any]:
    """Return the settings that the seeds of one system share on any machine."""
    local = ("seed", "data", "cache", "device", "precision", "plugins", "search", "trackers")
    return {key: value for key, value in spec.config().items() if key not in local}


@contextmanager
def occupy(
    folder: Path, spec: Spec[Any], corpus: "Corpus | HeldCorpus", resume: bool, command: str = "train"
) -> Iterator[None]:
    """Hold the folder for one run, with its configuration written in today's format."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK_FILE).acquire(timeout=0)
    except Timeout:
        raise SummkitError(f"Another run is writing to {folder}. Choose another with {option('output')}.") from None
    with lock:
        check_folder(folder, spec, resume, command)
        config = spec.config()
        if before := stored_config(folder):
            stored = read_json(folder / RUN_FILE), read_json(folder / CONFIG_FILE)
            if not is_trained_on(*stored, corpus.rows, corpus.digest):
                raise SummkitError(
                    f"Can't resume {folder}, because the data has changed: these are not the rows that it trained "
                    f"on. Its source is in {folder / CONFIG_FILE}. To go on with new data, use "
                    f"{option('start_from', str(folder))}."
                )
            then, now = ({key: each.get(key) for key in _NOTED_KEYS} for each in (before, config))
            for change in differences(then, now):
                console.note(f"Changed since the run began: {change}.")
        about: dict[str, Any] = {"format_version": FORMAT_VERSION, "summkit_version": __version__, "command": command}
        about |= {"first_format": _first_format(folder), "rows": corpus.rows}
        about["corpus"] = corpus.folder and corpus.folder.name
        write_json(folder / RUN_FILE, about | code_of(spec))
        write_json(folder / CONFIG_FILE, config)
        yield
