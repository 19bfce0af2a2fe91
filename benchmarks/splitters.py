"""Accuracy and speed of each registered sentence splitter.

    python benchmarks/splitters.py SENTENCES.txt DOCUMENTS.jsonl

SENTENCES has one sentence a line. They are joined with spaces, twenty to a text, so that the true boundaries
are known. DOCUMENTS is any table that summkit reads, and is only timed.
"""

import argparse
import time
from itertools import accumulate
from pathlib import Path

from summkit.config.validation import resolve
from summkit.documents.inputs import Inputs
from summkit.documents.tables.lines import read_lines
from summkit.text import Splitter

SENTENCES_A_TEXT = 20


def accuracy(splitter: Splitter, sentences: list[str]) -> tuple[float, float]:
    """Precision and recall of the boundaries inside each text."""
    right = found = wanted = 0
    for start in range(0, len(sentences), SENTENCES_A_TEXT):
        group = sentences[start : start + SENTENCES_A_TEXT]
        truth = set(accumulate(len(sentence) + 1 for sentence in group[:-1]))
        starts = {span[0] for span in splitter.split(" ".join(group))[1:]}
        right, found, wanted = right + len(truth & starts), found + len(starts), wanted + len(truth)
    return right / found, right / wanted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("documents", type=Path)
    options = parser.parse_args()
    sentences = [line.strip() for line in read_lines(options.sentences) if line.strip()]
    texts = [example.text for example in Inputs([options.documents])]
    words = sum(len(text.split()) for text in texts)
    print(f"{len(sentences):,} sentences; {words:,} words timed")
    for name in Splitter.list_available():
        splitter = resolve(Splitter, name).build()
        precision, recall = accuracy(splitter, sentences)
        started = time.perf_counter()
        for text in texts:
            splitter.split(text)
        speed = words / (time.perf_counter() - started)
        print(f"{name:<8} precision {precision:.2%}  recall {recall:.2%}  {speed:,.0f} words a second")


if __name__ == "__main__":
    main()
