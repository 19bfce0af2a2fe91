"""Turning a chat model's reply into plain sentences, and telling its thoughts from its answer."""

import re
import threading
from typing import NamedTuple

from summkit.summarizer.summary import Usage
from summkit.text import Candidates, Language
from summkit.text.languages.english import ENGLISH

THINK_START, THINK_END = "<think>", "</think>"

_THOUGHTS = re.compile(rf"\A.*{THINK_END}|{THINK_START}.*\Z", re.DOTALL)
_OPENING_OF_THOUGHTS = re.compile(
    r"\W*(?:(?:okay|ok|alright|hm+|got it)[,.]|(?:first|so)\W+(?:the user|let|i|we)\b|(?:the|my) task is to\b"
    r"|(?:the user|let me|let['’]s|i need|we need|we are)\b[^.\n]*\b(?:summar|document)"
    r"|(?:here['’]s a )?thinking process|(?:好的?|嗯|首先)，(?:用户|我))",
    re.IGNORECASE,
)
_OWN_TAGS = re.compile(r"</?(?:document|summary|p)>", re.IGNORECASE)
_PREAMBLE = re.compile(
    r"\A\s*(?:(?:sure|certainly|of course|okay)[!.](?!\S)\s*|(?:sure|okay), (?=here))?"
    r"(?:here(?:['’]s| is| are)\b[^:.\n]*\b(?:summary|overview|points|abstract|document)\b[^:.\n]*:\**)?",
    re.IGNORECASE,
)
_NOT_PROSE = re.compile(r"#{1,6} .*|```\w*|[-*_=]{3,}|\*\*[^*.]+\*\*:?|\W*(?:summary|(?:key|main) points)\W*", re.I)
_LINE_OPENING = re.compile(r"\A(?:[-*+•] |\d{1,2}[.)] |\W{0,2}summary\W{0,2}:\W{0,2} )\s*", re.IGNORECASE)
_EMPHASIS = re.compile(r"\*\*(\S.*?)\*\*")
_OFFER = re.compile(r"(?:let me know if|i hope th(?:is|at) helps|would you like (?:me|a))\b", re.IGNORECASE)


def without_thoughts(reply: str) -> str:
    return _THOUGHTS.sub("", reply)


def plain_sentences(reply: str, language: Language = ENGLISH) -> list[str]:
    """Return a reply's sentences without thoughts, Markdown, remarks to the user and repeats."""
    lines = map(str.strip, _PREAMBLE.sub("", _OWN_TAGS.sub("", without_thoughts(reply))).splitlines())
    prose = (_EMPHASIS.sub(r"\1", _LINE_OPENING.sub("", line)) for line in lines if not _NOT_PROSE.fullmatch(line))
    sentences = (each for line in prose for each in Candidates.split(line, language=language).sentences)
    return [each for each in dict.fromkeys(sentences) if any(map(str.isalnum, each)) and not _OFFER.match(each)]


class Completion(NamedTuple):
    """A model's reply. `refusal` says why its server would not answer this message, though it answers others."""

    text: str
    finish_reason: str | None
    usage: Usage | None
    refusal: str = ""

    @property
    def is_cut(self) -> bool:
        return self.finish_reason in ("length", "content_filter")


class Reasoning:
    """What a server's replies have shown so far of how its model reasons. All threads share one."""

    def __init__(self) -> None:
        self.untagged: bool | None = None
        """Whether its thoughts come with no opening tag, as Qwen3's do. None until a reply shows it."""
        self.budget = 0
        """The limit of tokens that a reply has needed, because of the thoughts before it."""
        self._lock = threading.Lock()

    def observe(self, reply: Completion) -> None:
        if THINK_END in reply.text and THINK_START not in reply.text:
            self.settle(untagged=True)
        elif not (reply.is_cut and reply.text) or THINK_START in reply.text:
            self.settle(untagged=False)

    def settle(self, untagged: bool) -> None:
        with self._lock:
            self.untagged = self.untagged or untagged

    def raise_budget(self, tokens: int) -> None:
        with self._lock:
            self.budget = max(self.budget, tokens)

    def tagged(self, reply: Completion) -> str:
        """Return the reply's text, with an opening tag if it may have been cut off among its thoughts."""
        thinks = reply.is_cut and (self.untagged or _OPENING_OF_THOUGHTS.match(reply.text))
        return THINK_START + reply.text if thinks else reply.text
