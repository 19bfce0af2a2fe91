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
from summkit.abstractive.chat.reasoning import Reasoning
from summkit.config import Count, NonNegative, Positive
from summkit.runtime.errors import SummkitError
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.model import Traits
from summkit.summarizer.summary import Usage, total_usage
from summkit.summarizer.writing.planning import Draft, Job
from summkit.summarizer.writing.writer import Advance
from summkit.text import Candidates, Language
from summkit.text.languages.english import ENGLISH
from summkit.text.letters import is_spaceless

T = TypeVar("T")
R = TypeVar("R")

_BYTES_A_TOKEN = 4
_FEWEST_TOKENS = 32
_ATTEMPTS = 3
_MORE_TOKENS = 4
"""A reasoning model spends tokens before it writes any, so a reply that was cut gets this many times as many."""
_MOST_TOKENS = 25_000
"""What OpenAI advises to reserve for reasoning."""
_AHEAD = 2
_STOPPED_BY = {"length": TOKEN_LIMIT, "content_filter": "the server's content filter"}
_SMALLEST_CONTEXT = 256
_CONTEXT_POWERS = range(11, 18)
_BESIDE_CONTEXT = range(-1, 4)
_SHARE_AFTER_A_CUT = 0.75


@Summarizer.register("chat")
class ServerChat(Chat):
    """What MODEL is when it is chat:NAME. The server's URL is no option, so that no stored file can name one."""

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
            raise SummkitError(f"chat:{name} needs its server's URL, such as --endpoint http://localhost:8080/v1.")
        super().__init__(name, device, **common)
        self._room = max_source_tokens
        self.temperature = temperature
        self.concurrency = concurrency
        self._client = Client(name, endpoint, concurrency, timeout, retries)
        self._reasoning = Reasoning()

    def summarize_documents(self, documents: Iterable[Candidates], length: Length) -> Iterator[Summary]:
        """Each on its own, so that a slow reply holds up no request, and a failure loses no earlier summary."""
        summarize = super().summarize_documents
        return _in_order(lambda document: next(summarize([document], length)), documents, self.concurrency)

    def _count(self, text: str) -> int:
        """A guess. If it is too low, the server says so."""
        return math.ceil((len(text.encode(errors="replace")) + 1) / _BYTES_A_TOKEN)

    def write_drafts(self, jobs: Sequence[Job], length: Length, advance: Advance) -> list[Draft]:
        drafts = []
        for draft in _in_order(lambda job: self._fitted(job, length), jobs, min(self.concurrency, len(jobs))):
            drafts.append(draft)
            advance(1)
        return drafts

    def _fitted(self, job: Job, length: Length) -> Draft:
        """What the server finds too long, or cuts without a word, is chosen again at a smaller size."""
        room, usages, warnings = self._room, list[Usage | None](), list[str]()
        while True:
            question, replies = self._question(job, length, room), list[Reply]()
            try:
                for reply in self._replies(question, job, length):
                    replies.append(reply)
                    usages.append(reply.usage)
            except ContextOverflowError:
                if (room := question.tokens // 2) < _FEWEST_TOKENS:
                    raise
                continue
            if not (counted := _cut_at(question, replies[-1])):
                break
            room = int(_SHARE_AFTER_A_CUT * min(counted, question.tokens))
            warnings = [f"The server had probably cut the document at {counted:,} tokens, so it was given less."]
        reply = next(filter(self._sentences, reversed(replies)), replies[-1])
        warnings += [f"The server refused this document: {reply.refusal}"] if reply.refusal else []
        limit = _STOPPED_BY.get(reply.finish_reason or "")
        return self._draft(question, self._reasoning.tagged(reply), limit, total_usage(usages), *warnings)

    def _replies(self, question: Question, job: Job, length: Length) -> Iterator[Reply]:
        """Ask until a reply will do, with more tokens after each that ran out of them."""
        messages = [{"role": "system", "content": self.system}] if self.system else []
        messages.append({"role": "user", "content": question.message})
        replies, tokens = list[Reply](), question.max_tokens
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
            if _cut_at(question, reply) or self._will_do(reply, job, length):
                return
            if self._only_reasoned(reply):
                if tokens >= _MOST_TOKENS:
                    return
            elif reply.finish_reason == "length" and self._reasoning.untagged is None and tokens < _MOST_TOKENS:
                pass  # Only the end of a reply shows whether it began with thoughts.
            elif len(replies) >= _ATTEMPTS:
                self._reasoning.settle(untagged=False)
                return
            if reply.finish_reason == "length":
                tokens = max(tokens, min(_MORE_TOKENS * tokens, _MOST_TOKENS))

    def _sentences(self, reply: Reply, language: Language = ENGLISH) -> list[str]:
        return plain_sentences(self._reasoning.tagged(reply), language)

    def _only_reasoned(self, reply: Reply) -> bool:
        return reply.finish_reason == "length" and not self._sentences(reply)

    def _will_do(self, reply: Reply, job: Job, length: Length) -> bool:
        """One that was cut will, if what is left of it is as long as was asked, and is known to be no thoughts."""
        language = job.candidates.language
        sentences = self._sentences(reply, language)
        if reply.finish_reason != "length":
            return bool(sentences) or bool(reply.refusal)
        whole = sentences[:-1]
        enough = (
            language.count_words(" ".join(whole)) >= job.words if job.words else len(whole) >= (length.sentences or 1)
        )
        return (enough and self._reasoning.untagged is not None) or bool(self.max_tokens)


def _cut_at(question: Question, reply: Reply) -> int | None:
    """The server's count of the prompt's tokens, if it shows that the prompt was cut, as Ollama does with no error.

    A cut prompt has fewer tokens than words, or just fills a context: those are powers of two, give or take a few.
    """
    counted = reply.usage.prompt_tokens if reply.usage else 0
    fewest = question.read // 2 if is_spaceless(question.message) else question.read
    fills = any(counted - 2**power in _BESIDE_CONTEXT for power in _CONTEXT_POWERS)
    is_cut = _SMALLEST_CONTEXT <= counted < fewest or (fills and counted < len(question.message))
    return counted if is_cut else None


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
