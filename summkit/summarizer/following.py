"""How a summarizer follows a request: it reads the sentences that are relevant to it."""

from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar

from summkit.runtime.errors import SummkitError
from summkit.summarizer.focus import doubts, find_focus
from summkit.summarizer.length import Length
from summkit.summarizer.narrowing import CHOICE, passages_to_rank, with_answer
from summkit.summarizer.summary import Summary
from summkit.text import Document, Request
from summkit.text.body import Body, body_of
from summkit.text.digests.arranging import CONDENSED_WORDS, condensed
from summkit.text.digests.pool import Pool
from summkit.text.digests.search import SENTENCE_WORDS

_NO_TOPICS = (
    "This summarizer has no topics. For a subject in your own words, use --focus TEXT. "
    "For a model with topics, run: summkit train steered --data YOUR_DATA"
)


class Following:
    """The part of every summarizer that decides what it reads. One with topics fills in the methods that refuse."""

    honours: ClassVar[frozenset[str]] = frozenset()
    """Of "focus", "topic" and "sources", those that it follows. Each class says so, as it may read in its own way."""
    _reads_pools = False
    """Whether it is given all the sentences of several documents, and not the best of them as one document."""
    _reads_headings = False
    """Whether a document's headings are among the sentences that it is given. They are never to be picked."""
    _readable = False
    """Whether it also looks for the structure of plain text, and draws on the whole of a book."""
    _learned_requests: frozenset[str] = frozenset()
    """The fields of a request that it was trained to follow."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.honours = frozenset(vars(cls).get("honours", ()))

    def _body_to_read(self, document: Document, length: Length) -> tuple[Document, list[str]]:
        """What it reads of a document, and any doubt that the document has what was asked for."""
        request = document.request
        body = body_of(document, self._readable, self._reads_headings or bool(request))
        if not (isinstance(body, Pool) or (request and isinstance(body, Body))):
            return body, []
        body, warnings = (body, []) if request.topic is None else self._weighed_by_topic(body)
        if request.focus is not None:
            found = find_focus(body, request.focus)
            body = body.weighed(found.relevance()) if found.touched else body
            warnings += doubts(found, request.focus, "focus" in self._learned_requests)
        if isinstance(body, Pool) and not self._reads_pools:
            body, more = _best_of(body, length)
            warnings += more
        if body.relevance is not None:
            return self._narrowed(body, length), warnings
        if isinstance(document, Pool):
            return body, warnings
        return body if self._reads_headings else body_of(document, self._readable, with_headings=False), warnings

    def _narrowed(self, body: Body, length: Length) -> Body:
        """Given the body with its relevance, and with its headings."""
        return passages_to_rank(body, length)

    def _check_request(self, request: Request, by_topic: int | None = None) -> Request:
        """Refuse what it can't follow."""
        wanted = request._given.keys() | ({"topic"} if by_topic is not None else set())
        if "topic" in wanted:
            _check_topics(request.topic, by_topic, self._topic_count())
        if refused := sorted(wanted - self.honours):
            raise SummkitError(
                f"{type(self).__name__} can't follow a {refused[0]}. Use a built-in summarizer, or, if it reads only "
                f'a document\'s sentences, give its class honours = {{"{refused[0]}"}}.'
            )
        return request

    def _check_sources(self) -> None:
        if "sources" not in self.honours:
            raise SummkitError(
                f"{type(self).__name__} can't summarize several documents together. Use a built-in summarizer, or, if "
                'it reads only a document\'s sentences, give its class honours = {"sources"}.'
            )

    def _topic_requests(self, document: Document, count: int) -> list[Request]:
        """One for each of its main topics, the largest first."""
        raise SummkitError(_NO_TOPICS)

    def _topic_count(self) -> int:
        raise SummkitError(_NO_TOPICS)

    def _weighed_by_topic(self, body: Body) -> tuple[Body, list[str]]:
        """The body, with a relevance if it has any, and doubts."""
        raise SummkitError(_NO_TOPICS)

    def _with_request(self, summary: Summary, request: Request) -> Summary:
        return replace(summary, focus=request.focus, topic=None if request.topic is None else int(request.topic))


def _best_of(pool: Pool, length: Length) -> tuple[Body, list[str]]:
    """Enough of it to leave the summarizer a choice, and a warning if there was more."""
    words = max(CONDENSED_WORDS, CHOICE * (length._budget(pool) or SENTENCE_WORDS * (length.sentences or 1)))
    body = condensed(pool if pool.relevance is None else with_answer(pool, length), words)
    if pool.table.lengths[list(pool.candidates)].sum() <= words:
        return body, []
    read = f"{len(body.spans):,} of the {sum(pool.candidates):,} sentences"
    return body, [f"The model was given {read}: those that the documents agree on most."]


def _check_topics(topic: int | None, by_topic: int | None, count: int) -> None:
    if topic is not None and by_topic is not None:
        raise SummkitError("Give only one of --topic and --by-topic.")
    if topic is not None and not 0 <= topic < count:
        raise SummkitError(
            f"There is no topic {topic}: this model's are 0 to {count - 1}. List them with: summkit topics MODEL"
        )
    if by_topic is not None and (by_topic is True or not (isinstance(by_topic, Integral) and 1 <= by_topic <= count)):
        raise SummkitError(f"--by-topic takes a whole number from 1 to this model's {count} topics, not {by_topic!r}.")
