"""The interface of every summarizer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from os import PathLike
from typing import Any, overload

from summkit.config import Component
from summkit.documents.example import Example, as_document, document_of
from summkit.documents.inputs import text_of, texts_of
from summkit.runtime.batching import chunks
from summkit.runtime.errors import SummkitError
from summkit.summarizer.attribution import by_source
from summkit.summarizer.checking import Checking
from summkit.summarizer.following import Following
from summkit.summarizer.length import Length, or_short
from summkit.summarizer.run_on import run_on
from summkit.summarizer.summary import Summary, placed
from summkit.text import Document, Request, Splitter
from summkit.text.blocks import Structured
from summkit.text.body import Body
from summkit.text.digests.pool import Pool
from summkit.text.document import Text
from summkit.text.languages.choosing import Expectation
from summkit.text.sources import Sources
from summkit.text.splitting.run_on import in_pieces
from summkit.text.tokens import has_words

WINDOW_CHARACTERS = 2_000_000

Texts = Iterable[Text | PathLike[str]] | PathLike[str]
"""Texts or files; or a folder, a table's file, a DataFrame or a Dataset, which gives each of its documents."""


class Summarizer(Following, Component, ABC):
    """Turns documents into summaries."""

    kind = "summarizer"
    default_implementation = "extractive"

    splitter: Splitter
    needs_references = False
    window = 128
    """How many documents `summarize_many` reads ahead, at most, to batch those of like size."""
    _expectation = Expectation()
    _reads_marks = False
    """Whether it is given a document of marks alone, such as "* * *". A network could only invent from one."""
    _is_remote = False
    """Whether a server writes its summaries, so that asking again has a price and may give others."""

    @overload
    def summarize(self, text: Text | PathLike[str], *, by_topic: None = None, **options: Any) -> Summary: ...

    @overload
    def summarize(self, text: Text | PathLike[str], *, by_topic: int, **options: Any) -> list[Summary]: ...

    def summarize(  # type: ignore[misc]
        self,
        text: Text | PathLike[str],
        *,
        sentences: int | None = None,
        words: int | None = None,
        ratio: float | None = None,
        focus: str | None = None,
        topic: int | None = None,
        by_topic: int | None = None,
        verify: bool = False,
        grounded: bool = False,
        verifier: str | None = None,
        language: str | None = None,
    ) -> Summary | list[Summary]:
        """Summarize running text, a list of sentences or the file at a `Path`, within at most one of the three limits.

        `focus` is a question or a subject for it to be about, and `topic` the number of one of the model's topics.
        `by_topic` gives a list instead: a summary for each of that many main topics of the text.
        `verify` gives each sentence its `support`, by the entailment model `verifier`, and `grounded` also replaces
        those that the text does not support. `language` is a code such as "de"; by default it is found from the text.
        """
        # Only what is given, since a subclass's own summarize_many may know none of them.
        asked: dict[str, Any] = self._check_request(Request(focus, topic), by_topic)._given
        asked |= {} if by_topic is None else {"by_topic": by_topic}
        asked |= Checking(verify, grounded, verifier).settings | ({} if language is None else {"language": language})
        summaries = self.summarize_many([text_of(text)], sentences=sentences, words=words, ratio=ratio, **asked)
        return next(summaries) if by_topic is None else list(summaries)

    @overload
    def summarize_together(self, texts: Texts, *, by_topic: None = None, **options: Any) -> Summary: ...

    @overload
    def summarize_together(self, texts: Texts, *, by_topic: int, **options: Any) -> list[Summary]: ...

    def summarize_together(self, texts: Texts, **options: Any) -> Summary | list[Summary]:
        """One digest of all the texts, with the options of `summarize`. Each sentence has its `source`."""
        if isinstance(texts, str | Mapping) or not isinstance(texts, Iterable | PathLike):
            raise SummkitError("summarize_together takes a list of texts. For one, call summarize.")
        self._check_sources()
        return self.summarize(Sources.of(texts_of(texts)), **options)

    def summarize_many(
        self,
        texts: Texts,
        *,
        sentences: int | None = None,
        words: int | None = None,
        ratio: float | None = None,
        focus: str | None = None,
        topic: int | None = None,
        by_topic: int | None = None,
        verify: bool = False,
        grounded: bool = False,
        verifier: str | None = None,
        language: str | None = None,
    ) -> Iterator[Summary]:
        """Lazily yield a summary for each text, in order; or `by_topic` summaries for each."""
        if isinstance(texts, str):
            raise SummkitError("summarize_many takes several texts. For one, call summarize.")
        self.require_no_references()
        request = self._check_request(Request(focus, topic, language=language), by_topic)
        length = Length(sentences, words, ratio)
        documents = (document_of(text, self.splitter, (), request, self._expectation) for text in texts_of(texts))
        checking = Checking(verify, grounded, verifier)
        if by_topic is None:
            return checking.summaries(self, documents, length)
        asked = (replace(each, request=new) for each in documents for new in self._topic_requests(each, by_topic))
        return checking.summaries(self, asked, or_short(length))

    def topic_words(self) -> list[list[str]]:
        """The top words of each topic that it can be steered to. A topic's number is its place."""
        try:
            count = self._topic_count() if "topic" in self.honours else 0
        except SummkitError:
            count = 0
        return [list(self._with_request(Summary([]), Request(topic=topic)).topic_words) for topic in range(count)]

    def summarize_documents(self, documents: Iterable[Document], length: Length) -> Iterator[Summary]:
        """As `summarize_many`, for documents that are already split."""
        for window in chunks(documents, lambda document: len(document.text), WINDOW_CHARACTERS, self.window):
            for request in {document.request for document in window}:
                self._check_request(request)
            if any(isinstance(document, Pool) for document in window):
                self._check_sources()
            worded = [bool(document.spans) and has_words(document.text) for document in window]
            read = [
                words or (self._reads_marks and bool(each.spans)) for each, words in zip(window, worded, strict=True)
            ]
            summaries = iter(self._summarize_bodies(list(compress(window, read)), length) if any(read) else ())
            for document, is_worded, is_read in zip(window, worded, read, strict=True):
                summary = next(summaries) if is_read else Summary([])
                if isinstance(document, Pool):
                    summary = by_source(self._arranged(summary, document, length), document)
                elif is_read:
                    summary = self._of_ordinary_length(summary, document, length)
                if document.request:
                    summary = self._with_request(summary, document.request)
                if not document.language.is_english:
                    summary = replace(summary, language=document.language.code)
                warnings = list(document.warnings)
                if not is_worded:
                    warnings.append("The document has no words." if document.spans else "The document is empty.")
                yield replace(summary, warnings=[*warnings, *summary.warnings]) if warnings else summary

    def _summarize_bodies(self, documents: Sequence[Document], length: Length) -> list[Summary]:
        bodies, warnings = zip(*(self._body_to_read(document, length) for document in documents), strict=True)
        summaries = map(_in_whole_document, self.summarize_batch(list(bodies), length), bodies)
        return [
            replace(summary, warnings=[*doubted, *summary.warnings]) if doubted else summary
            for summary, doubted in zip(summaries, warnings, strict=True)
        ]

    def _of_ordinary_length(self, summary: Summary, document: Document, length: Length) -> Summary:
        if not (longest := run_on(summary, document, length)):
            return summary
        pieces = in_pieces(document, self.splitter)
        if len(pieces.spans) == len(document.spans):
            return summary
        warning = f"The text runs for {longest:,} characters without a sentence end, so pieces of it were chosen."
        (summary,) = self._summarize_bodies([pieces], length)
        return replace(summary, warnings=[warning, *summary.warnings])

    def _arranged(self, digest: Summary, pool: Pool, length: Length) -> Summary:
        """What a model has written is in its order already."""
        return digest

    def _document(self, example: Example) -> Document:
        return as_document(example, self.splitter, self._expectation)

    def _processes(self) -> int:
        """How many copies of this process can share its documents out, with a gain."""
        return 1

    def _other_sentences(self, body: Document, length: Length) -> list[str]:
        """What else it might have written of a document, the likeliest first, for grounding to choose from."""
        return []

    def require_no_references(self) -> None:
        if self.needs_references:
            raise SummkitError("The oracle reads the reference summaries, so it works only in evaluate.")

    @abstractmethod
    def summarize_batch(self, documents: Sequence[Document], length: Length) -> list[Summary]:
        """Summarize documents of at least one sentence each."""


def _in_whole_document(summary: Summary, body: Document) -> Summary:
    """Give the sentences their places in the file, and a score of zero to those that could not be picked."""
    if body._turns or isinstance(body.text, Structured):
        summary = replace(summary, sentences=[placed(each, body) for each in summary.sentences])
    if not isinstance(body, Body):
        return summary
    size = len(body.outline.roles)
    if len(summary.document_scores) != len(body.spans) or sum(body.candidates) == size:
        return summary
    scores = [0.0] * size
    for origin, score in compress(zip(body.origins, summary.document_scores, strict=True), body.candidates):
        scores[origin] = score
    return replace(summary, document_scores=scores)
