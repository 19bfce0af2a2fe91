"""Time and private memory of preparing and of training, on some documents and on ten times as many.

    python -m benchmarks.scaling TRAIN_FILE [--experiment NAME] [--documents N]

Private memory is the peak of the anonymous resident pages of the command and its children. That leaves out
the memory-mapped cache, which the system can drop at any time. Linux only.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.memory import watch
from summkit.data.sources import open_source
from summkit.documents.example import Example
from summkit.text.document import as_json

VALIDATION_DOCUMENTS = 20


def measure(arguments: list[str], cache: Path) -> tuple[float, int]:
    command = [sys.executable, "-m", "summkit", *arguments]
    process = subprocess.Popen(command, env=os.environ | {"SUMMKIT_CACHE": str(cache)}, stdout=subprocess.DEVNULL)
    usage = watch(process)
    if process.returncode:
        sys.exit(f"summkit {arguments[0]} failed")
    return usage.seconds, usage.private


def write_rows(path: Path, examples: list[Example], count: int) -> None:
    """Rows repeat if there are too few."""
    with path.open("w", encoding="utf-8") as file:
        for example in islice(cycle(examples), count):
            file.write(json.dumps({"document": as_json(example.document), "summary": example.references}) + "\n")


def run_size(experiment: str, examples: list[Example], count: int, assignments: list[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_rows(folder / "validation.jsonl", examples, VALIDATION_DOCUMENTS)
        write_rows(folder / "train.jsonl", examples[VALIDATION_DOCUMENTS:], count)
        settings = [
            "final_split=null",
            "stages.actor_critic=null",
            "stages.topics.epochs=1",
            "stages.supervised.epochs=1",
        ]
        settings += [f"stages.{name}.validate_every=1000000" for name in ("topics", "supervised")]
        common = [experiment, "--data", scratch, *(word for each in settings + assignments for word in ("--set", each))]
        prepare_seconds, prepare_memory = measure(["prepare", *common], folder / "cache")
        train_seconds, train_memory = measure(["train", *common, "-o", str(folder / "run")], folder / "cache")
        (manifest,) = folder.glob("cache/*/corpus.json")
        return {
            "documents": count,
            "million words": json.loads(manifest.read_text())["splits"]["train"]["words"] / 1e6,
            "prepare, s": prepare_seconds,
            "prepare, MB": prepare_memory / 1e6,
            "train, s": train_seconds,
            "train, MB": train_memory / 1e6,
            "cache, MB": sum(path.stat().st_size for path in folder.glob("cache/**/*.*")) / 1e6,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("train_file")
    parser.add_argument("--experiment", default="tae_tr_bigpatent")
    parser.add_argument("--documents", type=int, default=600, help="the smaller size")
    parser.add_argument("--set", action="append", default=[], dest="assignments", metavar="KEY=VALUE")
    options = parser.parse_args()
    examples = list(islice(open_source(options.train_file).read("all"), 10 * options.documents + VALIDATION_DOCUMENTS))
    sizes = (options.documents, 10 * options.documents)
    small, large = (run_size(options.experiment, examples, count, options.assignments) for count in sizes)
    print(f"{'':<15}{'small':>10}{'large':>10}{'ratio':>8}")
    for name in small:
        print(f"{name:<15}{small[name]:>10,.1f}{large[name]:>10,.1f}{large[name] / small[name]:>8.2f}")


if __name__ == "__main__":
    main()
