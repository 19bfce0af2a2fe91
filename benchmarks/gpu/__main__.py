"""Run the GPU tests, the benchmark, a profile and a short training of each family, and write one report.

    python -m benchmarks.gpu [-o gpu-report.md] [--news FOLDER]

It works offline, and needs neither Ray, spaCy, gensim nor Jsonnet. Training uses all the cards that there are. Without
--news, the documents are made up, with the size of news articles. A part that fails is reported, and the others still
run. To try the command itself without a GPU, add --device cpu --quick.
"""

import argparse
import os
import platform
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

import torch

from benchmarks.gpu.corpus import write_news
from benchmarks.gpu.training import FAMILIES

_ROOT = Path(__file__).parents[2]
_TESTS = ("tests/training/test_gpu.py", "tests/training/test_gpu_models.py")
_LARGER_BATCHES = (128, 512)
_MOST_LINES = 120
_AIMS = (
    "A part that measures speed passes at any rate. On an H100 the aim is 5,000 documents a second in supervised "
    "training, and 2,000 with actor-critic."
)
_PATIENCE_SECONDS = 1800


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-o", "--output", type=Path, default=Path("gpu-report.md"))
    parser.add_argument("--news", type=Path, help="a folder of real news, with train and validation files")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--quick", action="store_true", help="few steps and a small backbone: its figures say nothing")
    return parser.parse_args()


def parts(options: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, list[object]]]:
    """Each one's title, and its arguments to `python -m`."""
    if options.device == "cuda":
        results = f"--junitxml={scratch / 'tests.xml'}"
        yield "Tests", ["pytest", *_TESTS, "-q", "-rfEs", "--tb=short", results]
    news = options.news.absolute() if options.news else write_news(scratch / "news", 200 if options.quick else 3000)
    prepared = ["--prepared", scratch / "prepared", "--device", options.device]
    speed = ["benchmarks.speed", *prepared, "--turns", 1, "--steps", 1 if options.quick else 20]
    training = ["--only", "supervised", "actor_critic"]
    yield "Speed on one card, at batch 32", [*speed, "--news", news, *training, "extraction"]
    for size in () if options.quick else _LARGER_BATCHES:
        yield f"Speed on one card, at batch {size}", [*speed, "--batch-size", size, "--alone", *training]
    yield "Profile", ["benchmarks.gpu.profiling", *prepared, "--steps", 1 if options.quick else 10]
    for family in FAMILIES:
        places = ["--news", news, "--folder", scratch / family, "--device", options.device]
        yield f"Training: {family}", ["benchmarks.gpu.training", family, *places, *["--quick"] * options.quick]
    places = ["--news", news, "--folder", scratch / "agreement", "--device", options.device]
    yield "A whole run beside the CPU's", ["benchmarks.gpu.agreement", *places, *["--quick"] * options.quick]


def run(arguments: list[str], scratch: Path) -> tuple[bool, str]:
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1", "SUMMKIT_CACHE": str(scratch / "cache")}
    with (scratch / "output").open("w+", encoding="utf-8", errors="replace") as output:
        how = {"cwd": _ROOT, "env": os.environ | offline, "stdout": output, "stderr": output}
        process = subprocess.Popen([sys.executable, "-m", *arguments], start_new_session=True, **how)
        try:
            passed, ending = not process.wait(_PATIENCE_SECONDS), []
        except subprocess.TimeoutExpired:
            passed, ending = False, [f"[It was stopped after {_PATIENCE_SECONDS} seconds]"]
        finally:
            with suppress(ProcessLookupError):  # Its workers would keep their cards.
                os.killpg(process.pid, signal.SIGKILL)
        output.seek(0)
        lines = [*output.read().splitlines(), *ending]
    if arguments[0] == "pytest" and passed:  # None of these needs what may be missing, so none may skip.
        passed = ElementTree.parse(scratch / "tests.xml").find(".//skipped") is None
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES // 4 : -_MOST_LINES * 3 // 4] = [f"[{len(lines) - _MOST_LINES} lines are left out here]"]
    return passed, "\n".join(f"    {line}" for line in lines)


def machine(options: argparse.Namespace) -> str:
    cards = [torch.cuda.get_device_name(number) for number in range(torch.cuda.device_count())]
    libraries = ", ".join(f"{name} {version(name)}" for name in ("torch", "transformers"))
    return (
        f"Cards: {', '.join(cards) or 'none'}. {os.cpu_count()} cores, {platform.platform()}, Python "
        f"{platform.python_version()}, {libraries}, CUDA {torch.version.cuda}. Device: {options.device}. "
        f"Documents: {options.news or 'made up'}.{' This was a quick run.' * options.quick}"
    )


def main() -> None:
    options = parse()
    if options.device == "cuda" and not torch.cuda.is_available():
        sys.exit("torch sees no GPU here. To try the command itself, add --device cpu --quick.")
    verdicts, sections = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for title, arguments in parts(options, Path(scratch)):
            started, words = time.monotonic(), list(map(str, arguments))
            passed, output = run(words, Path(scratch))
            verdicts.append(f"| {title} | {'passed' if passed else 'FAILED'} | {time.monotonic() - started:.0f} |")
            sections.append(f"## {title}\n\n    $ python -m {shlex.join(words)}\n{output}")
            table = "\n".join(["| part | result | seconds |", "| --- | --- | --- |", *verdicts])
            # After each part, so that a machine that is taken away leaves a report.
            report = "\n\n".join(["# summkit on this machine", machine(options), table, _AIMS, *sections])
            options.output.write_text(report + "\n", encoding="utf-8")
            print(verdicts[-1], flush=True)
    print(f"The report is in {options.output}.")
    sys.exit(any("FAILED" in each for each in verdicts))


if __name__ == "__main__":
    main()
