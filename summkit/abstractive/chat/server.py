"""A chat model on an OpenAI-style server."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from multiprocessing.pool import AsyncResult, ThreadPool
from typing import Annotated, Any, TypeVar

from pydantic import Field

from summkit.abstractive.chat.base import TOKEN_LIMIT, Chat, Question
from summkit.abstractive.chat.client import Client, ContextOverflowError, Reply
from summkit.abstractive.chat.prompting import plain_sentences
from summkit.abstractive.drafts import Draft, Job
from summkit.abstractive.writer import Advance
from summkit.config import Count, NonNegative, Positive
from summkit.errors import SummkitError
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.summary import total_usage
from summkit.text import Document

T = TypeVar("T")
R = TypeVar("R")

_BYTES_A_TOKEN = 4
_FEWEST_TOKENS = 32
_ATTEMPTS = 3
_MORE_TOKENS = 4
"""A reasoning model spends tokens before it writes any, so a reply that was cut gets this many times as many."""
_AHEAD = 2
_STOPPED_BY = {"length": TOKEN_LIMIT, "content_filter": "the server's content filter"}
_SMALLEST_CONTEXT = 256


@Summarizer.register("chat")
class ServerChat(Chat):
    """What MODEL is when it is chat:NAME. The server's URL is no option, so that no stored file can name one."""

    honours = frozenset({"focus", "sources"})
    _is_remote = True

    def __init__(
        self,
        name: str,
        device: str,
        endpoint: str | None,
        *,
        max_source_tokens: Annotated[int, Field(ge=_FEWEST_TOKENS)] = 32_000,
        temperature: NonNegative | None = 0.0,
        concurrency: Count = 4,
        timeout: Positive = 300,
        retries: Annotated[int, Field(ge=0)] = 5,
        **common: Any,
    ) -> None:
        if not name.strip():
            raise SummkitError("Put the model's name on its server after the colon, as in chat:llama3.2.")
        if endpoint is None:
            raise SummkitError(f"chat:{name} needs its server's URL, such as --endpoint http://localhost:8080/v1.")
        super().__init__(name, device, **common)
        self._room = max_source_tokens
        self.temperature = temperature
        self.concurrency = concurrency
        self._client = Client(name, endpoint, concurrency, timeout, retries)

    def summarize_documents(self, documents: Iterable[Document], length: Length) -> Iterator[Summary]:
        """Each on its own, so that a slow reply holds up no request, and a failure loses no earlier summary."""
        summarize = super().summarize_documents
        return _in_order(lambda document: next(summarize([document], length)), documents, self.concurrency)

    def _count(self, text: str) -> int:
        """A guess. If it is too low, the server says so."""
        return math.ceil((len(text.encode(errors="replace")) + 1) / _BYTES_A_TOKEN)

    def _write(self, jobs: Sequence[Job], length: Length, advance: Advance) -> list[Draft]:
        drafts = []
        for draft in _in_order(lambda job: self._fitted(job, length), jobs, min(self.concurrency, len(jobs))):
            drafts.append(draft)
            advance(1)
        return drafts

    def _fitted(self, job: Job, length: Length) -> Draft:
        """What the server finds too long is chosen again, at half the size."""
        room = self._room
        while True:
            question = self._question(job, length, room)
            try:
                return self._answer(question, job, length)
            except ContextOverflowError:
                if (room := question.tokens // 2) < _FEWEST_TOKENS:
                    raise

    def _answer(self, question: Question, job: Job, length: Length) -> Draft:
        messages = [{"role": "system", "content": self.system}] if self.system else []
        messages.append({"role": "user", "content": question.message})
        replies, tokens = list[Reply](), question.max_tokens
        while len(replies) < _ATTEMPTS and not (replies and self._will_do(replies[-1], job, length)):
            try:
                replies.append(self._client.ask(messages, tokens, self.temperature))
            except ContextOverflowError:
                if not replies:
                    raise
                break
            if replies[-1].finish_reason == "length":
                tokens = self.max_tokens or _MORE_TOKENS * tokens
        reply = next((each for each in reversed(replies) if plain_sentences(each.text)), replies[-1])
        usage, limit = total_usage(each.usage for each in replies), _STOPPED_BY.get(reply.finish_reason or "")
        return self._draft(question, reply.text, limit, usage, *_doubts(question, reply))

    def _will_do(self, reply: Reply, job: Job, length: Length) -> bool:
        """One that was cut will, if what is left of it is as long as was asked."""
        language = job.document.language
        sentences = plain_sentences(reply.text, language)
        if reply.finish_reason != "length":
            return bool(sentences) or bool(reply.refusal)
        whole = sentences[:-1]
        enough = language._length(" ".join(whole)) >= job.words if job.words else len(whole) >= (length.sentences or 1)
        return enough or bool(self.max_tokens)


def _doubts(question: Question, reply: Reply) -> Iterator[str]:
    if reply.refusal:
        yield f"The server refused this document: {reply.refusal}"
    # No tokenizer has fewer tokens than words. Ollama, for one, cuts a long prompt without an error.
    if reply.usage and _SMALLEST_CONTEXT <= reply.usage.prompt_tokens < question.read:
        yield (
            f"The server counted {reply.usage.prompt_tokens:,} tokens in {question.read:,} words, so it has probably "
            "cut the document. Set model.max_source_tokens to what it can read."
        )


def _in_order(work: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """Lazily. Unlike an executor's, these threads don't keep an interrupted process alive."""
    if threads == 1:
        yield from map(work, items)
        return
    waiting: deque[AsyncResult[R]] = deque()
    with ThreadPool(threads) as pool:
        for item in items:
            waiting.append(pool.apply_async(work, (item,)))
            while waiting and (waiting[0].ready() or len(waiting) >= _AHEAD * threads):
                yield waiting.popleft().get()
        while waiting:
            yield waiting.popleft().get()
