"""How well `--metric faithfulness` agrees with people, and how fast it is.

    python benchmarks/faithfulness.py cliff/test.jsonl.gz --by origin
    python benchmarks/faithfulness.py summeval/test.jsonl.gz --rating consistency

Rows have a `document`, a `summary`, and a `label` that is 1 where people found no error.
"""

import argparse
import gzip
import json
import time
from pathlib import Path

import numpy as np
from scipy import stats

from summkit.metrics import Case
from summkit.metrics.style import Faithfulness, Unsupported
from summkit.metrics.support import DEFAULT_VERIFIER
from summkit.runtime.devices.hardware import keep_freed_memory

_THRESHOLD = 50
_RESAMPLES = 1000


def balanced_accuracy(scores: np.ndarray, labels: np.ndarray) -> float:
    return 50 * ((scores[labels] >= _THRESHOLD).mean() + (scores[~labels] < _THRESHOLD).mean())


def by_group(scores: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> dict[str, float]:
    return {name: balanced_accuracy(scores[groups == name], labels[groups == name]) for name in sorted(set(groups))}


def interval(scores: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Of the groups' mean: 95%, from resamples of the summaries."""
    samples = np.random.default_rng(0).integers(len(scores), size=(_RESAMPLES, len(scores)))
    means = [np.mean(list(by_group(scores[rows], labels[rows], groups[rows]).values())) for rows in samples]
    return np.percentile(means, [2.5, 97.5])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--by", help="a column whose groups are scored apart, since pooling them flatters any check")
    parser.add_argument("--rating", help="a column of ratings to correlate with")
    parser.add_argument("--model", default=DEFAULT_VERIFIER)
    arguments = parser.parse_args()
    with gzip.open(arguments.rows, "rt", encoding="utf-8") as file:
        rows = list(map(json.loads, file))
    cases = [Case(row["summary"], [], row["document"]) for row in rows]

    keep_freed_memory()
    metric = Faithfulness(model=arguments.model)
    metric(Case("The model loads.", [], "This is not timed."))
    started = time.perf_counter()
    found = list(map(metric, cases))
    print(f"{len(rows):,} summaries, {(time.perf_counter() - started) / len(rows):.2f} seconds each")

    columns = {name: np.array([each[name] for each in found]) for name in found[0]}
    columns["names and numbers"] = np.array([100 - Unsupported()(case)["unsupported"] for case in cases])
    labels, groups = (
        np.array([row["label"] == 1 for row in rows]),
        np.array([row.get(arguments.by, "all") for row in rows]),
    )
    for name in ("faithfulness", "names and numbers"):
        each = by_group(columns[name], labels, groups)
        low, high = interval(columns[name], labels, groups)
        listed = ", ".join(f"{group} {value:.1f}" for group, value in each.items())
        print(f"{name}: balanced accuracy {np.mean(list(each.values())):.1f} ({low:.1f} to {high:.1f}); {listed}")
    for name, scores in columns.items() if arguments.rating else ():
        ratings = [row[arguments.rating] for row in rows]
        spearman, pearson = (measure(scores, ratings)[0] for measure in (stats.spearmanr, stats.pearsonr))
        print(f"{name} and {arguments.rating}: Spearman {spearman:.2f}, Pearson {pearson:.2f}")


if __name__ == "__main__":
    main()
