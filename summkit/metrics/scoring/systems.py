"""Finding the stored scores of runs, and grouping the runs into systems to compare."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from summkit.metrics.scoring.score_file import ScoreFile
from summkit.runtime.errors import SummkitError

RUN_SCORES = "scores"
"""The folder, inside a run's, of its own and its baselines' scores."""
MODEL_SCORES = "model.json"
EQUAL_LEAD = "lead_equal_length"
BASELINES = {
    "lead_3": "Lead-3",
    EQUAL_LEAD: "Lead, equal length",
    "default_method": "default method",
    "default_method_words": "default method, {words} words",
    "oracle": "oracle",
}
"""What every run is scored beside: each one's name, by the stem of its file."""

_SEED_IN_NAME = re.compile(r"[._-]?seed[._-]?\d+$", re.IGNORECASE)


class System(NamedTuple):
    """A system's runs, by their paths, or by how a message names one that has no file."""

    name: str
    runs: dict[Any, ScoreFile]
    role: str | None = None
    """In a study, "baseline", "experiment" or "oracle"."""
    follows: str | None = None
    """The system from whose runs its own are made, one by one, as those of Lead at equal length are."""

    @property
    def first(self) -> ScoreFile:
        return next(iter(self.runs.values()))


class ScoredRun(NamedTuple):
    """One run's scores. `name` is what the user called its system, if anything, and `stem` what its file is called."""

    name: str
    origin: Path | str
    stem: str
    file: ScoreFile


def stored_at(place: Path, name: str, score: Callable[[Path], ScoreFile]) -> Iterator[ScoredRun]:
    """Yield the runs in a file, a run's folder or a study's. `score` scores a file of predictions."""
    for path, stem in _files(place.expanduser()):
        yield ScoredRun(name, path, stem, ScoreFile.read(path) if ScoreFile.is_at(path) else score(path))


def score_files(folder: Path) -> list[Path]:
    return [file for file in sorted(folder.glob("*.json")) if file.is_file() and ScoreFile.is_at(file)]


def gather_systems(runs: Iterable[ScoredRun]) -> list[System]:
    """Group the runs that are given one name, or have one configuration, or else differ in name only by a seed."""
    systems: dict[str, System] = {}
    for given, origin, stem, file in runs:
        name, path = given or _SEED_IN_NAME.sub("", file.system or stem) or stem, Path(origin)
        # Files of the same name in different folders are not seeds of each other.
        group = name if _SEED_IN_NAME.search(stem) else str(path if given else path.resolve())
        key = given or (_trained_key(systems, file, path) if file.config else f"={group}")
        if key not in systems:
            taken = any(system.name == name for system in systems.values())
            systems[key] = System(str(path.parent.parent if path.name == MODEL_SCORES else path) if taken else name, {})
        _check_is_new(systems[key], origin, file)
        systems[key].runs[origin] = file
    return list(systems.values())


def _trained_key(systems: dict[str, System], file: ScoreFile, path: Path) -> str:
    """Return the key of the system of which the file is another seed, or a new one. No given name starts with =."""
    for key, system in systems.items():
        runs = system.runs.values()
        if key.startswith("=") and any(run.system == file.system and run.trained_like(file) for run in runs):
            return key
    return f"={path.resolve()}"


def _check_is_new(system: System, origin: Path | str, file: ScoreFile) -> None:
    for other, run in system.runs.items():
        same = other.samefile(origin) if isinstance(other, Path) and isinstance(origin, Path) else other == origin
        if same or run is file or (file.seed == run.seed and file.trained_like(run)):
            raise SummkitError(
                f"{other} and {origin} are the same run, or have the same configuration and seed. "
                "To compare them, name them apart: first=PATH second=PATH."
            )


def _files(path: Path) -> Iterator[tuple[Path, str]]:
    """Yield each file of scores or predictions, and the name that it goes by."""
    if path.is_file():
        yield path, re.sub(r"(\.scores)?\.\w+(\.(gz|bz2|xz|zst))?$", "", path.name) or path.name
    elif (path / RUN_SCORES / MODEL_SCORES).is_file():
        yield path / RUN_SCORES / MODEL_SCORES, path.resolve().name
    elif not path.exists():
        raise SummkitError(f"{path} does not exist.")
    elif found := score_files(path):
        yield from ((file, file.stem) for file in found)
    else:
        raise SummkitError(f"{path} holds no scores. It is neither a study, nor a run that has scored a split.")
