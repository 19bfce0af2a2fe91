"""What a local chat model and one on a server share."""

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Annotated, Any

from pydantic import Field

from summkit.abstractive.chat import prompting
from summkit.config import Spec
from summkit.config.options import NameOrFolder
from summkit.summarizer import Length
from summkit.summarizer.method import DEFAULT_METHOD
from summkit.summarizer.models.loading import load_summarizer
from summkit.summarizer.models.locations import locate_part
from summkit.summarizer.ranking import DEFAULT_SENTENCES
from summkit.summarizer.summary import Usage
from summkit.summarizer.writing.drafts import Draft, Job
from summkit.summarizer.writing.planning import Habits
from summkit.summarizer.writing.selecting import Selector, window
from summkit.summarizer.writing.writer import LONGEST_TOKEN, WORDS_A_TOKEN, Writer
from summkit.text import Language, Splitter
from summkit.text.body import Body, spoken

TOKEN_LIMIT = "its limit of tokens (model.max_tokens)"

_WORDS_A_DRAFT = 300
_COMPRESSION = 6
_SENTENCE_WORDS = 30
_TOKENS_A_WORD = 2
_TOKENS_ELSEWHERE = 5
"""Tokenizers cut the words of other languages into more pieces."""
_SPARE_TOKENS = 40
_LEAST_RELEVANT_TOKENS = 150


@dataclass(frozen=True)
class Question:
    message: str
    """The user's, which follows the system's."""
    max_tokens: int
    tokens: int
    """Of the document's text in it."""
    read: int
    """The same in words."""
    warnings: Sequence[str]
    language: Language


class Chat(Writer):
    """`{length}` in `prompt` becomes "3 sentences" or "about 200 words". With a focus, `focus_prompt` follows it."""

    _room: int
    """How many tokens of a document it is given."""

    def __init__(
        self,
        name: str,
        device: str,
        *,
        system: str = prompting.SYSTEM,
        prompt: str = prompting.PROMPT,
        focus_prompt: str = prompting.FOCUS_PROMPT,
        max_tokens: Annotated[int, Field(ge=4)] | None = None,
        extractor: NameOrFolder | None = DEFAULT_METHOD,
        splitter: Spec[Splitter] = Spec("rules"),
    ) -> None:
        self.name = name
        self.device = device
        self.system = system
        self.prompt = prompt
        self.focus_prompt = focus_prompt
        self.max_tokens = max_tokens
        self.splitter = splitter.build()
        self._selector = (
            Selector(load_summarizer(locate_part(extractor), device=device), extractor) if extractor else None
        )
        self._readable = True

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        if "{document}" in options["prompt"] + options["system"]:
            yield "the document always stands before the prompt, between <document> tags. Take {document} out."
        if "{focus}" in options["prompt"] + options["system"] or "{focus}" not in options["focus_prompt"]:
            yield "{focus} must be in focus_prompt, and only there."

    @abstractmethod
    def _count(self, text: str) -> int:
        """Its tokens."""

    def _habits(self) -> Habits:
        reads = max(int(WORDS_A_TOKEN * self._room), 1)
        writes = min(_WORDS_A_DRAFT, reads // 2, (self.max_tokens or reads) // _TOKENS_A_WORD)
        return Habits(max(writes, 1), reads, _COMPRESSION)

    def _narrowed(self, body: Body, length: Length) -> Body:
        return self._relevant(body, length, min(_LEAST_RELEVANT_TOKENS, self._room // 2), self._room, self._count)

    def _reply_tokens(self, job: Job, length: Length) -> int:
        words = job.words or _SENTENCE_WORDS * min(length.sentences or DEFAULT_SENTENCES, len(job.document.spans))
        return (
            self.max_tokens
            or (_TOKENS_A_WORD if job.document.language.is_english else _TOKENS_ELSEWHERE) * words + _SPARE_TOKENS
        )

    def _instructions(self, job: Job, length: Length) -> list[str]:
        focus = job.document.request.focus
        about = self.focus_prompt.replace("{focus}", prompting.as_data(focus)) if focus else ""
        asked = self.prompt.replace("{length}", prompting.length_in_words(job.words, length))
        return [asked, about, prompting.in_language(job.document.language) if self.system == prompting.SYSTEM else ""]

    def _question(self, job: Job, length: Length, room: int) -> Question:
        sentences, warnings = job.sentences, list[str]()
        if self._selector and job.part is None and any(size > room for size in accumulate(map(self._count, sentences))):
            ranking = self._selector.ranking(job.document, int(WORDS_A_TOKEN * room))
            sentences = spoken(job.document, window(job.document, ranking.order, room, self._count))
            warnings += ranking.warnings
        text = self._start(" ".join(word for sentence in sentences for word in sentence.split()), room)
        message = prompting.request(text, self._instructions(job, length))
        language = job.document.language
        return Question(
            message, self._reply_tokens(job, length), self._count(text), language._length(text), warnings, language
        )

    def _start(self, text: str, room: int) -> str:
        """As much as has at most `room` tokens."""
        text = text[: room * LONGEST_TOKEN]
        if self._count(text) <= room:
            return text
        end = bisect_right(range(len(text)), room, key=lambda size: self._count(text[:size])) - 1
        return text[:end].rpartition(" ")[0] or text[:end]

    def _draft(self, question: Question, reply: str, limit: str | None, usage: Usage | None, *warnings: str) -> Draft:
        """A reply that is longer than what it summarizes is padded, so its end is left out."""
        sentences = prompting.plain_sentences(reply, question.language)
        source = len(question.message.partition("\n</document>")[0])
        if limit == TOKEN_LIMIT and not sentences:
            warnings += (f"The model reached {TOKEN_LIMIT} before it answered: it spent them all on reasoning.",)
        kept = max(bisect_right(list(accumulate(map(len, sentences))), source), 1)
        if kept < len(sentences):
            sentences, limit = sentences[:kept], None
            warnings += ("The model wrote more than it was given to read, so the end of its reply was left out.",)
        return Draft("\n\n".join(sentences), question.read, limit, [*question.warnings, *warnings], usage)
