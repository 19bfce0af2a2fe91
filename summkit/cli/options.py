"""The flags that several commands share, each declared once."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer


def flag(kind: Any, metavar: str | None, help: str, *names: str, **more: Any) -> Any:
    """Declare a flag for `add_flags`. Unless it has `names`, it is named after its keyword."""
    return Annotated[kind | None, typer.Option(*names, metavar=metavar, help=help, **more)]


MODEL_HELP = "A run folder, an archive, a checkpoint, chat:NAME or a method."

# These are also the types of commands' own parameters.
Experiment = Annotated[str, typer.Argument(metavar="EXPERIMENT", help="A Jsonnet file, or a bundled one's name.")]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, such as model.fusion.type=twd. Repeatable."),
]
Plugin = Annotated[
    list[str] | None,
    typer.Option("--plugin", metavar="NAME_OR_FILE", help="Import a module or .py file first. Repeatable."),
]
Endpoint = Annotated[
    str | None, typer.Option(metavar="URL", help="The OpenAI-style server of chat:NAME. Its key is $OPENAI_API_KEY.")
]
Device = Annotated[str | None, typer.Option(metavar="NAME", help="auto, cpu, cuda or cuda:N.")]
Precision = Annotated[str | None, typer.Option(metavar="NAME", help="auto, fp32, bf16 or, except in training, int8.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only check the config and describe the data.")]
TableFormat = Annotated[str, typer.Option("--format", metavar="NAME", help="text, markdown, csv or latex.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]

Data = flag(str, "PATH", "Replace the experiment's data: one file, or a folder of train, validation and test.")
From = flag(Path, "MODEL", "Start from this model's weights and vocabularies.", "--from")
Output = flag(Path, "RUN", "The run folder. [default: runs/<experiment>]", "-o", "--output")
Resume = flag(bool, None, "Continue from the folder's last checkpoint.", "--resume")
Teacher = flag(str, "MODEL", "Have it write the summaries that the data lacks.")
Workers = flag(int, "N", "Spread the work over N Ray workers.", min=1)
Address = flag(str, "RAY", "Join the Ray cluster at HOST:PORT, or auto.")
FocusField = flag(str, "COLUMN", "The column that has each row's focus.")
SourcesField = flag(str, "COLUMN", "The column that has each row's list of documents, for one digest.")
PredictionField = flag(str, "COLUMN", "The column of predictions.")
Language = flag(str, "CODE", "The documents' language, such as de. [default: auto]")
Split = flag(str, "NAME", "train, validation or test (the default).")
ScoresFile = flag(Path, "FILE", "Save each document's scores.")
Baseline = flag(str, "NAME", "The system to subtract. [default: the first]")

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
ACCESS = {
    "host": flag(str, "ADDRESS", "Any but loopback needs a token. [default: 127.0.0.1]"),
    "port": flag(int, "N", "0 takes a free one. [default: 8000]", min=0, max=65535),
    "token": flag(str, "SECRET", "What clients must send. Safer: set $SUMMKIT_TOKEN."),
    "no_token": flag(bool, None, "Let anyone who can reach it use it.", "--no-token"),
    "allow_hosts": flag(list[str], "NAME", "A name that clients use. Repeatable.", "--allow-host"),
}
DATA = {
    "encoding": flag(str, "NAME", "The files' encoding, if it is not UTF-8."),
    "document_field": flag(str, "COLUMN", "The column of documents."),
    "summary_field": flag(str, "COLUMN", "The column of reference summaries."),
    "id_field": flag(str, "COLUMN", "The column of ids."),
}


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
            command(**{name: value for name, value in values.items() if value is not None})

        *declared, _ = signature(command).parameters.values()
        added = [Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=each) for name, each in flags.items()]
        run.__signature__ = Signature([*declared, *added])  # type: ignore[attr-defined]
        return run

    return decorate


def overrides(assignments: list[str] | None) -> dict[str, Any]:
    from summkit.config.overrides import parse_overrides

    return parse_overrides(assignments or [])
