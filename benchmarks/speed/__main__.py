"""Run summkit beside each baseline, in turn, on the same documents, and print the ratios.

    python -m benchmarks.speed --news FOLDER --patents FILE --articles FILE --summaries PREDICTIONS REFERENCES

Work whose data or library is missing is left out, with a note. With `--prepared DIR`, the news is prepared only once.
"""

import argparse
import tempfile
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

from benchmarks.speed.measuring import Measurement, apart, measure


class Work(NamedTuple):
    unit: str
    needs: str | None
    """The option that gives its data."""
    ours: str
    baselines: tuple[str, ...] = ()


WORK = {
    "supervised": Work("documents", "prepared", "extractor.supervised", ("extractor.plain_supervised",)),
    "actor_critic": Work("documents", "prepared", "extractor.actor_critic", ("extractor.plain_actor_critic",)),
    "extraction": Work("documents", "prepared", "extractor.extraction", ("extractor.plain_extraction",)),
    "preparing": Work("words", "patents", "text.preparing", ("text.spacy_preparing",)),
    "all_cores": Work("words", "patents", "text.preparing_on_all_cores", ("text.spacy_preparing",)),
    "scoring": Work("summaries", "summaries", "text.scoring", ("text.rouge_score",)),
    "decoding": Work("documents", "articles", "decoding.summarize", ("decoding.generate",)),
    "int8": Work("documents", "articles", "decoding.summarize_int8", ("decoding.ctranslate2_int8",)),
    "gates": Work("documents", "articles", "decoding.with_gates", ("decoding.without_gates",)),
    "help": Work("starts", None, "text.starting"),
}
_LIBRARIES = {"text.rouge_score": "rouge_score", "decoding.ctranslate2_int8": "ctranslate2"}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--news", type=Path, help="a folder of tokenized news, with train and validation files")
    parser.add_argument("--prepared", type=Path, help="where the prepared news is kept")
    parser.add_argument("--patents", help="a table of raw patents")
    parser.add_argument("--articles", help="a table of raw news")
    parser.add_argument("--summaries", type=Path, nargs=2, metavar=("PREDICTIONS", "REFERENCES"), help="one a line")
    parser.add_argument("--only", nargs="+", choices=list(WORK), default=list(WORK))
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--steps", type=int, default=15, help="a baseline's training steps in a turn")
    parser.add_argument("--batch-size", type=int, default=32, help="in training")
    parser.add_argument("--alone", action="store_true", help="leave out the baselines")
    parser.add_argument("--documents", type=int, default=16, help="articles in a turn")
    parser.add_argument("--checkpoint", default="facebook/bart-large-cnn")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--precision", default="auto", help="summkit's. The baselines keep their own")
    return parser.parse_args()


def compare(work: Work, options: argparse.Namespace) -> None:
    turns: dict[str, list[Measurement]] = {work.ours: []}
    for baseline in () if options.alone else work.baselines:
        if baseline in _LIBRARIES and not find_spec(_LIBRARIES[baseline]):
            print(f"  left out: {baseline}, as {_LIBRARIES[baseline]} is not installed")
        else:
            turns[baseline] = []
    for turn in range(options.turns):
        for name in list(turns)[:: -1 if turn % 2 else 1]:
            turns[name].append(measure(name, options, turn, counting=name == work.ours and not turn))
    rates = {name: [each.units / each.seconds for each in measured] for name, measured in turns.items()}
    for name, measured in turns.items():
        facts = [f"{spread(rates[name])} {work.unit}/s", f"{max(m.peak_bytes for m in measured) / 1e9:.2f} GB"]
        if name != work.ours:
            ratios = [ours / theirs for ours, theirs in zip(rates[work.ours], rates[name], strict=True)]
            facts.append(f"summkit is {spread(ratios)} times as fast")
        elif measured[0].limit_share:
            facts.append(f"{measured[0].limit_share:.0%} of the matrix limit")
        facts += [f"{key} {fmean(each.figures[key] for each in measured):.3f}" for key in measured[0].figures]
        print(f"  {name.partition('.')[2]:<24}{'; '.join(facts)}", flush=True)


def spread(values: list[float]) -> str:
    """The median, and the range."""
    texts = [
        f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in (median(values), min(values), max(values))
    ]
    return "{} ({} to {})".format(*texts)


def main() -> None:
    options = parse()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        if options.news:
            options.prepared = (options.prepared or options.scratch / "news").absolute()
            apart("extractor.prepare", options)
        hardware, options.limits = apart("arithmetic.matrix_limits", options.device)
        limits = ", ".join(f"{rate / 1e9:,.0f} GFLOP/s in {name}" for name, rate in options.limits.items())
        print(f"{hardware}. Matrix limit: {limits}. Medians and ranges of {options.turns} turn(s).")
        for name in options.only:
            print(name, flush=True)
            needs = WORK[name].needs
            if needs and not getattr(options, needs):
                print(f"  left out: it needs --{needs.replace('prepared', 'news or --prepared')}")
            else:
                compare(WORK[name], options)


if __name__ == "__main__":
    main()
