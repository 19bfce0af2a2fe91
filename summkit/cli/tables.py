"""What the commands print."""

from __future__ import annotations

import json
import shlex
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from summkit import console
from summkit.config.overrides import format_overrides
from summkit.evaluation.baselines import baseline_name
from summkit.metrics.rouge import MEASURES
from summkit.report.tables import MEASURE_NAMES, against

if TYPE_CHECKING:
    from summkit.training.run_folder import Run
    from summkit.training.setup import Setup

_SHOWN_TOPICS = 5


def print_scores(report: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(report, indent=2))
        return
    intervals = {key: f"{low:.2f} to {high:.2f}" for key, (low, high) in report["intervals"].items()}
    main = report["settings"]["measure"]
    order = {main: None} | {"f1": "F1", "precision": "precision", "recall": "recall"}
    rows = []
    for key, name in MEASURE_NAMES.items():
        first, *others = (f"{report[statistic][key]:.2f}" for statistic in order)
        rows.append([name, first, intervals[key], *others])
    first, *others = map(str, order.values())
    title = f"Summaries: {report['count']:,}, of {report['words']:.1f} words on average"
    console.print_table(title, ["measure", first, "95% interval", *others], rows)
    print()
    rows = [[name, f"{value:.2f}", intervals[name]] for name, value in report["other"].items()]
    console.print_table("Beside ROUGE", ["measure", "mean", "95% interval"], rows)
    print(f"\n{report['signature']}")


def print_run(run: Run) -> None:
    results = run.results
    if results["scores"]:
        systems = results["scores"]
        if mean := results.get("checkpoint_mean"):
            systems = {"model": None, f"mean of the best {len(results['checkpoints'])}": mean} | systems
        rows = [
            [baseline_name(name, scores), *(f"{scores[key]:.2f}" for key in MEASURES), f"{scores['words']:.1f}"]
            for name, scores in systems.items()
        ]
        title = f"The {results['split']} split, {results['scores']['model']['count']:,} documents"
        title += against(results["scores"]["model"]["settings"].get("teacher"))
        if (tokenizer := results["scores"]["model"]["settings"]["tokenizer"]) != "english":
            title += f", ROUGE's tokenizer {tokenizer}"
        console.print_table(title, ["system", *MEASURE_NAMES.values(), "words"], rows)
    best = results["best"]
    origin = f" (stage {best['stage']}, step {best['step']:,})" if best else ""
    console.note(f"The model{origin} is in {run.archive}.")


def print_search(run: Run) -> None:
    results = run.results
    keys = list(dict.fromkeys([results["metric"], "rouge1", "rouge2", "rougeLsum"]))
    rows = [
        [
            format_overrides(trial["settings"]),
            str(trial["trial"]),
            trial["status"],
            *(f"{trial['metrics'][key]:.2f}" if trial["metrics"] else "-" for key in keys),
        ]
        for trial in results["trials"]
    ]
    title = f"Trials on the validation split{against(results.get('validation_teacher'))}, the best first"
    console.print_table(title, ["settings", "trial", "status", *keys], rows)
    for trial in results["trials"]:
        if trial["error"]:
            print(console.printable(f"Trial {trial['trial']} failed: {trial['error']}"))
    print()
    print_run(run)
    console.note(f"To train it again: {shlex.join(['summkit', 'train', str(run.folder / 'best.json')])}")


def print_topics(result: Mapping[str, Any]) -> None:
    words, figures = [" ".join(topic) for topic in result["topics"]], result["by_topic"]
    rows = [
        [str(number), topic, *(f"{values[number]:.2f}" for values in (figures or {}).values())]
        for number, topic in enumerate(words)
    ]
    console.print_table("Topics", ["", "top words", *(["C_V", "NPMI"] if figures else [])], rows, labels=2)
    print(f"\nDiversity {result['diversity']:.3f}")
    if references := result["references"]:
        against = f"against {references['documents']:,} documents of {references['name']}"
        print(console.printable(f"C_V {result['c_v']:.3f} and NPMI {result['npmi']:.3f}, {against}"))
    else:
        console.note("For coherence, name reference texts: summkit topics MODEL DATA")
    for document in result.get("mixtures", ()):
        shares = sorted(enumerate(document["mixture"]), key=lambda pair: -pair[1])[:_SHOWN_TOPICS]
        rows = [[str(number), words[number], f"{share:.1%}"] for number, share in shares]
        print()
        console.print_table(f"The largest topics of {document['id']}", ["", "top words", "share"], rows, labels=2)


def print_setup(setup: Setup) -> None:
    from summkit.training import statistics

    console.print_table("The data; lengths are means", statistics.HEADER, statistics.split_rows(setup))
    print(console.printable("\n".join([*statistics.plan(setup), f"Cache: {setup.corpus.folder}"])))
