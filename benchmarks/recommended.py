"""`recommended` beside another release: whole commands, in turn, each training with an empty cache.

    python -m benchmarks.recommended DATA --against CHECKOUT [--seeds 1 2 3]

DATA is a folder with train, validation and test files. The last models then summarize the test and the train file.
The times are medians.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import median

from summkit.metrics.scoring.score_file import ScoreFile
from summkit.runtime.files import read_json

_SUMMARIZING_TURNS = {"test": 5, "train": 1}


def timed(checkout: Path, cache: Path, *arguments: object) -> float:
    started, environment = time.perf_counter(), os.environ | {"SUMMKIT_CACHE": str(cache)}
    command = [sys.executable, "-m", "summkit", *map(str, arguments)]
    done = subprocess.run(command, cwd=checkout, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--against", type=Path, required=True)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    options = parser.parse_args()
    data, seconds, runs = options.data.absolute(), defaultdict(list), {}
    sides = {"this": Path(__file__).parents[1], "other": options.against}
    with tempfile.TemporaryDirectory() as scratch:
        for seed, (side, checkout) in product(options.seeds, sides.items()):
            run = runs[side] = Path(scratch, f"{side}{seed}")
            training = ["train", "recommended", "--data", data, "-o", run, "--set", f"seed={seed}"]
            seconds["training", side].append(took := timed(checkout, Path(f"{run}-cache"), *training))
            scores = read_json(run / "results.json")["scores"]["model"]
            rouge = " / ".join(f"{scores[name]:.2f}" for name in ("rouge1", "rouge2", "rougeLsum"))
            print(f"{side}, seed {seed}: {took:.0f} s, ROUGE {rouge}, {scores['words']:.0f} words", flush=True)
            if side == "this":  # The first release aimed at ROUGE alone.
                evaluating = ["evaluate", run, data, "--set", "model.readable=false", "--scores", f"{run}.json"]
                timed(checkout, Path(scratch), *evaluating)
                rouge1 = ScoreFile.read(Path(f"{run}.json")).columns["rouge1"].mean()
                print(f"  with model.readable=false: ROUGE-1 {rouge1:.2f}", flush=True)
        for split, turns in _SUMMARIZING_TURNS.items():
            for side, checkout in [*sides.items()] * turns:
                summarizing = ["summarize", next(data.glob(f"{split}.*")), "-m", runs[side], "--format", "jsonl"]
                seconds[f"summarizing the {split} file", side].append(timed(checkout, Path(scratch), *summarizing))
    for work in dict.fromkeys(work for work, _ in seconds):
        ours, theirs = (median(seconds[work, side]) for side in sides)
        each = ", ".join(f"{b / a:.2f}" for a, b in zip(*(seconds[work, side] for side in sides), strict=True))
        print(f"{work}: {ours:.1f} s against {theirs:.1f} s, or {theirs / ours:.2f} times as fast (by turn: {each})")


if __name__ == "__main__":
    main()
