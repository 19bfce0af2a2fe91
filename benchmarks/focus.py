"""The default method with a focus, against BM25 and against itself without one. Exits 1 if a target is missed.

    python benchmarks/focus.py DATA --words 75 --margin 2 [--split validation]

DATA has a `query` column. The wrong focus is the next query on the same document.
With SUMMKIT_EMBEDDER=none it ranks by words alone, and also gives the speed, which is the best of three turns.
If the rows have `relevant_lines`, as QMSum's do, it also gives the share of the chosen sentences that lie inside them.
As in `summkit evaluate`, the best sentences are scored even where the focus counts as not answered.
"""

import argparse
import gzip
import json
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

import summkit
from summkit.data.sources import open_source
from summkit.documents.example import Example
from summkit.metrics.bootstrap import mean_intervals
from summkit.metrics.rouge import rouge, rouge_words
from summkit.summarizer import Length, Summary
from summkit.summarizer.ranking import Ranking, extract
from summkit.text import Candidates, Request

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


def relevant_lines(data: str, split: str) -> list[list[list[int]]]:
    """Return each row's ranges of lines, which count from 0 and include both ends."""
    if not (path := Path(data, f"{split}.jsonl.gz")).exists():
        return []
    with gzip.open(path) as lines:
        return [json.loads(line).get("relevant_lines", []) for line in lines]


def inside(summary: Summary, text: str, ranges: Sequence[Sequence[int]]) -> float:
    lines = [text.count("\n", 0, sentence.start) for sentence in summary.sentences]
    return float(np.mean([any(int(first) <= line <= int(last) for first, last in ranges) for line in lines]))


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

    def default(queries: Sequence[str | None]) -> list[Summary]:
        pairs = zip(rows, queries, strict=True)
        asked = (Candidates.split(row.document, method.splitter, request=Request(query)) for row, query in pairs)
        return list(method.summarize_documents(asked, Length(words=options.words)))

    right, none = [row.request.focus for row in rows], [None] * len(rows)
    documents = [Candidates.split(row.document, method.splitter) for row in rows]
    rankings = [bm25(document, query or "") for document, query in zip(documents, right, strict=True)]
    results = {
        "focused": default(right),
        "unfocused": default(none),
        "BM25": [extract(*each, Length(words=options.words)) for each in zip(documents, rankings, strict=True)],
        "wrong focus": default(wrong_queries(rows)),
    }
    ranking = next(each.ranked_by for each in results["focused"] if each.ranked_by)
    declined = np.mean([not each.answered for each in results["focused"]])
    print(f"{len(rows)} rows of {options.split}, {options.words} words, ranked by {ranking}, {declined:.1%} declined")
    scores, ranges = {}, relevant_lines(options.data, options.split)
    for name, summaries in results.items():
        found = (rouge(summary.text, row.references, "english") for summary, row in zip(summaries, rows, strict=True))
        scores[name] = 100 * np.array([[each["rouge1"], each["rouge2"]] for each in found])
        gains = scores["focused"] - scores[name]
        (low, high), _ = mean_intervals(gains)
        one, two = scores[name].mean(0)
        words = np.mean([len(summary.text.split()) for summary in summaries])
        gain = f"  focused gains {gains[:, 0].mean():+.2f} ({low:+.2f} to {high:+.2f})" * (name != "focused")
        shares = [inside(each, row.text, own) for each, row, own in zip(summaries, rows, ranges, strict=False) if own]
        share = f"  {np.mean(shares):.1%} inside" if shares else ""
        print(f"{name:12} ROUGE-1 {one:.2f}  ROUGE-2 {two:.2f}  {words:.0f} words{share}{gain}")

    speed = 1.0
    if ranking == "words":
        turns = [[seconds(lambda: default(none)), seconds(lambda: default(right))] for _ in range(3)]
        plain, focused = np.min(turns, axis=0)
        speed = plain / focused
        print(f"A focus keeps {speed:.0%} of the speed: {len(rows) / focused:.0f} documents a second.")
    margins = scores["focused"].mean(0) - np.maximum(scores["unfocused"].mean(0), scores["BM25"].mean(0))
    sys.exit(int(margins[0] < options.margin or margins[1] < 0 or speed < LEAST_SPEED))


if __name__ == "__main__":
    main()
