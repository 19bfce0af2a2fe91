"""What a run is about to train on."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse

from summkit.runtime import console
from summkit.runtime.errors import option
from summkit.runtime.result_table import Table
from summkit.text.candidates import LIST_OF_TEXTS
from summkit.text.languages.base import is_covered
from summkit.text.languages.choosing import common_code, general_rules
from summkit.text.languages.codes import JOINER, name_of
from summkit.training.base import BaseSetup
from summkit.training.results import cautions

_MEANS = ["words", "sentences", "summary words", "summary sentences"]


@dataclass(frozen=True)
class Preview:
    """What a run would train on: the `totals` of each split, a `table` of their means, and the lines of its `plan`."""

    totals: dict[str, dict[str, int]]
    table: Table | None
    plan: list[str]

    @classmethod
    def of(cls, setup: BaseSetup) -> "Preview":
        rows = []
        for split, totals in setup.corpus.totals.items():
            count, skipped = totals["documents"], totals["without_document"] + totals["without_summary"]
            means = [totals.get(key.replace(" ", "_"), 0) / max(count, 1) for key in _MEANS]
            rows.append([split, f"{count:,}", *(f"{mean:,.1f}" for mean in means), f"{skipped:,}"])
        table = Table("The data; lengths are means", ["split", "documents", *_MEANS, "skipped"], rows)
        cache = [f"Cache: {setup.corpus.folder}"] if setup.corpus.folder else []
        return cls(setup.corpus.totals, table, [*plan(setup), *cache])

    def print(self) -> None:
        if self.table:
            self.table.print()
        for line in self.plan:
            print(console.printable(line))


def describe_data(setup: BaseSetup) -> None:
    """Say what the run leaves out, and what may be wrong with its data, before the time is spent."""
    for omission in _omissions(setup):
        console.note(omission)
    for doubt in [*cautions.of_copies(setup.corpus.totals), *_language_doubts(setup)]:
        console.warn(doubt)
    for split, totals in setup.corpus.totals.items():
        if count := totals.get("lists_of_texts"):
            console.warn(f"{count:,} {split} row(s): {LIST_OF_TEXTS}")


def _omissions(setup: BaseSetup) -> Iterator[str]:
    """Yield every way in which the run uses less than it was given, or more."""
    yield from setup.corpus.notes
    for split, totals in setup.corpus.totals.items():
        for part in ("document", "summary"):
            if skipped := totals[f"without_{part}"]:
                yield f"Skipped {skipped:,} {split} row(s) with an empty {part}."
        if teacher := setup.teacher_of(split):
            scored = ", and its scores are against those" * (split != "train")
            rows = f"{totals['taught']:,} of the {totals['documents']:,}"
            yield f"The teacher {teacher} wrote {rows} {split} summaries{scored}."
    train = setup.corpus.totals["train"]
    if setup.with_queries:
        rows = f"{train['queries']:,} of {train['documents']:,} training rows"
        yield f"The model learns to follow a focus from the queries of {rows}."
    elif train.get("queries"):
        yield (
            "The data has queries, which this model does not learn from. An extractor or an abstractor with "
            "model.learn_focus does, if a tenth of the rows have another query than the commonest."
        )
    yield from setup.omissions()


def _language_doubts(setup: BaseSetup) -> Iterator[str]:
    """Check the language on a wider sample. It was found from the first rows, and a corpus may be sorted."""
    if not (code := setup.corpus.language):
        return
    count, known = setup.corpus.totals["train"]["documents"], code.split(JOINER)
    sample = setup.corpus.documents("train", range(0, count, max(count // 100, 1)))
    if not set((found := common_code((each.text for each in sample), code)).split(JOINER)) <= set(known):
        yield (
            f"The training data is read as {name_of(code)}, but seems to be in {name_of(found)}. "
            f"If it is, add {option('language', found)}."
        )
    for each in filterfalse(is_covered, known):
        yield general_rules(each)
    if (earlier := setup.earlier_language()) and earlier[1] != code:
        lacking = f"so its vocabulary may lack the words of {name_of(code)}"
        yield f"{earlier[0]} was trained on {name_of(earlier[1])}, {lacking}."


def announce_run(setup: BaseSetup) -> None:
    sizes = (f"{totals['documents']:,} {split}" for split, totals in setup.corpus.totals.items())
    lines = [f"Documents: {', '.join(sizes)}.", *plan(setup)]
    if any(name != role for role, name in setup.columns.items()):
        lines.insert(0, f"Columns: {', '.join(f'{name!r} as the {role}' for role, name in setup.columns.items())}.")
    console.note("\n".join(lines))


def plan(setup: BaseSetup) -> Iterator[str]:
    if setup.corpus.language:
        yield f"Language: {name_of(setup.corpus.language)}."
    yield from setup.plan()
