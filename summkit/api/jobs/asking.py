"""From a command's flags to each row's request."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from summkit.documents.example import Example
from summkit.runtime import console
from summkit.runtime.batching import chunks
from summkit.runtime.errors import SummkitError
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.length import or_short
from summkit.text import Request

Answer = tuple[Example, list[Summary]]
"""A document with all of its summaries."""


class Asking:
    def __init__(
        self,
        focus: str | None = None,
        focus_field: str | None = None,
        topic: int | None = None,
        by_topic: int | None = None,
        language: str | None = None,
        together: bool = False,
        sources_field: str | None = None,
    ) -> None:
        if together and sources_field is not None:
            raise SummkitError("Give only one of --together, for all inputs, and --sources-field, for each row's list.")
        if together and focus_field is not None:
            raise SummkitError("--together makes one digest, which has one focus. Give it with --focus TEXT.")
        if focus is not None and focus_field is not None:
            raise SummkitError("Give only one of --focus and --focus-field.")
        if focus_field is not None and not focus_field.strip():
            raise SummkitError("--focus-field is empty. Name the column that has each row's question or subject.")
        self.request = Request(focus, topic, language=language)
        self.focus_field = focus_field
        self.by_topic = by_topic
        self.together = together
        self.sources_field = sources_field

    @property
    def settings(self) -> dict[str, Any]:
        """Those that are given."""
        others = {"focus_field": self.focus_field, "by_topic": self.by_topic, "language": self.request.language}
        others["sources_field"] = self.sources_field
        return self.request._given | {name: value for name, value in others.items() if value is not None}

    def check(self, summarizer: Summarizer) -> None:
        """Refuse what the summarizer can't follow, before any row is read."""
        request = replace(self.request, focus="any") if self.focus_field else self.request
        summarizer._check_request(request, self.by_topic)
        if self.together or self.sources_field:
            summarizer._check_sources()
        if "focus" in summarizer._learned_requests and request.focus is None:
            console.note("This model was trained on queries. Give it one with --focus or --focus-field.")

    def length(self, given: Length) -> Length:
        return or_short(given) if self.by_topic else given

    def asked(self, summarizer: Summarizer, examples: Iterable[Example]) -> Iterator[Example]:
        """Each row with its request; with `by_topic`, once for each of its main topics."""
        for example in examples:
            request = replace(self.request, focus=example.request.focus) if self.focus_field else self.request
            example = example if request == example.request else replace(example, request=request)
            if self.by_topic is None:
                yield example
            else:
                requests = summarizer._topic_requests(summarizer._document(example), self.by_topic)
                yield from (replace(example, request=each) for each in requests)

    def gathered(self, results: Iterable[tuple[Example, Summary]]) -> Iterator[Answer]:
        for group in chunks(results, lambda _: 0, 1, self.by_topic or 1):
            yield group[0][0], [summary for _, summary in group]


def as_one(summaries: Sequence[Summary]) -> Summary:
    """A document's summaries by topic as one to score, with nothing said twice."""
    if len(summaries) == 1:
        return summaries[0]
    sentences = {each.text: each for summary in summaries for each in summary.sentences}
    warnings = dict.fromkeys(chain.from_iterable(summary.warnings for summary in summaries))
    return Summary(list(sentences.values()), list(warnings), focus=summaries[0].focus, language=summaries[0].language)
