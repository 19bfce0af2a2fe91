"""Check summkit on this machine's GPUs, print a Markdown table of the results, and write a report with the details.

    make gpu-check
    python -m benchmarks.gpu [-o gpu-report.md] [--news FOLDER] [--only tests rates resuming training agreement]

It works offline, and needs neither Ray, spaCy, gensim nor Jsonnet. Training uses all the cards that there are. Without
--news, the documents are made up, with the size of news articles. A part that fails is reported, and the others still
run. To try the command itself without a GPU, add --device cpu --quick.
"""

import argparse
import os
import platform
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
from benchmarks.gpu.rates import CASES
from benchmarks.gpu.rows import MARK
from benchmarks.gpu.training import FAMILIES

_ROOT = Path(__file__).parents[2]
_TESTS = ("tests/training/test_gpu.py", "tests/training/test_gpu_models.py")
_PARTS = {"tests": [""], "rates": CASES, "resuming": CASES, "training": FAMILIES, "agreement": [""]}
_MOST_LINES = 120
_AIMS = (
    "A rate is the median of three turns, with their range, and fails nothing. On an H100 the aim for TAE-TR is "
    "5,000 documents a second in supervised training, and 2,000 with actor-critic."
)
_PATIENCE_SECONDS = 1800


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-o", "--output", type=Path, default=Path("gpu-report.md"))
    parser.add_argument("--news", type=Path, help="a folder of real news, with train, validation and test files")
    parser.add_argument("--only", nargs="+", choices=list(_PARTS), default=list(_PARTS))
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--quick", action="store_true", help="few steps and a small backbone: its figures say nothing")
    return parser.parse_args()


def parts(options: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, list[object]]]:
    """Each one's title, and its arguments to `python -m`."""
    news = options.news.absolute() if options.news else write_news(scratch / "news", 64 if options.quick else 3000)
    common = ["--news", news, "--device", options.device, *["--quick"] * options.quick]
    for part in options.only:
        if part != "tests":
            for family in _PARTS[part]:
                own = [*filter(None, [family]), "--folder", scratch / f"{part}-{family}"]
                yield f"{part} {family}".strip(), [f"benchmarks.gpu.{part}", *own, *common]
        elif options.device == "cuda":
            yield part, ["pytest", *_TESTS, "-q", "-rfEs", "--tb=short", f"--junitxml={scratch / 'tests.xml'}"]


def run(arguments: list[str], scratch: Path) -> tuple[bool, list[str]]:
    """Return whether it passed, and the lines that it printed."""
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
    if arguments[0] == "pytest" and (scratch / "tests.xml").exists():
        cases = ElementTree.parse(scratch / "tests.xml").findall(".//testcase")
        good = sum(not any(each.tag in ("failure", "error", "skipped") for each in case) for case in cases)
        passed &= good == len(cases)  # None of these needs what may be missing, so none may skip.
        lines.append(f"{MARK}the GPU tests | {good} of {len(cases)} pass |")
    return passed, lines


def shortened(lines: list[str]) -> str:
    if (extra := len(lines) - _MOST_LINES) > 0:
        lines = [*lines[: _MOST_LINES // 4], f"[{extra} lines are left out here]", *lines[-_MOST_LINES * 3 // 4 :]]
    return "\n".join(f"    {line}" for line in lines)


def machine(options: argparse.Namespace) -> str:
    cards = [torch.cuda.get_device_name(number) for number in range(torch.cuda.device_count())]
    libraries = ", ".join(f"{name} {version(name)}" for name in ("torch", "transformers"))
    used = ", ".join(cards) if options.device == "cuda" else "No GPU"
    return (
        f"{used}, with {os.cpu_count()} cores, Python {platform.python_version()}, {libraries} and CUDA "
        f"{torch.version.cuda}. The documents are {'real news' if options.news else 'made up'}."
        f"{' This was a quick run, whose figures say nothing.' * options.quick}"
    )


def main() -> None:
    options = parse()
    if options.device == "cuda" and not torch.cuda.is_available():
        sys.exit("torch sees no GPU here. To try the command itself: python -m benchmarks.gpu --device cpu --quick")
    rows, sections, failures, table = ["| check | result |", "| --- | --- |"], [], 0, ""
    with tempfile.TemporaryDirectory() as scratch:
        for title, arguments in parts(options, Path(scratch)):
            started = time.monotonic()
            passed, lines = run(list(map(str, arguments)), Path(scratch))
            failures += not passed
            rows += [line for line in lines if line.startswith(MARK)] + [f"| {title} | **failed** |"] * (not passed)
            sections.append(f"## {title}\n\n{shortened(lines)}")
            table = "\n\n".join([machine(options), "\n".join(rows), _AIMS])
            # After each part, so that a machine that is taken away leaves a report.
            options.output.write_text("\n\n".join(["# summkit on this machine", table, *sections]) + "\n", "utf-8")
            verdict = "passed" if passed else "FAILED"
            print(f"{title}: {verdict} in {time.monotonic() - started:.0f} seconds", file=sys.stderr, flush=True)
    print(table)
    print(f"\nThe profiles and each part's output are in {options.output}.", file=sys.stderr)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
