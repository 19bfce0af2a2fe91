"""The flags that several commands share, each declared once."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

MODEL_HELP = "A run folder, an archive, a checkpoint, chat:NAME or a method."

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
FocusField = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column that has each row's focus.")]
SourcesField = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The column that has each row's list of documents, for one digest.")
]
Language = Annotated[
    str | None, typer.Option(metavar="CODE", help="The documents' language, such as de. [default: auto]")
]
Endpoint = Annotated[
    str | None, typer.Option(metavar="URL", help="The OpenAI-style server of chat:NAME. Its key is $OPENAI_API_KEY.")
]
Teacher = Annotated[str | None, typer.Option(metavar="MODEL", help="Have it write the summaries that the data lacks.")]
Split = Annotated[str | None, typer.Option(metavar="NAME", help="train, validation or test (the default).")]
ScoresFile = Annotated[Path | None, typer.Option("--scores", metavar="FILE", help="Save each document's scores.")]
PredictionField = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of predictions.")]
Baseline = Annotated[str | None, typer.Option(metavar="NAME", help="The system to subtract. [default: the first]")]
TableFormat = Annotated[str, typer.Option("--format", metavar="NAME", help="text, markdown, csv or latex.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]


def flag(kind: Any, metavar: str | None, help: str, *names: str, **more: Any) -> Any:
    """Declare a flag for `add_flags`. Unless it has `names`, it is named after its keyword."""
    return Annotated[kind | None, typer.Option(*names, metavar=metavar, help=help, **more)]


SUMMARY = {
    "sentences": flag(int, "N", "This many sentences; for an abstract, at most."),
    "words": flag(int, "N", "At most this many words, in whole sentences."),
    "ratio": flag(float, "R", "At most this share of the document's words."),
    "focus": flag(str, "TEXT", "A question or a subject for the summary to be about."),
    "topic": flag(int, "N", "Steer to this topic, as `summkit topics` numbers them."),
    "by_topic": flag(int, "K", "A short summary for each of the K main topics."),
    "language": Language,
    "verify": flag(bool, None, "Score how well the document supports each sentence.", "--verify"),
    "grounded": flag(bool, None, "Verify, and replace the sentences that it doesn't.", "--grounded"),
    "verifier": flag(str, "MODEL", "Another entailment model for those two."),
}
SCORING = {
    "split": Split,
    "tokenizer": flag(str, "NAME", "ROUGE's words: auto (default), english (as rouge-score), unicode or a language."),
    "protocol": flag(str, "NAME", "standard (default: F1, the best reference), duc2004 or duc2004_multi (recall)."),
    "metrics": flag(list[str], "NAME", "Add faithfulness, bertscore or a plugin's metric. Repeatable.", "--metric"),
    "plugins": Plugin,
}
MODEL = {"overrides": Set, "plugins": Plugin, "device": Device, "precision": Precision}
JOB = {"focus_field": FocusField, "sources_field": SourcesField, "endpoint": Endpoint, **MODEL}
JOB |= {"workers": Workers, "address": Address}
DATA = {"encoding": Encoding, "document_field": DocumentField, "summary_field": SummaryField, "id_field": IdField}


def add_flags(*groups: Mapping[str, Any], **own: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add flags to a command that takes `**keywords`, each under the name of its Python keyword.

    The command gets only those that the user gave, so the defaults are those of the function that it calls.
    """
    flags = own | {name: each for group in groups for name, each in group.items() if name not in own}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**values: Any) -> None:
            if assignments := values.get("overrides"):
                values["overrides"] = overrides(assignments)
            command(**given(**values))

        *declared, _ = signature(command).parameters.values()
        added = [Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=each) for name, each in flags.items()]
        run.__signature__ = Signature([*declared, *added])  # type: ignore[attr-defined]
        return run

    return decorate


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def overrides(assignments: list[str] | None) -> dict[str, Any]:
    from summkit.config.overrides import parse_overrides

    return parse_overrides(assignments or [])
