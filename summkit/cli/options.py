"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

Experiment = Annotated[
    str, typer.Argument(metavar="EXPERIMENT", help="A Jsonnet file, or a bundled experiment's name.")
]
Data = Annotated[
    str | None,
    typer.Option(
        metavar="PATH", help="Replace the experiment's data: one file, or a folder of train, validation and test."
    ),
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, such as model.fusion.type=twd. Repeatable."),
]
Plugin = Annotated[
    list[str] | None,
    typer.Option("--plugin", metavar="NAME_OR_FILE", help="Import a module or .py file first. Repeatable."),
]
From = Annotated[
    Path | None, typer.Option("--from", metavar="MODEL", help="Start from this model's weights and vocabularies.")
]
Output = Annotated[
    Path | None, typer.Option("-o", "--output", metavar="RUN", help="The run folder. [default: runs/<experiment>]")
]
Resume = Annotated[bool, typer.Option("--resume", help="Continue from the folder's last checkpoint.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only check the config and describe the data.")]
Workers = Annotated[int | None, typer.Option(min=1, metavar="N", help="Spread the work over N Ray workers.")]
Address = Annotated[str | None, typer.Option(metavar="RAY", help="Join the Ray cluster at HOST:PORT, or auto.")]
Device = Annotated[str | None, typer.Option(metavar="NAME", help="auto, cpu, cuda or cuda:N.")]
Precision = Annotated[str | None, typer.Option(metavar="NAME", help="auto, fp32, bf16 or, except in training, int8.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The files' encoding, if it is not UTF-8.")]
DocumentField = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of documents.")]
SummaryField = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of reference summaries.")]
IdField = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of ids.")]
Sentences = Annotated[int | None, typer.Option(metavar="N", help="This many sentences; for an abstract, at most.")]
Words = Annotated[int | None, typer.Option(metavar="N", help="At most this many words, in whole sentences.")]
Ratio = Annotated[float | None, typer.Option(metavar="R", help="At most this share of the document's words.")]
Focus = Annotated[str | None, typer.Option(metavar="TEXT", help="A question or a subject for the summary to be about.")]
FocusField = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column that has each row's focus.")]
SourcesField = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The column that has each row's list of documents, for one digest.")
]
Topic = Annotated[int | None, typer.Option(metavar="N", help="Steer to this topic, as `summkit topics` numbers them.")]
ByTopic = Annotated[int | None, typer.Option(metavar="K", help="A short summary for each of the K main topics.")]
Language = Annotated[
    str | None, typer.Option(metavar="CODE", help="The documents' language, such as de. [default: auto]")
]
Endpoint = Annotated[
    str | None, typer.Option(metavar="URL", help="The OpenAI-style server of chat:NAME. Its key is $OPENAI_API_KEY.")
]
Teacher = Annotated[str | None, typer.Option(metavar="MODEL", help="Have it write the summaries that the data lacks.")]
Verify = Annotated[bool, typer.Option("--verify", help="Score how well the document supports each sentence.")]
Grounded = Annotated[bool, typer.Option("--grounded", help="Verify, and replace the sentences that it doesn't.")]
Verifier = Annotated[str | None, typer.Option(metavar="MODEL", help="Another entailment model for those two.")]
Split = Annotated[str | None, typer.Option(metavar="NAME", help="train, validation or test (the default).")]
Tokenizer = Annotated[
    str, typer.Option(metavar="NAME", help="ROUGE's words: auto, english (as rouge-score), unicode or a language.")
]
Protocol = Annotated[
    str, typer.Option(metavar="NAME", help="standard (F1, the best reference), duc2004 or duc2004_multi (recall).")
]
Metric = Annotated[
    list[str] | None,
    typer.Option("--metric", metavar="NAME", help="Add faithfulness, bertscore or a plugin's metric. Repeatable."),
]
ScoresFile = Annotated[Path | None, typer.Option("--scores", metavar="FILE", help="Save each document's scores.")]
PredictionField = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of predictions.")]
Baseline = Annotated[str | None, typer.Option(metavar="NAME", help="The system to subtract. [default: the first]")]
Measure = Annotated[
    list[str] | None,
    typer.Option("--measure", metavar="NAME", help="Show only this figure, such as rouge2. Repeatable."),
]
TableFormat = Annotated[str, typer.Option("--format", metavar="NAME", help="text, markdown, csv or latex.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def overrides(assignments: list[str] | None, source: dict[str, Any] | None = None, **top_level: Any) -> dict[str, Any]:
    """`--set`, followed by the flags that are short for a setting."""
    from summkit.config.overrides import parse_overrides, with_flags

    return with_flags(parse_overrides(assignments or []), source or {}, top_level)
