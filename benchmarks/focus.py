"""The default method with a focus, against BM25 and against itself without one. Exits 1 if a target is missed.

    python benchmarks/focus.py DATA --words 75 --margin 2 [--split validation]

DATA has a `query` column. The wrong focus is the next query on the same document. Speeds are the best of three turns.
"""

import argparse
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

import summkit
from summkit.data.sources import open_source
from summkit.documents.example import Example
from summkit.metrics.bootstrap import mean_intervals
from summkit.metrics.rouge import rouge, rouge_words
from summkit.summarizer import Length
from summkit.summarizer.ranking import Ranking, extract
from summkit.text import Candidates

K1, B = 1.2, 0.75
LEAST_SPEED = 0.5


def bm25(document: Candidates, query: str) -> Ranking:
    """Over stems, with each sentence as a document."""
    bags = [Counter(rouge_words(sentence, "english")) for sentence in document.sentences]
    lengths, scores = np.array([bag.total() for bag in bags]), np.zeros(len(bags))
    for word in rouge_words(query, "english"):
        counts = np.array([bag[word] for bag in bags])
        rarity = np.log((len(bags) + 1) / (np.count_nonzero(counts) + 0.5))
        scores += rarity * counts * (K1 + 1) / (counts + K1 * (1 - B + B * lengths / lengths.mean()))
    return Ranking(np.argsort(-scores, kind="stable").tolist(), scores.tolist())


def wrong_queries(rows: Sequence[Example]) -> list[str | None]:
    asked = defaultdict(list)
    for row in rows:
        asked[row.document].append(row.request.focus)
    others = ((asked[row.document], row.request.focus) for row in rows)
    return [queries[(queries.index(own) + 1) % len(queries)] for queries, own in others]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--words", type=int, required=True)
    parser.add_argument("--margin", type=float, default=1, help="The ROUGE-1 to gain over the better baseline.")
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    rows, method = list(open_source(options.data).read(options.split)), summkit.load()

    def default(queries: Sequence[str | None]) -> list[str]:
        pairs = zip(rows, queries, strict=True)
        return [method.summarize(row.document, words=options.words, focus=query).text for row, query in pairs]

    right, none = [row.request.focus for row in rows], [None] * len(rows)
    documents = [Candidates.split(row.document, method.splitter) for row in rows]
    rankings = [bm25(document, query or "") for document, query in zip(documents, right, strict=True)]
    texts = {
        "focused": default(right),
        "unfocused": default(none),
        "BM25": [extract(*each, Length(words=options.words)).text for each in zip(documents, rankings, strict=True)],
        "wrong focus": default(wrong_queries(rows)),
    }
    print(f"{len(rows)} rows of {options.split}, {options.words} words")
    scores = {}
    for name, summaries in texts.items():
        found = (rouge(text, row.references, "english") for text, row in zip(summaries, rows, strict=True))
        scores[name] = 100 * np.array([[each["rouge1"], each["rouge2"]] for each in found])
        gains = scores["focused"] - scores[name]
        (low, high), _ = mean_intervals(gains)
        one, two = scores[name].mean(0)
        words = np.mean([len(text.split()) for text in summaries])
        gain = f"  focused gains {gains[:, 0].mean():+.2f} ({low:+.2f} to {high:+.2f})" * (name != "focused")
        print(f"{name:12} ROUGE-1 {one:.2f}  ROUGE-2 {two:.2f}  {words:.0f} words{gain}")

    plain, focused = np.min(
        [[seconds(lambda: default(none)), seconds(lambda: default(right))] for _ in range(3)], axis=0
    )
    print(f"A focus keeps {plain / focused:.0%} of the speed: {len(rows) / focused:.0f} documents a second.")
    margins = scores["focused"].mean(0) - np.maximum(scores["unfocused"].mean(0), scores["BM25"].mean(0))
    sys.exit(int(margins[0] < options.margin or margins[1] < 0 or plain / focused < LEAST_SPEED))


if __name__ == "__main__":
    main()
