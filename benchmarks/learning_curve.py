"""How `recommended` compares with the default method as its pairs grow in number.

    python benchmarks/learning_curve.py DATA RESULTS.json [--sizes 100 300 1000] [--seeds 3]

Each seed draws its own pairs from DATA's training split, of which a tenth validate, as for a user with one file.
All runs are scored on the whole test split. RESULTS.json gains a row for each run, and those in it are skipped.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

import summkit
from summkit.data.sources import open_source
from summkit.documents.example import Example
from summkit.runtime.files import read_json, write_json
from summkit.runtime.result_table import Table
from summkit.text.document import as_json
from summkit.training.results.run_tables import DEFAULT_BASELINES


def write(path: Path, examples: Iterable[Example]) -> str:
    rows = (json.dumps({"document": as_json(each.document), "summary": each.references}) + "\n" for each in examples)
    path.write_text("".join(rows), encoding="utf-8")
    return str(path)


def measure(train: list[Example], test: list[Example], size: int, seed: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        pairs = random.Random(seed).sample(train, size)
        data = {"train": write(folder / "train.jsonl", pairs), "test": write(folder / "test.jsonl", test)}
        settings = {"data": data, "seed": seed, "precision": "fp32", "cache": str(folder / "cache")}
        results = summkit.train("recommended", output=folder / "run", overrides=settings).results
    scores = {name: round(results["scores"][name]["rouge1"], 2) for name in ("model", "lead_3", *DEFAULT_BASELINES)}
    warned = any("default method" in warning for warning in results["warnings"])
    return {"pairs": size, "seed": seed, **scores, "warned": warned}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("results", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 300, 1000])
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    reader = open_source(arguments.data)
    train, test = (list(reader.read(split)) for split in ("train", "test"))
    rows = read_json(arguments.results) if arguments.results.exists() else []
    table = []
    for size in arguments.sizes:
        for seed in range(1, arguments.seeds + 1):
            if not any((row["pairs"], row["seed"]) == (size, seed) for row in rows):
                rows.append(measure(train, test, size, seed))
                write_json(arguments.results, rows)
        runs = [row for row in rows if row["pairs"] == size]
        ours = [row["model"] for row in runs]
        default = fmean(max(row[name] for name in DEFAULT_BASELINES) for row in runs)
        figures = [f"{fmean(ours):.1f} ({min(ours):.1f} to {max(ours):.1f})", f"{default:.1f}"]
        table.append([f"{size:,}", *figures, f"{sum(row['warned'] for row in runs)} of {len(runs)}"])
    Table("ROUGE-1", ["pairs", "recommended", "default method", "warned"], table).print()


if __name__ == "__main__":
    main()
