"""What the commands print."""

from __future__ import annotations

import json
import shlex
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from summkit.api.report.table_formats import checked_format
from summkit.api.results import Comparison, ScoringResult
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.result_table import Table

if TYPE_CHECKING:
    from summkit.training.run_folder import Run


def print_scores(result: ScoringResult, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result.to_dict(), indent=2))
        return
    for table in result.tables:
        table.print()
        print()
    print(console.printable(result.signature))


def comparison_printer(table_format: str, as_json: bool) -> Callable[[ScoringResult], None]:
    """Check the choice of format now, before any slow work, and return a function that prints in it."""
    if (name := checked_format(table_format)) != "text" and as_json:
        raise SummkitError("Give --json or --format, and not both.")

    def show(comparison: ScoringResult) -> None:
        if name == "text":
            print_scores(comparison, as_json)
        else:
            print(console.printable(comparison.to_table(name)), end="")
        systems = comparison.to_dict()["systems"] if isinstance(comparison, Comparison) else []
        if single := [each["name"] for each in systems if each["runs"] == 1 and each["seeds"] != [None]]:
            console.note(f"With one seed, these intervals cover only the choice of documents: {', '.join(single)}.")

    return show


def print_run(run: Run) -> None:
    from summkit.training.run_tables import final_table

    if table := final_table(run.results):
        table.print()
    console.note(run.outcome())


def print_search(run: Run) -> None:
    from summkit.training.run_tables import trials_table

    trials_table(run.results).print()
    for trial in run.results["trials"]:
        if trial["error"]:
            print(console.printable(f"Trial {trial['trial']} failed: {trial['error']}"))
    print()
    print_run(run)
    console.note(f"To train it again: {shlex.join(['summkit', 'train', str(run.folder / 'best.json')])}")


def print_topics(result: Mapping[str, Any]) -> None:
    words, figures = [" ".join(topic) for topic in result["topics"]], result["by_topic"]
    columns = {"share": [f"{share:.1%}" for share in result["shares"]]} if result["shares"] else {}
    for name, key in {"C_V": "c_v", "NPMI": "npmi"}.items() if figures else ():
        columns[name] = ["-" if value is None else f"{value:.2f}" for value in figures[key]]
    rows = [[str(number), *cells] for number, cells in enumerate(zip(words, *columns.values(), strict=True))]
    Table("Topics", ["", "top words", *columns], rows, labels=2).print()
    print(f"\nDiversity {result['diversity']:.3f}")
    if references := result["references"]:
        against = f"against {references['documents']:,} documents of {references['name']}"
        measured = sum(value is not None for value in figures["c_v"])
        means = f"C_V {result['c_v']:.3f} and NPMI {result['npmi']:.3f}" if measured else "No coherence"
        some = f" for {measured} of the {len(words)} topics" if 0 < measured < len(words) else ""
        print(console.printable(f"{means}{some}, {against}"))
    else:
        console.note("For shares, typical documents and coherence, name some texts: summkit topics MODEL DATA")
    if result["shares"]:
        rows = [
            ["" if rank else str(number), str(each["id"]), each["opening"], f"{each['share']:.0%}"]
            for number, documents in enumerate(result["typical_documents"])
            for rank, each in enumerate(documents)
        ]
        print()
        Table("The documents that have the most of each topic", ["", "id", "opening", "share"], rows, labels=3).print()
    for document in result.get("mixtures", ()):
        shares = sorted(enumerate(document["mixture"]), key=lambda pair: -pair[1])[:5]
        rows = [[str(number), words[number], f"{share:.1%}"] for number, share in shares]
        print()
        Table(f"The largest topics of {document['id']}", ["", "top words", "share"], rows, labels=2).print()
