"""The groups of keywords that several functions take. Those of a summary are in `summkit.Options`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from inspect import getfullargspec, unwrap
from typing import Any, get_args

from summkit.data.sources import reader_options
from summkit.metrics.protocols import Protocol
from summkit.metrics.scoring.scores import Scores
from summkit.metrics.tokenizers import Tokenizer
from summkit.runtime.errors import SummkitError, suggest
from summkit.runtime.plugins import load_plugins, several


@dataclass(frozen=True)
class DataOptions:
    """How to read data: the files' encoding, and a table's columns. By default these are found by their usual names."""

    encoding: str | None = None
    document_field: str | None = None
    summary_field: str | None = None
    id_field: str | None = None

    def for_reader(self, **changes: str | None) -> dict[str, Any]:
        """Return the options that are given, checked, as keywords for a reader."""
        return reader_options(**vars(self) | changes)


@dataclass(frozen=True)
class JobOptions:
    """How to run a model over many rows. The first four are as for `summkit.load`.

    Attributes:
        workers: Spread the work over this many Ray workers.
        address: Join the Ray cluster at "HOST:PORT", or "auto".
        focus_field: The column that has each row's focus.
        sources_field: The column that has each row's list of documents, for one digest.
    """

    overrides: Mapping[str, Any] | None = None
    device: str | None = None
    precision: str | None = None
    endpoint: str | None = None
    workers: int | None = None
    address: str | None = None
    focus_field: str | None = None
    sources_field: str | None = None


@dataclass(frozen=True)
class ScoringOptions:
    """How to score summaries.

    Attributes:
        tokenizer: How ROUGE finds words: "auto", "english" (as rouge-score does), "unicode" or a language's code.
        protocol: "standard" (F1 against the best reference), or "duc2004" or "duc2004_multi" (recall).
        metrics: Metrics to add, such as "faithfulness", "bertscore" or a plugin's.
    """

    tokenizer: str = "auto"
    protocol: str = "standard"
    metrics: Sequence[str] = ()

    def new_scores(self, has_documents: bool, language: str | None = None, device: str | None = None) -> Scores:
        protocol: Any = self.protocol.lower()
        if protocol not in get_args(Protocol):
            raise SummkitError(f"'{self.protocol}' is not a protocol: choose {' or '.join(get_args(Protocol))}.")
        return Scores(Tokenizer.named(self.tokenizer, language), protocol, several(self.metrics), has_documents, device)


def split_keywords(function: Callable[..., Any], keywords: dict[str, Any], *groups: type) -> list[Any]:
    """Load any `plugins`, and build each group, a dataclass, from the keywords that name its fields."""
    load_plugins(keywords.pop("plugins", ()))  # First, since one may bring the language that another keyword names.
    owners = {field.name: group for group in groups for field in fields(group)}
    for name in sorted(keywords.keys() - owners.keys()):
        known = [*getfullargspec(unwrap(function)).kwonlyargs, *owners, "plugins"]
        raise SummkitError(f"{function.__name__} has no keyword '{name}'. {suggest(name, known)}")
    return [group(**{name: value for name, value in keywords.items() if owners[name] is group}) for group in groups]
