"""The `search` block of an experiment."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from summkit.config import Configurable, Count, Spec
from summkit.training.search import space as search_space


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
        self.grid = list(search_space.expand(space, ("grid", "choice") if method == "grid" else ("grid",)))
        if method == "grid":
            self.trials = min(trials or len(self.grid), len(self.grid))
        else:
            self.trials = trials or max(8, len(self.grid))

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        yield from search_space.problems(options["space"], "space", ranges_allowed=options["method"] != "grid")
