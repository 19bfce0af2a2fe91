"""How fast files are read and in how much memory, and what structure costs the default method on plain text.

    python -m benchmarks.reading --pdfs A.pdf B.pdf ... [--pages 1000]
    python -m benchmarks.reading --data DATA --against CHECKOUT [--words N] [--split test]
    python -m benchmarks.reading --files A.docx B.pdf ... --against CHECKOUT

CHECKOUT is a folder with an earlier release, as `git worktree add CHECKOUT 60ccf50` makes one. Install what it needs.
It exits with 1 if a target is missed. Run it on an idle machine.
"""

import argparse
import json
import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from statistics import median

import pypdfium2

import summkit
from summkit.data.sources import open_source
from summkit.runtime import isolation

LEAST_PAGES_A_SECOND = 20
MOST_BYTES = 1e9
LEAST_SPEED_KEPT = 0.8
_TURNS = 15
_TIMED = """import json, sys, time, summkit
texts, method = json.load(sys.stdin), summkit.load()
started = time.perf_counter()
print(sum(1 for _ in method.summarize_many(texts, words={words})) / (time.perf_counter() - started))"""

LEAST_READING_KEPT = 0.9
_TIMED_FILES = """import contextlib, json, sys, time, summkit
def seconds(paths):
    started = time.perf_counter()
    for path in paths:
        with contextlib.suppress(summkit.SummkitError):
            summkit.read(path)
    return time.perf_counter() - started
print(json.dumps([(seconds(paths[:1]), seconds(paths))[1] for paths in json.load(sys.stdin)]))"""


def read_once(path: Path) -> tuple[float, float]:
    """Seconds to read it, and seconds to summarize it."""
    started = time.perf_counter()
    text = summkit.read(path)
    read = time.perf_counter()
    summkit.load().summarize(text, words=100)
    return read - started, time.perf_counter() - read


def read_alone(path: Path) -> tuple[float, float, int]:
    """Those times, and the sum of this process's peak memory and its PDF reader's."""
    seconds = read_once(path)
    isolation.stop()  # A child's peak is known once it has ended.
    peaks = (resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return *seconds, sum(peaks) * (1 if sys.platform == "darwin" else 1024)


def pdfs(paths: list[Path], pages: int) -> bool:
    summkit.read(paths[0])  # Imports don't count.
    sources, rates = list(map(pypdfium2.PdfDocument, paths)), []
    for path, source in zip(paths, sources, strict=True):
        rates.append(len(source) / median(read_once(path)[0] for _ in range(3)))
        print(f"{path.name:<30}{len(source):5} pages{rates[-1]:7.0f} a second")
    book = pypdfium2.PdfDocument.new()
    for source in cycle(sources):
        if len(book) == pages:
            break
        book.import_pages(source, list(range(min(len(source), pages - len(book)))))
    with tempfile.TemporaryDirectory() as folder:
        book.save(path := Path(folder, "book.pdf"))
        with multiprocessing.get_context("spawn").Pool(1) as pool:  # So that the peak is this file's alone.
            reading, summarizing, peak = pool.apply(read_alone, [path])
    print(f"{'all, repeated':<30}{pages:5} pages{pages / reading:7.0f} a second")
    print(f"Summarizing those took {summarizing:.1f} s more. The peak memory was {peak / 1e6:.0f} MB.")
    return min(*rates, pages / reading) >= LEAST_PAGES_A_SECOND and peak < MOST_BYTES


def plain_text(data: str, split: str, words: int | None, earlier: Path) -> bool:
    """Each turn is a fresh process, so that neither side gains from what it has seen."""
    texts = json.dumps([example.document for example in open_source(data).read(split)])
    rates: dict[Path, list[float]] = {earlier: [], Path(summkit.__file__).parents[1]: []}
    for _ in range(_TURNS):
        for folder, found in rates.items():
            command = [sys.executable, "-c", _TIMED.format(words=words)]
            found.append(float(subprocess.run(command, cwd=folder, input=texts, text=True, capture_output=True).stdout))
    before, now = rates.values()
    kept = sorted(one / other for one, other in zip(now, before, strict=True))
    print(f"{median(now):.0f} documents a second, against {median(before):.0f}.")
    print(f"Turn by turn, that is {median(kept):.0%} ({kept[0]:.0%} to {kept[-1]:.0%}).")
    return median(kept) >= LEAST_SPEED_KEPT


def files(paths: list[Path], earlier: Path) -> bool:
    """Compare each format's time in seven turns. One file of each is read first, so that imports don't count."""
    kinds: dict[str, list[str]] = {}
    for path in paths:
        kinds.setdefault(path.suffix.lower(), []).append(str(path.absolute()))
    times: dict[Path, list[list[float]]] = {earlier: [], Path(summkit.__file__).parents[1]: []}
    for _ in range(7):
        for folder, found in times.items():
            command, given = [sys.executable, "-c", _TIMED_FILES], json.dumps(list(kinds.values()))
            done = subprocess.run(command, cwd=folder, input=given, text=True, capture_output=True, check=True)
            found.append(json.loads(done.stdout))
    before, now = ([median(each) for each in zip(*found, strict=True)] for found in times.values())
    for (suffix, same), old, new in zip(kinds.items(), before, now, strict=True):
        print(f"{suffix:<8}{len(same):5} files{new:8.3f} s, against{old:8.3f} s: {old / new:.0%} of the speed")
    return all(old >= LEAST_READING_KEPT * new for old, new in zip(before, now, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pdfs", nargs="+", type=Path)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--files", nargs="+", type=Path)
    parser.add_argument("--data")
    parser.add_argument("--against", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--words", type=int)
    options = parser.parse_args()
    if (options.data or options.files) and not options.against:
        parser.error("--data and --files need --against")
    met = [pdfs(options.pdfs, options.pages)] if options.pdfs else []
    met += [plain_text(options.data, options.split, options.words, options.against)] if options.data else []
    met += [files(options.files, options.against)] if options.files else []
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
