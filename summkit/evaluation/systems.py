"""From `compare`'s arguments to systems, each with the scores of its runs."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from summkit.errors import SummkitError
from summkit.evaluation.score_file import ScoreFile

RUN_SCORES = "scores"
"""The folder, inside a run's, of its own and its baselines' scores."""
MODEL_SCORES = "model.json"

_SEED_IN_NAME = re.compile(r"[._-]?seed[._-]?\d+$", re.IGNORECASE)


@dataclass(frozen=True)
class System:
    name: str
    runs: dict[Path, ScoreFile]


def find_systems(arguments: Sequence[str], score: Callable[[Path], ScoreFile]) -> list[System]:
    """Each argument is PATH or NAME=PATH. `score` scores a file of predictions.

    Runs are one system if they are given one name, or have one configuration, or else if their names differ
    only in a seed at the end.
    """
    systems: dict[str, System] = {}
    for argument in arguments:
        given, _, place = ("", "", argument) if Path(argument).exists() else argument.partition("=")
        for path, stem in _files(Path(place or argument).expanduser()):
            file = ScoreFile.read(path) if ScoreFile.is_at(path) else score(path)
            name = given or _SEED_IN_NAME.sub("", file.system or stem) or stem
            # Files of the same name in different folders are not seeds of each other.
            kin = name if _SEED_IN_NAME.search(stem) else str(path.resolve())
            key = given or (_trained_key(systems, file, path) if file.config else f"={kin}")
            if key not in systems:
                taken = any(system.name == name for system in systems.values())
                systems[key] = System(
                    str(path.parent.parent if path.name == MODEL_SCORES else path) if taken else name, {}
                )
            _add(systems[key], path, file)
    return list(systems.values())


def _trained_key(systems: dict[str, System], file: ScoreFile, path: Path) -> str:
    """That of the system of which the file is another seed, or else a new one. No name given with = can start so."""
    for key, system in systems.items():
        runs = system.runs.values()
        if key.startswith("=") and any(run.system == file.system and run.trained_like(file) for run in runs):
            return key
    return f"={path.resolve()}"


def _add(system: System, path: Path, file: ScoreFile) -> None:
    for other, run in system.runs.items():
        if other.samefile(path) or (file.seed == run.seed and file.trained_like(run)):
            raise SummkitError(
                f"{other} and {path} are the same run, or have the same configuration and seed. "
                "To compare them, name them apart: first=PATH second=PATH."
            )
    system.runs[path] = file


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
