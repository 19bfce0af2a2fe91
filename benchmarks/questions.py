"""A model that has trained on questions, beside the same one trained without them and then given a focus.

    python benchmarks/questions.py DATA EXPERIMENT -o FOLDER [--words 75] [--seeds 3] [--set KEY=VALUE ...]

DATA has a `query` column, and the splits `validation` and `test`, as QMSum's copy does. The first is trained on, but
for every seventh document, which validates. Test documents are scored with their own query, and with the next on the
same document. FOLDER gets the runs and each document's scores, and a repeated command only prints the table.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from focus import inside, relevant_lines, wrong_queries

import summkit
from summkit.cli.options import overrides
from summkit.data.sources import open_source
from summkit.metrics.bootstrap import mean_intervals
from summkit.metrics.rouge import rouge
from summkit.summarizer import Length, Summarizer
from summkit.text import Candidates, Request

_VALIDATING = 7


def write_splits(data: str, folder: Path) -> Path:
    rows = list(open_source(data).read("validation"))
    held_out = list(dict.fromkeys(row.text for row in rows))[3::_VALIDATING]
    folder.mkdir(parents=True, exist_ok=True)
    for split in ("train", "validation"):
        chosen = (row for row in rows if (row.text in held_out) == (split == "validation"))
        lines = (json.dumps({"document": r.text, "query": r.request.focus, "summary": r.references[0]}) for r in chosen)
        (folder / f"{split}.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder


def scores(model: Summarizer, options: argparse.Namespace, wrong: bool) -> list[list[float]]:
    """Return each test row's ROUGE-1, ROUGE-2, words, and share of sentences inside any relevant lines."""
    rows, ranges = list(open_source(options.data).read("test")), relevant_lines(options.data, "test")
    queries = wrong_queries(rows) if wrong else [row.request.focus for row in rows]
    asked = (
        Candidates.split(r.document, model.splitter, request=Request(q)) for r, q in zip(rows, queries, strict=True)
    )
    found = []
    for number, summary in enumerate(model.summarize_documents(asked, Length(words=options.words))):
        row, lines = rows[number], ranges[number] if ranges and model.traits.ranks else []
        both = rouge(summary.text, row.references, "english")
        share = inside(summary, row.text, lines) if lines else np.nan
        found.append([100 * both["rouge1"], 100 * both["rouge2"], len(summary.text.split()), 100 * share])
    return np.round(found, 2).tolist()


def measure(options: argparse.Namespace, seed: int, learns: bool) -> dict[str, list[list[float]]]:
    name = "trained on questions" if learns else "trained without them"
    if not (
        file := options.output / f"{options.experiment}.{'with' if learns else 'without'}.seed{seed}.json"
    ).exists():
        settings = overrides(options.set) | {"seed": seed, "model.learn_focus": learns, "final_split": None}
        data = write_splits(options.data, options.output / "data")
        run = summkit.train(options.experiment, data=data, output=file.with_suffix(""), overrides=settings, resume=True)
        model = summkit.load(run)
        found = {name: scores(model, options, wrong=False)}
        found |= {f"{name}, wrong query": scores(model, options, wrong=True)} if learns else {}
        file.write_text(json.dumps(found))
    return json.loads(file.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("experiment")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--words", type=int)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--set", action="append", default=[])
    options = parser.parse_args()
    seeds = [measure(options, seed, True) | measure(options, seed, False) for seed in range(1, options.seeds + 1)]
    results = {name: np.array([each[name] for each in seeds]) for name in seeds[0]}
    results["the default method"] = np.array([scores(summkit.load(), options, wrong=False)])
    first = next(iter(results.values())).mean(0)[:, :2]
    for name, found in results.items():
        (one, two, words), gains = found.mean((0, 1))[:3], first - found.mean(0)[:, :2]
        (low, high), _ = mean_intervals(gains)
        each = ", ".join(f"{seed:.2f}" for seed in found[..., 0].mean(1))
        share = "" if np.isnan(found[..., 3]).all() else f"  {np.nanmean(found[..., 3]):.1f}% inside"
        lead = f"  the first leads by {gains[:, 0].mean():+.2f} ({low:+.2f} to {high:+.2f})" * bool(gains.any())
        print(f"{name:34} ROUGE-1 {one:.2f} ({each})  ROUGE-2 {two:.2f}  {words:.0f} words{share}{lead}")


if __name__ == "__main__":
    main()
