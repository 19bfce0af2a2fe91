"""A chat model on an OpenAI-style server."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from multiprocessing.pool import AsyncResult, ThreadPool
from operator import length_hint
from typing import Annotated, Any, TypeVar

from pydantic import Field

from summkit.abstractive.chat.base import TOKEN_LIMIT, Chat, Question
from summkit.abstractive.chat.client import Client, ContextOverflowError
from summkit.abstractive.chat.replies import Completion, Reasoning, plain_sentences
from summkit.config import Count, NonNegative, Positive
from summkit.runtime.errors import SummkitError, option
from summkit.summarizer import Length, Summarizer
from summkit.summarizer.model import Traits
from summkit.summarizer.summary import Usage, total_usage
from summkit.summarizer.writing.planning import Draft, Job
from summkit.summarizer.writing.writer import Advance
from summkit.text import Candidates
from summkit.text.languages.english import ENGLISH
from summkit.text.letters import is_spaceless

T = TypeVar("T")
R = TypeVar("R")

_FEWEST_TOKENS = 32
_ATTEMPTS = 3
_MOST_TOKENS = 25_000
"""What OpenAI advises to reserve for reasoning."""
_STOPPED_BY = {"length": TOKEN_LIMIT, "content_filter": "the server's content filter"}


@Summarizer.register("chat")
class ServerChat(Chat):
    """The model chat:NAME. Its server's URL is no option, so that no stored file can name one."""

    honours = frozenset({"focus", "sources"})
    traits = Traits(readable=True, is_remote=True)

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
            raise SummkitError(f"chat:{name} needs its server's URL: {option('endpoint', 'http://localhost:8080/v1')}")
        super().__init__(name, device, **common)
        self._room = max_source_tokens
        self.temperature = temperature
        self.concurrency = concurrency
        self._client = Client(name, endpoint, concurrency, timeout, retries)
        self._reasoning = Reasoning()

    def summarize_batch(self, documents: Sequence[Candidates], length: Length) -> Any:
        """Yield each summary as it comes, so that a slow reply holds up no request and a failure loses no summary."""
        summarize = super().summarize_batch
        return _in_order(lambda document: summarize([document], length)[0], documents, self.concurrency)

    def _count(self, text: str) -> int:
        """Guess a token for every four bytes. If that is too few, the server says so."""
        return math.ceil((len(text.encode(errors="replace")) + 1) / 4)

    def write_drafts(self, jobs: Sequence[Job], length: Length, advance: Advance) -> list[Draft]:
        drafts = []
        for draft in _in_order(lambda job: self._write(job, length), jobs, self.concurrency):
            drafts.append(draft)
            advance(1)
        return drafts

    def _write(self, job: Job, length: Length) -> Draft:
        """Write one draft. If the server finds the document too long, or silently cuts it, send less of it."""
        room, usages, warnings = self._room, list[Usage | None](), list[str]()
        while True:
            question, replies = self._question(job, length, room), list[Completion]()
            try:
                for reply in self._replies(self.system, question, lambda reply: self._will_do(reply, job, length)):
                    replies.append(reply)
                    usages.append(reply.usage)
            except ContextOverflowError:
                if (room := question.tokens // 2) < _FEWEST_TOKENS:
                    raise
                continue
            if not (counted := _cut_at(question, replies[-1])):
                break
            room = int(0.75 * min(counted, question.tokens))
            warnings = [f"The server had probably cut the document at {counted:,} tokens, so it was given less."]
        reply = next(filter(self._has_answer, reversed(replies)), replies[-1])
        warnings += [f"The server refused this document: {reply.refusal}"] if reply.refusal else []
        limit = _STOPPED_BY.get(reply.finish_reason or "")
        return self._draft(question, self._reasoning.tagged(reply), limit, total_usage(usages), *warnings)

    def ask(self, system: str, messages: Iterable[str], max_tokens: int) -> Iterator[Completion | None]:
        def reply_to(message: str) -> Completion | None:
            tokens, words = self._count(message), len(message.split())
            question = Question(message, self.max_tokens or max_tokens, tokens, words, (), ENGLISH)
            if tokens > self._room:
                return None
            try:
                *_, reply = self._replies(system, question, lambda each: bool(self.max_tokens) or not each.is_cut)
            except ContextOverflowError:
                return None
            return None if _cut_at(question, reply) else reply

        return _in_order(reply_to, messages, self.concurrency)

    def _replies(self, system: str, question: Question, will_do: Callable[[Completion], bool]) -> Iterator[Completion]:
        """Ask until a reply will do, with more tokens after each that ran out of them."""
        messages = [{"role": "system", "content": system}] if system else []
        messages.append({"role": "user", "content": question.message})
        replies, tokens = list[Completion](), question.max_tokens
        while True:
            tokens = max(tokens, self._reasoning.budget)
            try:
                reply = self._client.ask(messages, tokens, self.temperature)
            except ContextOverflowError:
                if not replies or (self._only_reasoned(replies[-1]) and question.tokens > tokens):
                    raise  # A shorter document leaves room for the reply.
                return
            self._reasoning.observe(reply)
            if any(map(self._only_reasoned, replies)):
                self._reasoning.raise_budget(tokens)
            replies.append(reply)
            yield reply
            if _cut_at(question, reply) or will_do(reply):
                return
            if self._only_reasoned(reply):
                if tokens >= _MOST_TOKENS:
                    return
            elif reply.finish_reason == "length" and self._reasoning.untagged is None and tokens < _MOST_TOKENS:
                pass  # Only the end of a reply shows whether it began with thoughts.
            elif len(replies) >= _ATTEMPTS:
                self._reasoning.settle(untagged=False)
                return
            if reply.finish_reason == "length":  # A reasoning model spends tokens before it writes any.
                tokens = max(tokens, min(4 * tokens, _MOST_TOKENS))

    def _has_answer(self, reply: Completion) -> bool:
        return bool(plain_sentences(self._reasoning.tagged(reply)))

    def _only_reasoned(self, reply: Completion) -> bool:
        return reply.finish_reason == "length" and not self._has_answer(reply)

    def _will_do(self, reply: Completion, job: Job, length: Length) -> bool:
        """Accept a whole reply, or a cut one that is as long as was asked and is known not to be thoughts."""
        language = job.candidates.language
        sentences = plain_sentences(self._reasoning.tagged(reply), language)
        if reply.finish_reason != "length":
            return bool(sentences) or bool(reply.refusal)
        whole = sentences[:-1]
        size = language.count_words(" ".join(whole)) if job.words else len(whole)
        enough = size >= (job.words or length.sentences or 1)
        return (enough and self._reasoning.untagged is not None) or bool(self.max_tokens)


def _cut_at(question: Question, reply: Completion) -> int | None:
    """Return the server's count of the prompt's tokens if it shows a cut, which Ollama makes with no error.

    A cut prompt has fewer tokens than words, or just fills a context: those are powers of two, give or take a few.
    """
    counted = reply.usage.prompt_tokens if reply.usage else 0
    fewest = question.words // 2 if is_spaceless(question.message) else question.words
    fills = any(-1 <= counted - 2**power <= 3 for power in range(11, 18))
    is_cut = 256 <= counted < fewest or (fills and counted < len(question.message))
    return counted if is_cut else None


def _in_order(work: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """Map lazily on threads which, unlike an executor's, don't keep an interrupted process alive."""
    if (threads := min(threads, length_hint(items, threads))) <= 1:
        yield from map(work, items)
        return
    waiting: deque[AsyncResult[R]] = deque()
    with ThreadPool(threads) as pool:
        for item in items:
            waiting.append(pool.apply_async(work, (item,)))
            while waiting and (waiting[0].ready() or len(waiting) >= 2 * threads):
                yield waiting.popleft().get()
        while waiting:
            yield waiting.popleft().get()
