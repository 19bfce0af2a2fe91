"""Running the pipeline over many rows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, tee
from typing import Any, TypeVar

from summkit.documents.example import Example, characters
from summkit.runtime import console
from summkit.runtime.batching import chunks
from summkit.runtime.processes import can_fork, forked_map
from summkit.summarizer import pipeline
from summkit.summarizer.model import Model
from summkit.summarizer.options import Options
from summkit.summarizer.overview.building import overviews
from summkit.summarizer.summary import Summary, Usage, total_usage
from summkit.text import Candidates

T = TypeVar("T")
R = TypeVar("R")

_SHARE_CHARACTERS = 800_000


class UsageCounter:
    """Adds up the tokens that a chat model has used."""

    def __init__(self) -> None:
        self.usage: Usage | None = None

    def add(self, summary: Summary) -> None:
        self.usage = total_usage([self.usage, summary.usage])

    def report(self) -> None:
        if usage := self.usage:
            console.note(f"Tokens used: {usage.prompt_tokens:,} in prompts and {usage.completion_tokens:,} in replies.")


def with_requests(
    model: Model, rows: Iterable[Example], options: Options, own_focus: bool = False
) -> Iterator[Example]:
    """Give each row the options' request, or keep its own focus. With `by_topic`, repeat it for each main topic."""
    for row in rows:
        request = replace(options.request, focus=row.request.focus) if own_focus else options.request
        row = row if request == row.request else replace(row, request=request)
        if options.by_topic is None:
            yield row
        else:
            main = tuple(model.steering().main_topics(pipeline.split(model, row))[: options.by_topic])
            yield from (replace(row, request=replace(request, topic=topic, among=main)) for topic in main)


def summarize_rows(model: Model, examples: Iterable[Example], options: Options) -> Iterator[Summary]:
    """Lazily make each row's summary or, if the options ask for that, its overview."""
    return summarize_split(model, (pipeline.split(model, example) for example in examples), options)


def summarize_split(model: Model, documents: Iterable[Candidates], options: Options) -> Iterator[Summary]:
    """Do the same for documents that are already split."""
    return (overviews if options.overview else pipeline.summarize_split)(model, documents, options)


def predict(model: Model, examples: Iterable[Example], options: Options) -> Iterator[tuple[Example, Summary]]:
    """Lazily pair each row with its summary, on as many cores as the model can use."""
    examples, copies = tee(examples)
    if options.verifies or model.processes() == 1:
        return zip(examples, summarize_rows(model, copies, options), strict=True)
    shares = shared_out(model, lambda rows: list(summarize_rows(model, rows, options)), copies, characters)
    return zip(examples, chain.from_iterable(shares), strict=True)


def shared_out(
    model: Model, function: Callable[[list[T]], R], items: Iterable[T], size: Callable[[T], int]
) -> Iterator[R]:
    """Apply `function` to runs of items, whose `size` is in characters, on as many cores as the model can use."""
    processes = model.processes() if can_fork() else 1
    budget = _SHARE_CHARACTERS if processes > 1 else pipeline.BATCH_CHARACTERS
    return forked_map(function, chunks(items, size, budget, model.window), processes)


def summary_row(example: Example, summary: Summary, with_document: bool) -> dict[str, Any]:
    """Return the JSON row, with the names of any sources and, if asked, the text that the offsets count in."""
    row = summary.to_row(example.id)
    if example.sources is None:
        return row | ({"document": example.text} if with_document else {})
    if any(each.source is not None for each in example.sources):
        row["sources"] = [each.source for each in example.sources]
    return row | ({"documents": [each.text for each in example.sources]} if with_document else {})
