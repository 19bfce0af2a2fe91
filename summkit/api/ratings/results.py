"""Win rates and agreement from a file of ratings. People are one group, and each judge is a group of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from summkit.api.ratings.file import Rating, read_ratings
from summkit.api.results import Estimate, ScoringResult
from summkit.metrics.preferences import QUESTIONS, TIE, TOO_LONG, cohen, fleiss, win_rate
from summkit.runtime.errors import SummkitError
from summkit.runtime.result_table import Table
from summkit.runtime.version import __version__

Votes = Mapping[str, np.ndarray]
"""For each document, how many chose the first system, a tie and the second system."""


@dataclass(frozen=True)
class Preferences(ScoringResult):
    """Win rates from 0 to 100, with a tie as half a win. `to_dict` also has the counts and the agreement.

    Attributes:
        people: People's win rates, by system and then criterion.
        judges: The same for each chat model, by its name.
    """

    people: dict[str, dict[str, Estimate]]
    judges: dict[str, dict[str, dict[str, Estimate]]]


def compare_ratings(file: str | PathLike[str]) -> Preferences:
    if not (path := Path(file).expanduser()).is_file():
        raise SummkitError(f"{path} is no file. Name the one that `summkit rate` wrote.")
    if not (ratings := read_ratings(path)):
        raise SummkitError(f"{path} has no ratings yet.")
    systems, by_judge = sorted(ratings[0].shown), defaultdict[str | None, list[Rating]](list)
    for rating in ratings:
        by_judge[rating.rater.casefold() if rating.labelled_by == "model" else None].append(rating)
    answers = [each for each in by_judge.pop(None, []) if each.preferred]
    votes = {name: _votes([(each.id, each.preferred) for each in _on(name, answers)], systems) for name in QUESTIONS}
    result: dict[str, Any] = {
        "count": len({rating.id for rating in ratings}),
        "signature": f"ties:half|interval:agresti-coull by document|summkit:{__version__}",
        "systems": systems,
        "people": _people(answers, votes, systems) if answers else None,
        "judges": [_judge(each, votes, systems) for each in by_judge.values()],
    }
    return Preferences(
        people=_estimates(result["people"]) if answers else {},
        judges={judge["name"]: _estimates(judge) for judge in result["judges"]},
        count=result["count"],
        signature=result["signature"],
        tables=list(_tables(result)),
        _rows=[row for group in filter(None, [result["people"], *result["judges"]]) for row in _rows(group)],
        _json=result,
    )


def _people(ratings: Sequence[Rating], votes: Mapping[str, Votes], systems: Sequence[str]) -> dict[str, Any]:
    criteria, by_rater = {}, defaultdict[str, list[Rating]](list)
    for name, counts in votes.items():
        shared = [each for each in counts.values() if each.sum() > 1]
        criteria[name] = _wins(counts, systems) | {"agreement": _agreement(fleiss, shared)}
    for rating in ratings:
        by_rater[rating.rater.casefold()].append(rating)
    raters = {own[0].rater: len({each.id for each in own}) for own in by_rater.values()}
    return {"name": "people", "labelled_by": "person", "raters": raters, "criteria": criteria}


def _judge(ratings: Sequence[Rating], people: Mapping[str, Votes], systems: Sequence[str]) -> dict[str, Any]:
    """A document counts once the judge has answered in both orders, and is a tie if the two answers differ."""
    criteria = {}
    for name in QUESTIONS:
        asked, answers = _on(name, ratings), defaultdict[str, list[Rating]](list)
        for rating in filter(lambda each: each.preferred, asked):
            answers[rating.id].append(rating)
        both = {id: {each.preferred for each in given} for id, given in answers.items() if len(given) == 2}
        votes = _votes([(id, next(iter(said)) if len(said) == 1 else TIE) for id, said in both.items()], systems)
        shared = [id for id in votes if id in people[name]]
        criteria[name] = _wins(votes, systems) | {
            "too_long": len({each.id for each in asked if each.problem == TOO_LONG}),
            "unusable": sum(not each.preferred and each.problem != TOO_LONG for each in asked),
            "consistency": _percent([len(said) == 1 for said in both.values()]),
            "chose_first": _percent([each.preferred == each.shown[0] for given in answers.values() for each in given]),
            "agreement": _agreement(cohen, [votes[id] for id in shared], [people[name][id] for id in shared]),
        }
    return {"name": ratings[0].rater, "labelled_by": "model", "criteria": criteria}


def _on(criterion: str, ratings: Sequence[Rating]) -> list[Rating]:
    return [each for each in ratings if each.criterion == criterion]


def _votes(choices: Sequence[tuple[str, str | None]], systems: Sequence[str]) -> Votes:
    counts = Counter(choices)
    return {id: np.array([counts[id, choice] for choice in (systems[0], TIE, systems[1])]) for id, _ in counts}


def _wins(votes: Votes, systems: Sequence[str]) -> dict[str, Any]:
    table, found = np.array(list(votes.values())).reshape(-1, 3), {}
    for system, own in zip(systems, (table, table[:, ::-1]), strict=True) if votes else ():
        mean, *interval = (100 * each for each in win_rate(own))
        counts = dict(zip(("wins", "ties", "losses"), own.sum(0).tolist(), strict=True))
        found[system] = counts | {"mean": mean, "interval": interval}
    return {"documents": len(votes), "systems": found}


def _agreement(measure: Any, *votes: Sequence[np.ndarray]) -> dict[str, Any]:
    share, kappa = measure(*map(np.array, votes)) if votes[0] else (None, None)
    return {"documents": len(votes[0]), "percent": share and 100 * share, "kappa": kappa}


def _percent(cases: Sequence[bool]) -> float | None:
    return 100 * sum(cases) / len(cases) if cases else None


def _rows(group: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for criterion, found in group["criteria"].items():
        for system, each in found["systems"].items():
            about = {"raters": group["name"], "labelled_by": group["labelled_by"], "criterion": criterion}
            about |= {"system": system, "documents": found["documents"]}
            figures = {name: each[name] for name in ("wins", "ties", "losses", "mean")}
            yield about | figures | dict(zip(("low", "high"), each["interval"], strict=True))


def _estimates(group: Mapping[str, Any]) -> dict[str, dict[str, Estimate]]:
    found: dict[str, dict[str, Estimate]] = {}
    for row in _rows(group):
        found.setdefault(row["system"], {})[row["criterion"]] = Estimate(row["mean"], (row["low"], row["high"]))
    return found


def _tables(result: Mapping[str, Any]) -> Iterator[Table]:
    if people := result["people"]:
        yield _win_table("Win rates by people", people)
        yield from _agreement_table("Agreement between raters", "Fleiss' kappa", people)
        yield Table("Raters", ["name", "documents"], [[name, f"{count:,}"] for name, count in people["raters"].items()])
    for judge in result["judges"]:
        name = judge["name"]
        if any(_rows(judge)):
            yield _win_table(f"Win rates by the judge {name}, model-labelled", judge)
        header = ["criterion", "documents", "same in both orders", "chose the first", "unusable replies", "too long"]
        rows = [
            [criterion, f"{each['documents']:,}"]
            + [_figure(each[key], "{:.1f}%") for key in ("consistency", "chose_first")]
            + [f"{each[key]:,}" for key in ("unusable", "too_long")]
            for criterion, each in judge["criteria"].items()
        ]
        yield Table(f"Reliability of the judge {name}", header, rows)
        yield from _agreement_table(f"Agreement of the judge {name} with people", "Cohen's kappa", judge)


def _win_table(title: str, group: Mapping[str, Any]) -> Table:
    counts = ["documents", "wins", "ties", "losses"]
    cells = ["{criterion}", "{system}", *(f"{{{name}:,}}" for name in counts), "{mean:.1f}%", "{low:.1f} to {high:.1f}"]
    rows = [[cell.format_map(row) for cell in cells] for row in _rows(group)]
    return Table(title, ["criterion", "system", *counts, "win rate", "95% interval"], rows, labels=2)


def _agreement_table(title: str, kappa: str, group: Mapping[str, Any]) -> Iterator[Table]:
    """Yield the table, if any document has the two answers that agreement needs."""
    rows = [
        [criterion, f"{found['documents']:,}", _figure(found["percent"], "{:.1f}%"), _figure(found["kappa"], "{:.2f}")]
        for criterion, each in group["criteria"].items()
        if (found := each["agreement"])["documents"]
    ]
    if rows:
        yield Table(title, ["criterion", "documents", "agreement", kappa], rows)


def _figure(value: float | None, form: str) -> str:
    return "-" if value is None else form.format(value)
