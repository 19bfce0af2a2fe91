"""How often a summary opens a sentence with a dangling reference, and its ROUGE.

    python benchmarks/passages.py DATA [--words N] [--models MODEL...] [--sample FILE]

Several models are taken as seeds of one system. The count goes only by a sentence's first words, and is no substitute
for a reader: `--sample` writes 50 summaries for one, with [...] wherever text was left out.
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import summkit
from summkit.data.sources import open_source
from summkit.metrics.rouge import rouge
from summkit.summarizer import Summary

_DANGLES = re.compile(
    r"\W*(?:however|but|also|thus|therefore|moreover|furthermore|he|she|they|his|her|their|these|those|such"
    r"|this(?! (?:\w+ )?(?:study|paper|article|invention|disclosure|application|document|work|review|year|week)))\b",
    re.IGNORECASE,
)
_SAMPLE = 50


def with_gaps(summary: Summary, text: str) -> Iterator[tuple[bool, str]]:
    """Each sentence, and whether words were left out before it."""
    end = 0
    for sentence in summary.sentences:
        yield re.search(r"[^\W\d_]{2}", text[end : sentence.start]) is not None, " ".join(sentence.text.split())
        end = sentence.end


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--split", default="test")
    parser.add_argument("--words", type=int)
    parser.add_argument("--models", nargs="+", default=["coverage"])
    parser.add_argument("--sample", type=Path)
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    examples = list(open_source(options.data).read(options.split))
    texts = [example.text for example in examples]
    runs = [list(summkit.load(each).summarize_many(texts, words=options.words)) for each in options.models]
    scores = [[rouge(s.text, row.references) for s, row in zip(run, examples, strict=True)] for run in runs]
    gapped = [[list(with_gaps(*pair)) for pair in zip(run, texts, strict=True)] for run in runs]
    dangling = fmean(any(gap and _DANGLES.match(text) for gap, text in each) for run in gapped for each in run)
    one, two = ([100 * fmean(each[key] for each in run) for run in scores] for key in ("rouge1", "rouge2"))
    seeds = ", ".join(f"{each:.2f}" for each in one)
    print(f"ROUGE-1 {fmean(one):.2f} ({seeds})  ROUGE-2 {fmean(two):.2f}  dangling {dangling:.1%}")
    if options.sample:
        drawn = random.Random(options.seed).sample(gapped[0], min(_SAMPLE, len(texts)))
        shown = ("".join("[...]\n" * gap + f"{text}\n" for gap, text in each) for each in drawn)
        options.sample.write_text("".join(f"\n### {n}\n{each}" for n, each in enumerate(shown, start=1)))


if __name__ == "__main__":
    main()
