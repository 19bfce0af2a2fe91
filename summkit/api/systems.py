"""From the many things that `compare` takes to runs with their scores."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from summkit.api.results import Evaluation
from summkit.documents.tables.memory import is_named
from summkit.metrics.scoring.score_file import ScoreFile
from summkit.metrics.scoring.systems import Contender, stored_at, stored_in
from summkit.runtime.errors import SummkitError
from summkit.summarizer import Summarizer

Score = Callable[[Any, str], ScoreFile]
"""Scores predictions, which have that name in a message."""


def contenders(systems: Sequence[Any], score: Score) -> list[Contender]:
    if len(systems) == 1 and isinstance(systems[0], list | tuple):  # One system alone compares with nothing.
        systems = systems[0]
    found: list[Contender] = []
    for system in systems:
        if isinstance(system, Mapping):
            found += [each for name, runs in system.items() for each in _named(str(name), runs, score)]
        elif isinstance(system, str):
            found += stored_in(system, lambda path: score(path, str(path)))
        elif is_named(system):
            found += _named("", system, score)
        else:
            model = system.to_dict()["settings"].get("model") if isinstance(system, Evaluation) else None
            taken = {each.name or each.stem for each in found}
            name = model if model and model not in taken else f"{model or 'system'} {len(found) + 1}"
            found += _named(name, system, score)
    if not found:
        raise SummkitError("There is nothing to compare. Give two systems or more.")
    return found


def _named(name: str, system: Any, score: Score) -> Iterator[Contender]:
    are_seeds = (
        isinstance(system, list | tuple) and system and all(isinstance(each, Evaluation | PathLike) for each in system)
    )
    for number, run in enumerate(system if are_seeds else [system], start=1):
        label = f"{name}, run {number}" if are_seeds else name
        if isinstance(run, Summarizer):
            raise SummkitError("compare takes scores, and runs no model. Pass evaluate(summarizer, data) in its place.")
        if is_named(run):
            yield from stored_at(Path(run), name, lambda path: score(path, str(path)))
        else:
            yield Contender(name, label, name, run._file if isinstance(run, Evaluation) else score(run, label))
