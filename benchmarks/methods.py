"""ROUGE and speed of the methods that need no training, beside sumy's LexRank (pip install sumy).

    python benchmarks/methods.py DATA [--words N | --sentences N] [--split NAME] [--limit N]

sumy ranks the same sentences, with its own stemmer and stop words, and its summary is filled by the same rule.
"""

import argparse
import re
import time
from collections.abc import Sequence
from itertools import islice

from sumy_lexrank import ranked_by_sumy

import summkit
from summkit.data.sources import open_source
from summkit.metrics.scoring.scores import Scores
from summkit.summarizer import Length, Options
from summkit.summarizer.batches import predict
from summkit.summarizer.ranking import Ranking, RankingSummarizer
from summkit.text import Candidates
from summkit.text.splitting.rules import RuleSplitter


class Sumy(RankingSummarizer):
    splitter = RuleSplitter()

    def to_words(self, sentence: str) -> list[str]:
        return re.findall(r"[^\W\d_]+(?:['-][^\W\d_]+)*", sentence)

    def rank(self, documents: Sequence[Candidates], length: Length) -> list[Ranking]:
        return [self._rank(document) for document in documents]

    def _rank(self, document: Candidates) -> Ranking:
        order = ranked_by_sumy(document.sentences, "english", self.to_words)
        return Ranking(order, [0.0] * len(order))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--split", default="test")
    for name in ("--words", "--sentences", "--limit"):
        parser.add_argument(name, type=int)
    options = parser.parse_args()
    examples = list(islice(open_source(options.data).read(options.split), options.limit))
    methods = {name: summkit.load(name) for name in ("coverage", "lexrank", "lead")} | {"sumy": Sumy()}
    print(f"{len(examples):,} documents\n{'':<10}ROUGE-1 ROUGE-2 ROUGE-Lsum   words  documents/s")
    for name, method in methods.items():
        started, scores = time.perf_counter(), Scores()
        results = list(predict(method, examples, Options(sentences=options.sentences, words=options.words)))
        speed = len(examples) / (time.perf_counter() - started)
        for example, summary in results:
            scores.add(summary.text, example.references)
        row = "{rouge1:7.2f} {rouge2:7.2f} {rougeLsum:10.2f} {words:7.1f}".format(**scores.report())
        print(f"{name:<10}{row} {speed:12.2f}", flush=True)


if __name__ == "__main__":
    main()
