"""Looking into finished runs: their report, and a model's topics."""

from collections.abc import Sequence
from itertools import islice
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from summkit.api.jobs.output import open_output
from summkit.api.keywords import DataOptions, split_keywords
from summkit.api.using import load
from summkit.data.readers.base import SPLITS, held_out_split, split_name
from summkit.data.sources import named_documents
from summkit.documents.example import Example
from summkit.documents.inputs import Inputs
from summkit.runtime.errors import SummkitError, suggest
from summkit.runtime.packages import naming_missing_packages
from summkit.runtime.plugins import several


@naming_missing_packages()
def report(*runs: str | PathLike[str], output: str | PathLike[str] = "report.html") -> None:
    """Write one HTML page of runs' curves, scores, differences, topics and examples, as `summkit report` does.

    Args:
        *runs: Runs or searches, or the folders of those or of studies.
        output: The page's file. "-" is standard output.

    Examples:
        >>> summkit.report("runs/mine", "runs/other", output="both.html")  # doctest: +SKIP
    """
    from summkit.api.report.run_page import render

    if not runs:
        raise SummkitError("There is nothing to report on. Name the folder of a run or a study.")
    folders = [Path(run).expanduser() for run in runs]
    with open_output(Path(output).expanduser(), folders) as file:
        file.writelines(render(folders))


@naming_missing_packages()
def describe_topics(
    model: str | PathLike[str],
    data: str | PathLike[str] | None = None,
    *,
    split: str | None = None,
    limit: int = 20_000,
    top: int = 10,
    documents: Sequence[str | Path] = (),
    **keywords: Any,
) -> dict[str, Any]:
    """Return a model's topics with their shares, typical documents and coherence, as `summkit topics --json` does.

    Args:
        model: A run or an archive that has a topic model.
        data: The path or the benchmark whose texts give those. The default is the run's own data.
        split: The split of those texts. The default is the test split.
        limit: Read at most this many of them.
        top: List this many words of each topic. The figures are always of the top ten.
        documents: Files whose mixtures of topics are wanted.
        **keywords: `overrides`, `plugins`, `device` and `precision` as for `load`, and the fields of `DataOptions`.

    Examples:
        >>> summkit.describe_topics("runs/mine", top=3)["topics"][0]  # doctest: +SKIP
        ['ferry', 'tide', 'dock']
    """
    from summkit.topics.description import TopicReport
    from summkit.training.run_folder import Run

    loading = {name: keywords.pop(name) for name in ("overrides", "device", "precision") if name in keywords}
    (reading,) = split_keywords(describe_topics, keywords, DataOptions)
    source = reading.for_reader(summary_field=None)
    topics, name, examples = TopicReport(load(model, **loading), fspath(model)), None, None
    if data:
        name, examples = named_documents(fspath(data), split, source, reading.summary_field)
    elif corpus := Run(Path(model).expanduser()).corpus():
        if (split := split_name(split or "test")) not in SPLITS:
            raise SummkitError(f"There is no split '{split}'. {suggest(split, SPLITS)}")
        split = held_out_split(corpus.totals, split)
        pairs = zip(corpus.ids(split), corpus.documents(split), strict=True)
        name, examples = f"the run's {split} split", (Example(id, document.text) for id, document in pairs)
    rows = Inputs([Path(each).expanduser() for each in several(documents)], **source) if documents else None
    found = {
        "topics": topics.top_words(top),
        **topics.describe(None if examples is None else islice(examples, limit), name),
    }
    return found | ({"mixtures": list(topics.shares(rows))} if rows else {})
