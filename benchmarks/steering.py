"""Whether --topic steers a model, on seeded pairs of articles whose top topics differ. Exits 1 below the target.

    python benchmarks/steering.py RUN DATA [--pairs 200] [--split validation] [--interleaved] [--unaided]

Each pair is one document, and each article's top topic is asked for in turn. An extractor gets the two interleaved,
and is judged by the share of its three picks that are that article's. An abstractor gets one after the other, and is
judged by the share of its summaries that have a higher ROUGE-1 against that article's reference than the other's.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

import numpy as np

import summkit
from summkit.data.sources import open_source
from summkit.metrics.bootstrap import mean_intervals
from summkit.metrics.rouge import rouge
from summkit.summarizer import Length, Summary
from summkit.summarizer.ranking import RankingSummarizer
from summkit.text import Candidates, Request
from summkit.topics.description import TopicReport

TARGETS = {True: 0.9, False: 0.8}


def draw_pairs(tops: Sequence[int], count: int) -> Iterator[tuple[int, int]]:
    generator = np.random.default_rng(0)
    while count:
        first, second = generator.choice(len(tops), 2, replace=False).tolist()
        if tops[first] != tops[second]:
            count -= 1
            yield first, second


def share_from(summary: Summary, own: Candidates) -> float:
    return float(np.mean([any(each.text in sentence for sentence in own.sentences) for each in summary.sentences]))


def is_closer(summary: Summary, own: Candidates, other: Candidates) -> float:
    ours, theirs = (rouge(summary.text, each.references, "english")["rouge1"] for each in (own, other))
    return float(ours > theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run")
    parser.add_argument("data")
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--split", default="test")
    parser.add_argument("--interleaved", action="store_true", help="Also for an abstractor.")
    parser.add_argument("--unaided", action="store_true", help="Choose no passages, to see what the network learned.")
    options = parser.parse_args()
    model: Any = summkit.load(options.run)
    extracts = isinstance(model, RankingSummarizer)
    if options.unaided:
        model.narrow = lambda candidates, length: candidates
        model.selector = None
    rows = list(open_source(options.data).read(options.split))
    articles = [Candidates.split(row.document, model.splitter, row.references) for row in rows]
    tops = [int(np.argmax(each["mixture"])) for each in TopicReport(model, options.run).mixtures(rows)]
    if len(set(tops)) < 2:
        sys.exit("Every article has the same top topic.")

    asked, documents = [], []
    for pair in draw_pairs(tops, options.pairs):
        both = [articles[each].sentences for each in pair]
        sentences = list(filter(None, chain(*(zip_longest(*both) if extracts or options.interleaved else both))))
        for own, other in (pair, pair[::-1]):
            asked.append((articles[own], articles[other]))
            documents.append(Candidates.split(sentences, model.splitter, request=Request(topic=tops[own])))
    summaries = model.summarize_documents(documents, Length(sentences=3) if extracts else Length())
    hits = [
        share_from(summary, own) if extracts else is_closer(summary, own, other)
        for summary, (own, other) in zip(summaries, asked, strict=True)
    ]
    by_pair = np.reshape(hits, (-1, 2)).mean(1, keepdims=True)
    ((low, high),) = mean_intervals(by_pair)
    what = "picks are from" if extracts else "summaries are closer to the reference of"
    print(
        f"{by_pair.mean():.1%} ({low:.1%} to {high:.1%}) of the {what} the article asked for, in {len(by_pair)} pairs."
    )
    sys.exit(int(by_pair.mean() < TARGETS[extracts]))


if __name__ == "__main__":
    main()
