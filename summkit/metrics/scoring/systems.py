"""From `compare`'s arguments to systems, each with the scores of its runs."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from summkit.metrics.scoring.score_file import ScoreFile
from summkit.runtime.errors import SummkitError

RUN_SCORES = "scores"
"""The folder, inside a run's, of its own and its baselines' scores."""
MODEL_SCORES = "model.json"

_SEED_IN_NAME = re.compile(r"[._-]?seed[._-]?\d+$", re.IGNORECASE)


@dataclass(frozen=True)
class System:
    name: str
    runs: Mapping[Any, ScoreFile]
    """By their paths, or by how a message names one that has no file."""


class Contender(NamedTuple):
    """One run's scores."""

    name: str
    """The one that the user gave its system, if any."""
    origin: Path | str
    stem: str
    """What it goes by otherwise."""
    file: ScoreFile


def stored_in(argument: str, score: Callable[[Path], ScoreFile]) -> Iterator[Contender]:
    """`argument` is PATH or NAME=PATH. `score` scores a file of predictions."""
    name, _, place = ("", "", argument) if Path(argument).exists() else argument.partition("=")
    return stored_at(Path(place or argument), name if place else "", score)


def stored_at(place: Path, name: str, score: Callable[[Path], ScoreFile]) -> Iterator[Contender]:
    for path, stem in _files(place.expanduser()):
        yield Contender(name, path, stem, ScoreFile.read(path) if ScoreFile.is_at(path) else score(path))


def gather_systems(runs: Iterable[Contender]) -> list[System]:
    """Runs are one system if they are given one name, or have one configuration, or else if their names differ
    only in a seed at the end.
    """
    systems: dict[str, System] = {}
    for given, origin, stem, file in runs:
        name, path = given or _SEED_IN_NAME.sub("", file.system or stem) or stem, Path(origin)
        # Files of the same name in different folders are not seeds of each other.
        kin = name if _SEED_IN_NAME.search(stem) else str(path if given else path.resolve())
        key = given or (_trained_key(systems, file, path) if file.config else f"={kin}")
        if key not in systems:
            taken = any(system.name == name for system in systems.values())
            systems[key] = System(str(path.parent.parent if path.name == MODEL_SCORES else path) if taken else name, {})
        systems[key] = _with_run(systems[key], origin, file)
    return list(systems.values())


def _trained_key(systems: dict[str, System], file: ScoreFile, path: Path) -> str:
    """That of the system of which the file is another seed, or else a new one. No name given with = can start so."""
    for key, system in systems.items():
        runs = system.runs.values()
        if key.startswith("=") and any(run.system == file.system and run.trained_like(file) for run in runs):
            return key
    return f"={path.resolve()}"


def _with_run(system: System, origin: Path | str, file: ScoreFile) -> System:
    for other, run in system.runs.items():
        same = other.samefile(origin) if isinstance(other, Path) and isinstance(origin, Path) else other == origin
        if same or run is file or (file.seed == run.seed and file.trained_like(run)):
            raise SummkitError(
                f"{other} and {origin} are the same run, or have the same configuration and seed. "
                "To compare them, name them apart: first=PATH second=PATH."
            )
    return System(system.name, {**system.runs, origin: file})


def _files(path: Path) -> Iterator[tuple[Path, str]]:
    """Each file, and the name that it goes by."""
    if path.is_file():
        yield path, re.sub(r"(\.scores)?\.\w+(\.(gz|bz2|xz|zst))?$", "", path.name) or path.name
    elif (path / RUN_SCORES / MODEL_SCORES).is_file():
        yield path / RUN_SCORES / MODEL_SCORES, path.resolve().name
    elif not path.exists():
        raise SummkitError(f"{path} does not exist.")
    elif found := [file for file in sorted(path.glob("*.json")) if file.is_file() and ScoreFile.is_at(file)]:
        yield from ((file, file.stem) for file in found)
    else:
        raise SummkitError(f"{path} holds no scores. It is neither a study, nor a run that has scored a split.")
