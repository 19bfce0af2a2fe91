"""How `light` and `recommended` compare with the default method as their pairs grow in number.

    python benchmarks/learning_curve.py measure DATA [--experiments light] [--sizes 30 300] [--seeds 3]
    python benchmarks/learning_curve.py show [--plot docs/images/learning_curve.svg]

Each seed draws its own pairs from DATA's training split, of which a tenth validate, as for a user with one file.
The size 0 is the whole corpus, with its own validation split. Every run is scored on the whole test split, and adds a
row to learning_curves/NAME.json. A run that is there already is skipped.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

import summkit
from summkit.data.sources import open_source
from summkit.documents.example import Example
from summkit.metrics.tokenizers import Tokenizer
from summkit.runtime.files import read_json, write_json
from summkit.runtime.result_table import Table
from summkit.summarizer import Length, Summarizer
from summkit.text import Candidates
from summkit.text.document import as_json
from summkit.text.languages.base import language_of
from summkit.text.languages.choosing import common_code
from summkit.text.structure.outline import prose_candidates
from summkit.training.results.final_scores import word_limits

FOLDER = Path(__file__).parent / "learning_curves"
PLOTTED = {"cnndm_tokenized": "CNN/DailyMail", "us_patents": "US patents", "sumpubmed": "SumPubMed"}
Row = dict[str, Any]


class Corpus:
    def __init__(self, path: Path) -> None:
        self.path, reader, self.method = path, open_source(path), summkit.load()
        self.train = list(reader.read("train"))
        language = language_of(common_code(each.text for each in self.train[:200]))
        self.validation, self.test = (
            [prose_candidates(each.split(self.method.splitter, language), True, True) for each in reader.read(split)]
            for split in ("validation", "test")
        )
        self.tokenizer = Tokenizer("auto", language.code, fixed=True)
        self.default = cache(lambda words: self.score(self.method, words))
        words = sum(language.count_words(each.references[0]) for each in self.train if each.references)
        limits = word_limits({"summary_words": words, "documents": len(self.train)})
        self.limit = max(limits, key=lambda limit: self.score(self.method, limit, self.validation)[0])

    def score(self, model: Summarizer, words: int | None, documents: Sequence[Candidates] = ()) -> tuple[float, float]:
        """Return the mean ROUGE-1 and the mean length."""
        documents = documents or self.test
        texts = [summary.text for summary in model.summarize_documents(documents, Length(words=words))]
        pairs = list(zip(texts, documents, strict=True))
        rouge1 = fmean(self.tokenizer.rouge(text, each.references)["rouge1"] for text, each in pairs)
        return round(100 * rouge1, 2), round(fmean(each.language.count_words(text) for text, each in pairs), 1)

    def measure(self, experiment: str, size: int, seed: int) -> Row:
        with tempfile.TemporaryDirectory() as scratch:
            folder, settings = Path(scratch), {"seed": seed, "final_split": None}
            data = write(folder / "train.jsonl", random.Random(seed).sample(self.train, size)) if size else self.path
            settings |= {"cache": str(folder / "cache")} if size else {}
            run = summkit.train(experiment, data=data, output=folder / "run", overrides=settings)
            model, kept = run.load(), run.results["choice"]["kept"]
        rouge1, words = self.score(model, None)
        default, filled = self.default(self.limit)
        row = {"experiment": experiment, "pairs": size or len(self.train), "seed": seed, "kept": kept}
        row |= {"rouge1": rouge1, "words": words, "default": default, "limit": self.limit}
        if experiment == "light":
            row["at_limit"] = self.score(model, self.limit)[0]
            row["default_as_long"] = self.default(round(self.limit * words / filled))[0]
        return row


def write(path: Path, examples: Iterable[Example]) -> Path:
    rows = (json.dumps({"document": as_json(each.document), "summary": each.references}) + "\n" for each in examples)
    path.write_text("".join(rows), encoding="utf-8")
    return path


def measure(data: Path, experiments: Sequence[str], sizes: Sequence[int], seeds: int) -> None:
    corpus, file = Corpus(data), FOLDER / f"{data.name}.json"
    for experiment, size, seed in product(experiments, sizes, range(1, seeds + 1)):
        rows, wanted = read_json(file) if file.exists() else [], (experiment, size or len(corpus.train), seed)
        if size <= len(corpus.train) and all((r["experiment"], r["pairs"], r["seed"]) != wanted for r in rows):
            row = corpus.measure(experiment, size, seed)
            write_json(file, [*(read_json(file) if file.exists() else []), row])


def runs() -> dict[tuple[str, str, int], list[Row]]:
    """Return the seeds' rows of each corpus, experiment and size."""
    found: dict[tuple[str, str, int], list[Row]] = {}
    for file in FOLDER.glob("*.json"):
        for row in read_json(file):
            found.setdefault((file.stem, row["experiment"], row["pairs"]), []).append(row)
    return dict(sorted(found.items()))


def show() -> None:
    def gain(rows: list[Row], ours: str, theirs: str) -> str:
        return f"{fmean(row[ours] - row[theirs] for row in rows):+.2f}" if ours in rows[0] and theirs in rows[0] else ""

    table = [
        [
            *(corpus, experiment, str(pairs), " ".join(row["kept"] for row in rows)),
            *(f"{rows[0]['default']:.2f}", f"{fmean(row['rouge1'] for row in rows):.2f}"),
            *(gain(rows, "rouge1", "default"), f"{min(row['rouge1'] - row['default'] for row in rows):+.2f}"),
            *(gain(rows, "at_limit", "default"), gain(rows, "rouge1", "default_as_long")),
        ]
        for (corpus, experiment, pairs), rows in runs().items()
    ]
    names = ["corpus", "experiment", "pairs", "kept", "default", "model", "gain", "worst", "same limit", "as long"]
    Table("ROUGE-1", names, table, labels=4).print()


def plot(path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    sizes, found = [30, 100, 300, 1000], runs()
    with rc_context({"font.size": 10, "svg.fonttype": "none", "svg.hashsalt": "summkit"}):
        figure = Figure(figsize=(9, 3.2), layout="constrained")
        for axes, (corpus, title) in zip(figure.subplots(1, len(PLOTTED)), PLOTTED.items(), strict=True):
            axes.axhline(found[corpus, "light", 30][0]["default"], color="#777777", ls="--", label="default method")
            for experiment, colour in (("light", "#0072b2"), ("recommended", "#d55e00")):
                seeds = [[row["rouge1"] for row in found[corpus, experiment, size]] for size in sizes]
                axes.plot(sizes, list(map(fmean, seeds)), color=colour, marker="o", label=experiment)
                axes.fill_between(sizes, list(map(min, seeds)), list(map(max, seeds)), color=colour, alpha=0.15, lw=0)
            axes.set(title=title, xscale="log", xlabel="pairs")
            axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
            axes.minorticks_off()
            axes.spines[["top", "right"]].set_visible(False)
        figure.axes[0].set_ylabel("ROUGE-1")
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    measuring = commands.add_parser("measure")
    measuring.add_argument("data", type=Path)
    measuring.add_argument("--experiments", nargs="+", default=["light", "recommended"])
    measuring.add_argument("--sizes", type=int, nargs="+", default=[30, 100, 300, 1000])
    measuring.add_argument("--seeds", type=int, default=3)
    commands.add_parser("show").add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    if arguments.command == "measure":
        measure(arguments.data, arguments.experiments, arguments.sizes, arguments.seeds)
    else:
        show()
        if arguments.plot:
            plot(arguments.plot)


if __name__ == "__main__":
    main()
