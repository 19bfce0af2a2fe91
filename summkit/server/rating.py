"""Collecting ratings: from people on a page, or from a chat model, which needs no FastAPI."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from summkit.api.keywords import DataOptions, split_keywords
from summkit.api.ratings.file import RatingsFile
from summkit.api.ratings.judge import ask_judge
from summkit.api.ratings.pairs import read_pairs
from summkit.data.sources import Data
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.packages import naming_missing_packages
from summkit.runtime.plugins import several


@naming_missing_packages()
def rate(
    *systems: Any,
    data: Data,
    output: str | PathLike[str] = "ratings.jsonl",
    split: str | None = None,
    limit: int | None = None,
    prediction_field: str | None = None,
    judge: str | PathLike[str] | None = None,
    endpoint: str | None = None,
    overrides: Mapping[str, Any] | None = None,
    device: str = "auto",
    precision: str = "auto",
    host: str = "127.0.0.1",
    port: int = 8000,
    token: str | None = None,
    no_token: bool = False,
    allow_hosts: Sequence[str] = (),
    **keywords: Any,
) -> None:
    """Serve a page on which people rate two systems' summaries until Ctrl-C, or ask a judge, as `summkit rate` does.

    Args:
        *systems: Two files of summaries or runs, or a dict from two names to what `score` takes as predictions.
        data: The documents, as a list of texts, a folder of files, or anything that `evaluate` takes.
        output: The file that each answer is added to, for `compare`. The questions that it answers are not asked again.
        split: The split of the data. The default is the test split.
        limit: Rate a random sample of this many documents.
        prediction_field: The column of summaries.
        judge: A chat model to ask instead of people. The next four keywords are for it, as for `load`.
        host: The address of the page. This and the next four keywords are as for `summkit.server.serve`.
        **keywords: `plugins`, and the fields of `DataOptions`.
    """
    (reading,) = split_keywords(rate, keywords, DataOptions)
    if limit is not None and not (isinstance(limit, Integral) and limit >= 1):
        raise SummkitError(f"The limit must be a whole number from 1 up, not {limit!r}.")
    if judge is None and (endpoint or overrides or (device, precision) != ("auto", "auto")):
        raise SummkitError(f"An endpoint, a device and settings are for a judge. Add {option('judge', 'chat:NAME')}.")
    pairs = read_pairs(systems, data, split, prediction_field, reading.for_reader())
    file, pairs = RatingsFile(Path(output).expanduser(), pairs), pairs[:limit]
    if alike := sum(len(set(pair.summaries.values())) == 1 for pair in pairs):
        console.warn(f"For {alike:,} of {len(pairs):,} documents, the two summaries are the same.")
    if judge is None:
        from summkit.server.app import run
        from summkit.server.rating_routes import rating_app

        app = rating_app(pairs, file, token, no_token, [host, *several(allow_hosts)])
        run(app, host, port, "rate", f"{len(pairs):,} document(s) to rate")
    else:
        ask_judge(fspath(judge), pairs, file, overrides, device, precision, endpoint)
    console.note(f"For the results, give compare {option('ratings', fspath(output))}.")
