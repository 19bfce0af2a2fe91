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
from summkit.summarizer.model import Traits
from summkit.summarizer.models.loading import load_summarizer
from summkit.summarizer.models.locations import locate_part
from summkit.summarizer.options import DEFAULT_SENTENCES
from summkit.summarizer.ranking import DEFAULT_METHOD
from summkit.summarizer.summary import Usage
from summkit.summarizer.writing.planning import Capacity, Draft, Job
from summkit.summarizer.writing.sources import SourceSelector
from summkit.summarizer.writing.writer import LONGEST_TOKEN, SENTENCE_WORDS, WORDS_A_TOKEN, WritingSummarizer
from summkit.text import Candidates, Language, Splitter

TOKEN_LIMIT = "its limit of tokens (model.max_tokens)"

_WORDS_A_DRAFT = 300
_COMPRESSION = 6
_TOKENS_A_WORD = 2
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


class Chat(WritingSummarizer):
    """`{length}` in `prompt` becomes "3 sentences" or "about 200 words". With a focus, `focus_prompt` follows it."""

    traits = Traits(readable=True)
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
        self.selector = (
            SourceSelector(load_summarizer(locate_part(extractor), device=device), extractor) if extractor else None
        )

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        if "{document}" in options["prompt"] + options["system"]:
            yield "the document always stands before the prompt, between <document> tags. Take {document} out."
        if "{focus}" in options["prompt"] + options["system"] or "{focus}" not in options["focus_prompt"]:
            yield "{focus} must be in focus_prompt, and only there."

    @abstractmethod
    def _count(self, text: str) -> int:
        """Its tokens."""

    def capacity(self) -> Capacity:
        reads = max(int(WORDS_A_TOKEN * self._room), 1)
        writes = min(_WORDS_A_DRAFT, reads // 2, (self.max_tokens or reads) // _TOKENS_A_WORD)
        return Capacity(max(writes, 1), reads, _COMPRESSION)

    def narrow(self, body: Candidates, length: Length) -> Candidates:
        return self._relevant(body, length, min(_LEAST_RELEVANT_TOKENS, self._room // 2), self._room, self._count)

    def _reply_tokens(self, job: Job, length: Length) -> int:
        words = job.words or SENTENCE_WORDS * min(length.sentences or DEFAULT_SENTENCES, len(job.candidates.spans))
        return self.max_tokens or job.candidates.language.subwords_per_word * words + _SPARE_TOKENS

    def _instructions(self, job: Job, length: Length) -> list[str]:
        focus = job.candidates.request.focus
        about = self.focus_prompt.replace("{focus}", prompting.as_data(focus)) if focus else ""
        asked = self.prompt.replace("{length}", prompting.length_in_words(job.words, length))
        return [asked, about, prompting.in_language(job.candidates.language) if self.system == prompting.SYSTEM else ""]

    def _question(self, job: Job, length: Length, room: int) -> Question:
        sentences, warnings = job.sentences_within(self.selector, int(WORDS_A_TOKEN * room), room, self._count)
        text = self._start(" ".join(word for sentence in sentences for word in sentence.split()), room)
        message = prompting.request(text, self._instructions(job, length))
        language = job.candidates.language
        return Question(
            message, self._reply_tokens(job, length), self._count(text), language.count_words(text), warnings, language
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
