"""The summarizer that a user calls."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from typing import Any, ClassVar, cast, overload

from summkit.config import Component
from summkit.documents.example import Example
from summkit.documents.inputs import text_of, texts_of
from summkit.runtime.errors import SummkitError
from summkit.summarizer import pipeline
from summkit.summarizer.batches import summarize_rows, with_requests
from summkit.summarizer.model import Model, check_options
from summkit.summarizer.options import BestEffort, Length, Options
from summkit.summarizer.overview.result import Overview
from summkit.summarizer.summary import Summary
from summkit.text import Candidates, Document
from summkit.text.document import Text, check_size

Texts = Iterable[Text | PathLike[str]] | PathLike[str]
"""Texts or files; or a folder, a table's file, a DataFrame or a Dataset, which gives each of its documents."""


class Summarizer(Model, Component):
    """Turns documents into summaries. `summkit.load` returns one.

    To write your own, subclass `Ranker` or `Writer`. Subclass this class only to do the selecting yourself, in
    `summarize_batch`.
    """

    kind = "summarizer"
    default_implementation = "extractive"
    _honoured_by_default: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.honours = frozenset(vars(cls).get("honours", cls._honoured_by_default))

    @classmethod
    def register(cls, name: str, override: bool = False, **options: Any) -> Callable[[Any], Any]:
        """Return a class decorator that makes a summarizer known by `name`, to commands and to `summkit.load`."""
        return super(Summarizer, Summarizer).register(name, override, **options)

    @overload
    def summarize(self, text: Text | PathLike[str], *, by_topic: None = None, **options: Any) -> Summary: ...

    @overload
    def summarize(self, text: Text | PathLike[str], *, by_topic: int, **options: Any) -> list[Summary]: ...

    def summarize(self, text: Text | PathLike[str], **options: Any) -> Summary | list[Summary]:
        """Summarize one document.

        Args:
            text: A `Document`, running text, a list of sentences, or the `Path` of a file.
            **options: The fields of `Options`, such as `sentences`, `words` and `focus`.

        Returns:
            The summary or, with `by_topic`, a list of one for each topic.

        Examples:
            >>> summkit.load().summarize("The pump failed on Monday. A new pump came on Friday.", sentences=1).text
            'The pump failed on Monday.'
        """
        check_size(document := text_of(text), "The document")
        summaries = list(self.summarize_many([document], **options))
        return summaries[0] if options.get("by_topic") is None else summaries

    def overview(self, text: Text | PathLike[str], **options: Any) -> Overview:
        """Tell what one document is and says: its title and extent, a short summary, key phrases and sections.

        Args:
            text: A document, as for `summarize`. For many, give `summarize_many` the keyword `overview=True`.
            **options: The fields of `Options`, but no focus or topic. A length is that of the short summary.

        Returns:
            The overview. `print` shows it as the command does.

        Examples:
            >>> summkit.load().overview("The water pump failed. The town will buy a new water pump.").key_phrases[0]
            'water pump'
        """
        return cast(Overview, self.summarize(text, **options | {"overview": True}))

    def summarize_many(self, texts: Texts, **options: Any) -> Iterator[Summary]:
        """Summarize each of many documents, lazily and in batches.

        Args:
            texts: Documents as for `summarize`; a DataFrame or a Dataset; or the `Path` of a folder or a table.
            **options: The fields of `Options`.

        Returns:
            An iterator of the summaries, in order. With `by_topic`, it has that many for each document.

        Examples:
            >>> [each.text for each in summkit.load().summarize_many(["It rained all day.", "The ferry was late."])]
            ['It rained all day.', 'The ferry was late.']
        """
        if isinstance(texts, str | Document):
            raise SummkitError("summarize_many takes several texts. For one, call summarize.")
        check_options(self, chosen := Options.of(options))
        examples = (Example(number, text) for number, text in enumerate(texts_of(texts, self.columns)))
        return summarize_rows(self, with_requests(self, examples, chosen), chosen)

    def summarize_together(self, texts: Texts, **options: Any) -> Any:
        """Make one digest of several documents.

        Args:
            texts: The documents, as for `summarize_many`.
            **options: The fields of `Options`.

        Returns:
            A `Summary` whose sentences each have their `source` or, with `by_topic`, a list of them.

        Examples:
            >>> digest = summkit.load().summarize_together(["The ferry was late today.", "Fog closed the port today."])
            >>> sorted(sentence.source for sentence in digest.sentences)
            [0, 1]
        """
        if isinstance(texts, str | Mapping) or not isinstance(texts, Iterable | PathLike):
            raise SummkitError("summarize_together takes a list of texts. For one, call summarize.")
        check_options(self, chosen := Options.of(options), together=True)
        chosen.refuse_overview("summarize_together")
        examples = with_requests(self, [Example.of_sources("digest", texts_of(texts, self.columns))], chosen)
        summaries = list(summarize_rows(self, examples, chosen))
        return summaries[0] if chosen.by_topic is None else summaries

    def summarize_documents(self, documents: Iterable[Candidates], length: Length) -> Iterator[Summary]:
        """Summarize documents that are already split into sentences, as those of a prepared corpus are."""
        return pipeline.summarize_split(self, documents, BestEffort(**vars(length)))

    def topic_words(self) -> list[list[str]]:
        """Return the top words of each topic that it can be steered to. A topic's number is its place in the list."""
        try:
            steering = self.steering()
        except SummkitError:
            return []
        return list(map(steering.words, range(steering.count))) if "topic" in self.honours else []
