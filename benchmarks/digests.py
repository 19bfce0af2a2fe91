"""Digests of several documents: their ROUGE beside that of the joined text, and their time and memory.

    python benchmarks/digests.py quality DATA [--split NAME] [--words N] [--protocol NAME] [-m MODEL]...
    python benchmarks/digests.py speed DATA [--articles 1000 10000]

For quality, DATA has a column `documents`. For speed, the whole command runs on a table of DATA's training articles.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

import summkit
from summkit.data.sources import open_source
from summkit.documents.example import Example
from summkit.metrics.scoring.scores import Scores
from summkit.summarizer import Options
from summkit.summarizer.batches import predict


def quality(options: argparse.Namespace) -> None:
    sets = list(open_source(options.data, {"sources_field": "documents"}).read(options.split))
    joined = [replace(each, sources=None) for each in sets]
    print(f"{len(sets):,} sets\n{'':<36}ROUGE-1 ROUGE-2   words")
    for name in options.model or ["coverage", "lexrank", "lead"]:
        for label, examples in ((f"{name}, together", sets), (f"{name}, on the joined text", joined)):
            scores = Scores(protocol=options.protocol)
            for example, summary in predict(summkit.load(name), examples, Options(words=options.words)):
                scores.add(summary.text, example.references)
            print("{:<36}{rouge1:7.2f} {rouge2:7.2f} {words:7.1f}".format(label, **scores.report()), flush=True)


def speed(options: argparse.Namespace) -> None:
    print("articles       words  seconds     GB")
    for count in options.articles:
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder) / "articles.jsonl"
            articles, words = _write(table, islice(open_source(options.data).read("train"), count))
            command = [sys.executable, "-m", "summkit", "summarize", table, "--together", "--words", str(options.words)]
            started = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
            seconds = time.perf_counter() - started
        if status:
            sys.exit("The command failed.")
        print(f"{articles:8,} {words:11,} {seconds:8.2f} {usage.ru_maxrss / 1e6:6.2f}", flush=True)


def _write(table: Path, examples: Iterable[Example]) -> tuple[int, int]:
    sizes = []
    with table.open("w") as file:
        for example in examples:
            file.write(json.dumps({"document": example.text}) + "\n")
            sizes.append(len(example.text.split()))
    return len(sizes), sum(sizes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["quality", "speed"])
    parser.add_argument("data")
    parser.add_argument("--split", default="test")
    parser.add_argument("--words", type=int, default=100)
    parser.add_argument("--protocol", default="duc2004_multi")
    parser.add_argument("-m", "--model", action="append")
    parser.add_argument("--articles", type=int, nargs="+", default=[1000, 10_000])
    options = parser.parse_args()
    (quality if options.measure == "quality" else speed)(options)


if __name__ == "__main__":
    main()
