"""Checking a job's options against its table's columns, and gathering each row's summaries."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from summkit.documents.example import Example
from summkit.runtime import console
from summkit.runtime.batching import chunks
from summkit.runtime.errors import SummkitError, option
from summkit.summarizer import Options, Summarizer, Summary
from summkit.summarizer.batches import with_requests
from summkit.summarizer.model import check_options

Answer = tuple[Example, list[Summary]]
"""A document with all of its summaries."""


class Asking:
    def __init__(
        self, options: Options, focus_field: str | None, sources_field: str | None, together: bool = False
    ) -> None:
        if together and sources_field is not None:
            both = f"{option('together', True)}, for all inputs, and {option('sources_field')}, for each row's list"
            raise SummkitError(f"Give only one of {both}.")
        if together and focus_field is not None:
            advice = f"Give it with {option('focus', 'TEXT')}."
            raise SummkitError(f"{option('together', True)} makes one digest, which has one focus. {advice}")
        if options.focus is not None and focus_field is not None:
            raise SummkitError(f"Give only one of {option('focus')} and {option('focus_field')}.")
        if focus_field is not None and not focus_field.strip():
            raise SummkitError(
                f"{option('focus_field')} is empty. Name the column that has each row's question or subject."
            )
        self.options, self.focus_field, self.sources_field, self.together = (
            options,
            focus_field,
            sources_field,
            together,
        )

    @property
    def settings(self) -> dict[str, object]:
        columns = {"focus_field": self.focus_field, "sources_field": self.sources_field}
        return self.options.given | vars(self.options.length) | {name: each for name, each in columns.items() if each}

    def check(self, summarizer: Summarizer, references: bool = False) -> None:
        """Refuse what the summarizer can't follow, before any row is read."""
        options = replace(self.options, focus="any") if self.focus_field else self.options
        check_options(summarizer, options, bool(self.together or self.sources_field), references)
        if "focus" in summarizer.traits.learned and options.focus is None:
            console.note(
                f"This model was trained on queries. Give it one with {option('focus')} or {option('focus_field')}."
            )

    def asked(self, summarizer: Summarizer, examples: Iterable[Example]) -> Iterator[Example]:
        return with_requests(summarizer, examples, self.options, own_focus=bool(self.focus_field))

    def gathered(self, results: Iterable[tuple[Example, Summary]]) -> Iterator[Answer]:
        for group in chunks(results, lambda _: 0, 1, self.options.by_topic or 1):
            yield group[0][0], [summary for _, summary in group]


def as_one(summaries: Sequence[Summary]) -> Summary:
    """A document's summaries by topic as one to score, with nothing said twice."""
    if len(summaries) == 1:
        return summaries[0]
    sentences = {each.text: each for summary in summaries for each in summary.sentences}
    warnings = dict.fromkeys(chain.from_iterable(summary.warnings for summary in summaries))
    return Summary(list(sentences.values()), list(warnings), focus=summaries[0].focus, language=summaries[0].language)
