"""The `search` block of an experiment. Its `space` is a tree of settings, some of whose values are dimensions.

A dimension is `{choice: [...]}`, `{grid: [...]}` or `{range: [low, high]}`. The alternatives of a choice or
a grid may hold dimensions of their own, which exist only while that alternative is taken.
"""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from summkit.config import Configurable, Count, Spec

_LISTS = ("choice", "grid")


@dataclass(kw_only=True)
class Asha(Configurable):
    """After `grace` validations, then at each `reduction` times as many, keeps the best 1 / `reduction`."""

    grace: Count = 3
    reduction: Annotated[float, Field(gt=1)] = 2


class Search(Configurable):
    """What `summkit tune` tries. `summkit train` checks this block and otherwise leaves it alone."""

    def __init__(
        self,
        *,
        space: Annotated[dict[str, Any], Field(min_length=1)],
        method: Literal["random", "grid", "optuna"] = "random",
        trials: Count | None = None,
        concurrent: Count | None = None,
        asha: Spec[Asha] | None = None,
    ) -> None:
        self.space = space
        self.method = method
        self.concurrent = concurrent
        self.asha = asha.build() if asha else None
        self.grid = list(_expand(space, ("grid", "choice") if method == "grid" else ("grid",)))
        if method == "grid":
            self.trials = min(trials or len(self.grid), len(self.grid))
        else:
            self.trials = trials or max(8, len(self.grid))

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        yield from _problems(options["space"], "space", ranges_allowed=options["method"] != "grid")


def _kind(node: Any) -> str | None:
    return next((key for key in (*_LISTS, "range") if key in node), None) if isinstance(node, Mapping) else None


def _problems(node: Any, path: str, ranges_allowed: bool) -> Iterator[str]:
    kind = _kind(node)
    if kind is None:
        for key, child in node.items() if isinstance(node, Mapping) else ():
            yield from _problems(child, f"{path}.{key}", ranges_allowed)
        return
    values = node[kind]
    if unknown := node.keys() - ({kind, "log", "integer"} if kind == "range" else {kind}):
        yield f"{path}: a {kind} has no option {', '.join(sorted(unknown))}."
    elif kind in _LISTS and not (isinstance(values, list) and values):
        yield f"{path}: a {kind} is a list of at least one value."
    elif kind in _LISTS:
        for index, child in enumerate(values):
            yield from _problems(child, f"{path}.{index}", ranges_allowed)
    elif not ranges_allowed:
        yield f"{path}: a grid search can't cover a range. List the values, or use another method."
    elif not (isinstance(values, list) and len(values) == 2 and all(isinstance(end, int | float) for end in values)):
        yield f"{path}: a range is [low, high]."
    elif values[0] >= values[1] or (node.get("log") and values[0] <= 0):
        yield f"{path}: a range's low end must be below its high end, and above zero on a log scale."
    elif node.get("integer") and any(end != int(end) for end in values):
        yield f"{path}: an integer range has whole numbers at its ends."


def _expand(node: Any, kinds: tuple[str, ...]) -> Iterator[Any]:
    """Yield the space with each combination of values for its dimensions of these kinds filled in."""
    kind = _kind(node)
    if kind in kinds:
        for alternative in node[kind]:
            yield from _expand(alternative, kinds)
    elif kind is None and isinstance(node, Mapping):
        for values in itertools.product(*(_expand(child, kinds) for child in node.values())):
            yield dict(zip(node, values, strict=True))
    else:
        yield node


def draw(node: Any, trial: Any, path: str = "") -> Any:
    """Return the space with every dimension replaced by a value that Optuna's `trial` draws."""
    kind = _kind(node)
    if kind in _LISTS:
        index = trial.suggest_categorical(path, list(range(len(node[kind]))))
        return draw(node[kind][index], trial, f"{path}[{index}]")
    if kind and node.get("integer"):
        return trial.suggest_int(path, *map(int, node[kind]), log=bool(node.get("log")))
    if kind:
        return float(f"{trial.suggest_float(path, *node[kind], log=bool(node.get('log'))):.4g}")
    if isinstance(node, Mapping):
        return {key: draw(child, trial, f"{path}/{key}") for key, child in node.items()}
    return node
