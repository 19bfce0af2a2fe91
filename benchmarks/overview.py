"""How long an overview takes beside an extract, and how well a text without headings is divided.

    python benchmarks/overview.py time FILE...
    python benchmarks/overview.py headings FILE...
    python benchmarks/overview.py joined DOCUMENTS

`time` gives the least CPU time of several runs on a file that has been read. `headings` takes the headings out of each
file, and compares the division with that of its own sections. `joined` does so for texts made of six rows of a table.
The measure is Pk (Beeferman et al. 1999): how often two places, half a mean section apart, are wrongly put in the same
section or in different ones. Lower is better.
"""

import sys
import time
from collections.abc import Callable, Iterator
from itertools import accumulate, islice
from pathlib import Path

import numpy as np

import summkit
from summkit.documents.inputs import Inputs
from summkit.text import Candidates
from summkit.text.document import PROSE
from summkit.text.structure.outline import prose_candidates
from summkit.text.structure.sections import sections
from summkit.text.structure.segments import best_division

RUNS = 15
JOINED, TEXTS = 6, 50
LEAST_CHARACTERS = 6000


def seconds(call: Callable[[summkit.Document], object], document: summkit.Document) -> float:
    started = time.process_time()
    call(document)
    return time.process_time() - started


def print_times(paths: list[str]) -> None:
    summarizer = summkit.load()
    for path in paths:
        document = summkit.read(path)
        runs = [[seconds(each, document) for each in (summarizer.summarize, summarizer.overview)] for _ in range(RUNS)]
        extract, overview = np.min(runs, axis=0)
        print(f"{path}: extract {extract:.3f} s, overview {overview:.3f} s, {overview / extract:.2f} times as long")


def prose(text: summkit.Document | str) -> Candidates:
    return prose_candidates(Candidates.split(text, language=summkit.load().traits.language), True, with_headings=True)


def without_headings(paths: list[str]) -> Iterator[list[str]]:
    """Yield the prose of each file's own sections."""
    for document in map(summkit.read, paths):
        blocks = [each for each in document.blocks if each.role in PROSE]
        found = sections(prose(document), 10)
        parts = ["\n\n".join(document[b.start : b.end] for b in blocks if s.start <= b.start < s.end) for s in found]
        if len(parts := list(filter(None, parts))) > 2 and sum(map(len, parts)) >= LEAST_CHARACTERS:
            yield parts


def joined(path: str) -> Iterator[list[str]]:
    texts = iter(dict.fromkeys(example.text for example in Inputs([Path(path)])))
    return islice(map(list, zip(*[texts] * JOINED, strict=False)), TEXTS)


def pk(true: list[int], found: list[int], size: int) -> float:
    """Compare two lists of the offsets at which sections start."""
    gap = size // (2 * len(true))
    places = np.linspace(0, size - gap, 2000)
    one, other = (
        np.searchsorted(each, places, "right") == np.searchsorted(each, places + gap, "right") for each in (true, found)
    )
    return float(np.mean(one != other))


def print_errors(texts: Iterator[list[str]]) -> None:
    errors = []
    for parts in texts:
        candidates = prose("\n\n".join(parts))
        *true, size = accumulate((len(part) + 2 for part in parts), initial=0)
        found = [candidates.spans[first][0] for first in best_division(candidates, len(parts))]
        own = [each.start for each in summkit.load().overview(candidates.text).sections]
        even = [number * size // len(parts) for number in range(len(parts))]
        errors.append([pk(true, each, size) for each in (own, found, even)])
    own, found, even = np.mean(errors, axis=0)
    print(f"Pk on {len(errors)} texts: overview {own:.3f}, told how many {found:.3f}, equal parts {even:.3f}")


def main() -> None:
    match sys.argv[1:]:
        case ["time", *paths] if paths:
            print_times(paths)
        case ["headings", *paths] if paths:
            print_errors(without_headings(paths))
        case ["joined", path]:
            print_errors(joined(path))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
