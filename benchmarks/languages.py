"""The default method in other languages, beside the first release's, Lead and sumy's LexRank (pip install sumy).

    python benchmarks/languages.py DATA... --first-release CHECKOUT [--split NAME]

Every summary has as many characters as its reference: a system is asked for the fewest sentences that reach them, and
its text is cut there. All are scored by the `unicode` tokenizer, which knows nothing of the languages, and by `auto`.
sumy's own tokenizers need downloads, so it gets summkit's sentences and words, with its own stemmers and stop words.
"""

import argparse
import json
import os
import subprocess
import sys
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache, partial
from statistics import fmean

import summkit

_MOST_SENTENCES = 128

Row = tuple[str, int]
"""A document, and the characters that its summary may have."""


def at_length(summarize: Callable[[int], str], characters: int) -> str:
    text = cache(lambda count: " ".join(summarize(count).split()))
    most = next((2**n for n in range(8) if len(text(2**n)) >= characters), _MOST_SENTENCES)
    counts = range(most // 2 + 1, most + 1)
    return text(counts[min(bisect_left(counts, characters, key=lambda n: len(text(n))), len(counts) - 1)])[:characters]


def by_method(name: str, rows: Sequence[Row]) -> list[str]:
    """By the released interface alone, since the first release runs this too."""
    method = summkit.load(name)
    return [at_length(lambda count, text=text: method.summarize(text, sentences=count).text, n) for text, n in rows]


def by_first_release(checkout: str, rows: Sequence[Row]) -> list[str]:
    how = {"input": json.dumps(rows), "env": os.environ | {"PYTHONPATH": checkout}, "text": True}
    return json.loads(subprocess.check_output([sys.executable, __file__, "--rows-from-input"], **how))


def by_sumy(rows: Sequence[Row]) -> list[str]:
    from sumy_lexrank import ranked_by_sumy

    from summkit.text import Candidates, Request
    from summkit.text.languages.codes import name_of
    from summkit.text.splitting.rules import RuleSplitter

    def summary(text: str, characters: int) -> str:
        document = Candidates.split(text, RuleSplitter(), request=Request(language="auto"))
        order = ranked_by_sumy(document.sentences, name_of(document.language.code).lower(), document.language.words)
        return at_length(lambda count: " ".join(document.sentences[n] for n in sorted(order[:count])), characters)

    return [summary(*row) for row in rows]


def main() -> None:
    from summkit.data.sources import open_source
    from summkit.metrics.tokenizers import Tokenizer

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="+")
    parser.add_argument("--first-release", required=True, metavar="CHECKOUT")
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    systems = {
        "default method": partial(by_method, "coverage"),
        "first release": partial(by_first_release, options.first_release),
        "Lead": partial(by_method, "lead"),
        "sumy": by_sumy,
    }
    for data in options.data:
        examples = list(open_source(data).read(options.split))
        rows = [(each.document, len(each.references[0])) for each in examples]
        tokenizers = Tokenizer("unicode"), Tokenizer("auto").seeing(each.references for each in examples)
        print(f"\n{data}: {len(rows):,} documents\n{'':<16}characters  ROUGE-1/2 by unicode, and by auto")
        for name, system in systems.items():
            pairs = list(zip(system(rows), (each.references for each in examples), strict=True))
            scores = ([tokenizer.rouge(*pair) for pair in pairs] for tokenizer in tokenizers)
            means = [100 * fmean(row[key] for row in each) for each in scores for key in ("rouge1", "rouge2")]
            size = fmean(len(summary) for summary, _ in pairs)
            print(f"{name:<16}{size:10.1f}", *(f"{mean:7.2f}" for mean in means), flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["--rows-from-input"]:
        print(json.dumps(by_method("coverage", json.load(sys.stdin))))
    else:
        main()
