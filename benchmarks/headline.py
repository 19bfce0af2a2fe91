"""The headline command against a stand-in for the Hub, on 10,000 and on 100,000 patents of BigPatent's length.

    python -m benchmarks.headline PATENTS [--sizes 10000 100000] [--scratch FOLDER]

Each row is a stretch of one of the real PATENTS, with its abstract, so the vocabulary is smaller than BigPatent's.
The held-out splits have BigPatent's proportions. Each stage takes a few steps. The command is killed once while it
prepares, and some of its connections are dropped. It needs Linux, and 120 KB of disk for each row.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.hub_stand_in import Hub, write_repository
from benchmarks.memory import watch
from summkit.data.corpus import Corpus
from summkit.data.sources import BENCHMARKS, open_source
from summkit.documents.example import Example
from summkit.runtime.files import read_json

# BigPatent's descriptions have 3,500 to 4,000 words, depending on the release. The Hub's files hold 500 MB of text.
_CHARACTERS = 27_000
_HELD_OUT_SHARE = 67_072 / 1_207_222
_FILE_ROWS, _GROUP_ROWS = 18_000, 1000
_SPREAD = 0.6
_STEPS = 10
_DROP_EVERY = 40


def rows(patents: list[Example], seed: int) -> Iterator[dict[str, str]]:
    generator = random.Random(seed)
    for number in count():
        size = int(_CHARACTERS * generator.lognormvariate(-(_SPREAD**2) / 2, _SPREAD))
        patent = max(generator.sample(patents, 2), key=lambda each: len(each.document))
        text, abstract = str(patent.document), patent.references[0]
        start = text.find(". ", generator.randrange(max(len(text) - size, 1))) + 2
        description = f"This is application {seed}-{number}. {text[start : start + size - len(abstract)]}"
        yield {"description": description, "abstract": abstract}


def disk_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def run_size(patents: list[Example], size: int, folder: Path) -> dict[str, float]:
    sizes = {"train": size} | dict.fromkeys(["validation", "test"], round(size * _HELD_OUT_SHARE))
    splits = {split: (rows(patents, seed), each) for seed, (split, each) in enumerate(sizes.items())}
    write_repository(folder / "hub", BENCHMARKS["bigpatent"]["config"], splits, _FILE_ROWS, _GROUP_ROWS)
    command = [sys.executable, "-m", "summkit", "train", "experiments/tae_tr_bigpatent.jsonnet", "-o", f"{folder}/run"]
    for stage in ("topics", "supervised", "actor_critic"):
        command += ["--set", f"stages.{stage}.max_steps={_STEPS}", "--set", f"stages.{stage}.validate_every={_STEPS}"]

    with Hub(BENCHMARKS["bigpatent"]["name"], folder / "hub").serving() as hub:
        hub.drops = (number % _DROP_EVERY == 0 for number in count(1))
        environment = hub.environment(folder / "home") | {"SUMMKIT_CACHE": str(folder / "cache")}
        killed = subprocess.Popen(command, env=environment)
        first = watch(killed, lambda: len(list(folder.glob("cache/*/text/train-*.json"))) >= size / _GROUP_ROWS / 2)
        if killed.poll() is not None:
            sys.exit("The command ended before it could be killed.")
        killed.kill()
        killed.wait()
        second = watch(again := subprocess.Popen(command, env=environment))
    if again.returncode:
        sys.exit("The command failed.")
    (manifest,) = folder.glob("cache/*/corpus.json")
    corpus = Corpus(manifest.parent)
    totals = corpus.totals
    for seed, (split, wanted) in enumerate(sizes.items()):
        openings = (document.text.partition(".")[0] for document in corpus.documents(split))
        if list(openings) != [f"This is application {seed}-{number}" for number in range(wanted)]:
            sys.exit(f"Rows of {split} were lost, repeated or moved.")
    return {
        "training rows": size,
        "words in a row": totals["train"]["words"] / size,
        "test rows scored": read_json(folder / "run/results.json")["scores"]["oracle"]["count"],
        "seconds": first.seconds + second.seconds,
        "private memory, MB": max(first.private, second.private) / 1e6,
        "resident memory, MB": max(first.resident, second.resident) / 1e6,
        "on the Hub, MB": disk_bytes(folder / "hub") / 1e6,
        "downloaded, MB": hub.sent.total() / 1e6,
        "summkit's cache, MB": disk_bytes(folder / "cache") / 1e6,
        "the Hub's cache, MB": disk_bytes(folder / "home") / 1e6,
        "run folder, MB": disk_bytes(folder / "run") / 1e6,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patents", help="a table of raw patents")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--scratch", type=Path)
    options = parser.parse_args()
    patents, results = list(open_source(options.patents).read("all")), []
    for size in options.sizes:
        with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
            results.append(run_size(patents, size, Path(scratch)))
    for name in results[0]:
        ratio = results[-1][name] / results[0][name]
        print(f"{name:<22}", *(f"{each[name]:>12,.1f}" for each in results), f"{ratio:>8.2f}")


if __name__ == "__main__":
    main()
