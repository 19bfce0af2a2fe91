"""What the pipeline needs from a model."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import ClassVar, Protocol

from summkit.documents.tables.column_names import Role
from summkit.runtime.errors import SummkitError, is_client, option
from summkit.summarizer.narrowing import passages_to_rank
from summkit.summarizer.options import Length, Options
from summkit.summarizer.summary import Summary
from summkit.text import Candidates, Request, Splitter
from summkit.text.languages.choosing import ExpectedLanguage
from summkit.text.splitting.rules import RuleSplitter


@dataclass(frozen=True)
class Traits:
    """The ways in which the pipeline treats one model differently from another."""

    ranks: bool = False
    """It ranks sentences, so it is also shown the headings, and the pipeline puts its digests in order."""
    readable: bool = False
    """The structure of plain text is looked for too, and a book's summary draws on all of the book."""
    is_baseline: bool = False
    """Nothing is added to its picks, so that its scores compare with anyone's."""
    reads_all_sources: bool = False
    """It is given every sentence of several documents, and not only those that they agree on most."""
    reads_wordless: bool = False
    """It is given a document such as "* * *", from which a network could only invent."""
    is_remote: bool = False
    """A server writes its summaries, so asking again has a price and may give others."""
    learned: frozenset[str] = frozenset()
    """Of "focus" and "topic", those that it was trained to follow."""
    language: ExpectedLanguage = ExpectedLanguage()


class Steering(Protocol):
    """The topics by which a model can be steered."""

    @property
    def count(self) -> int: ...

    def words(self, topic: int) -> list[str]:
        """Return the topic's top words."""

    def main_topics(self, candidates: Candidates) -> list[int]:
        """Return all the topics, the document's largest first."""

    def weigh(self, candidates: Candidates) -> tuple[Candidates | None, list[str]]:
        """Add the relevance to the request's topic, or return None if no passage is on it. Warnings come second."""


class Model(ABC):
    """The part of a summarizer that the pipeline calls.

    Attributes:
        splitter: Finds the sentences of English text.
        honours: Of "focus", "topic" and "sources", those that it can follow. A subclass doesn't inherit it, but a
            `Ranker` or a `Writer` that says nothing has "focus" and "sources".
        window: The most documents that `summarize_batch` is given at once.
        needs_references: Whether it reads the reference summaries, as only the oracle does.
        columns: The columns of the table that it was trained on, by role. `summkit.load` sets them.
    """

    splitter: Splitter = RuleSplitter()
    honours: ClassVar[frozenset[str]] = frozenset()
    window = 128
    needs_references = False
    traits = Traits()
    columns: Mapping[Role, str] = {}

    @abstractmethod
    def summarize_batch(self, documents: Sequence[Candidates], length: Length) -> list[Summary]:
        """Return a summary for each document, within `length`. Each document has at least one sentence."""

    def narrow(self, candidates: Candidates, length: Length) -> Candidates:
        """Given sentences with their relevance to a request, keep those that the model should read."""
        return passages_to_rank(candidates, length)

    def alternatives(self, candidates: Candidates, length: Length) -> list[str]:
        """Return other sentences that it might have written, the likeliest first, to replace unsupported ones."""
        return []

    def is_default_method(self) -> bool:
        """Tell whether it picks just as the default method does, which has a way of its own with an overview."""
        return False

    def processes(self) -> int:
        """Return how many copies of this process can share out its documents with a gain."""
        return 1

    def steering(self) -> Steering:
        """Return its topics, or say that it has none."""
        train = "" if is_client() else " For a model with topics, train the experiment 'steered' on your data."
        raise SummkitError(
            f"This summarizer has no topics. For a subject in your own words, use {option('focus', 'TEXT')}.{train}"
        )


def check_options(model: Model, options: Options, together: bool = False, references: bool = False) -> None:
    """Refuse what the model can't do, before any document is read. `references` says that the data has them."""
    if model.needs_references and not references:
        raise SummkitError("The oracle reads the reference summaries, so it works only in evaluate.")
    if (wanted := options.by_topic) is not None:
        count = model.steering().count
        if wanted is True or not (isinstance(wanted, Integral) and 1 <= wanted <= count):
            limits = f"from 1 to this model's {count} topics"
            raise SummkitError(f"{option('by_topic')} takes a whole number {limits}, not {wanted!r}.")
        check_request(model, Request(topic=0))
    check_request(model, options.request, together)


def check_request(model: Model, request: Request, together: bool = False) -> None:
    if (topic := request.topic) is not None and topic not in range(count := model.steering().count):
        see = "" if is_client() else " See: summkit topics MODEL"
        raise SummkitError(f"There is no topic {topic}: this model's are 0 to {count - 1}.{see}")
    for wanted in sorted({*request.given, *["sources"] * together} - model.honours):
        task = "summarize several documents together" if wanted == "sources" else f"follow a {wanted}"
        if is_client():
            instead = "give it one at a time" if wanted == "sources" else f"leave the {wanted} out"
            raise SummkitError(f"This model can't {task}. Choose another model, or {instead}.")
        raise SummkitError(
            f"{type(model).__name__} can't {task}. Use a built-in summarizer, or, if it reads only "
            f'a document\'s sentences, give its class honours = {{"{wanted}"}}.'
        )
