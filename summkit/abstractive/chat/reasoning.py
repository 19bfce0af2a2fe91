"""Telling a reasoning model's thoughts from its answer, and remembering how many tokens they take."""

import re
import threading

from summkit.abstractive.chat.client import Reply
from summkit.abstractive.chat.prompting import THINK_END, THINK_START

_OPENING_OF_THOUGHTS = re.compile(
    r"\W*(?:(?:okay|ok|alright|hm+|got it)[,.]|(?:first|so)\W+(?:the user|let|i|we)\b|(?:the|my) task is to\b"
    r"|(?:the user|let me|let['’]s|i need|we need|we are)\b[^.\n]*\b(?:summar|document)"
    r"|(?:here['’]s a )?thinking process|(?:好的?|嗯|首先)，(?:用户|我))",
    re.IGNORECASE,
)


class Reasoning:
    """What a server's replies have shown so far of how its model reasons. All threads share one."""

    def __init__(self) -> None:
        self.untagged: bool | None = None
        """Whether its thoughts come with no opening tag, as Qwen3's do. None until a reply shows it."""
        self.budget = 0
        """The limit of tokens that a reply has needed, because of the thoughts before it."""
        self._lock = threading.Lock()

    def observe(self, reply: Reply) -> None:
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

    def tagged(self, reply: Reply) -> str:
        """The reply's text, with an opening tag if it may have been cut off among its thoughts."""
        thinks = reply.is_cut and (self.untagged or _OPENING_OF_THOUGHTS.match(reply.text))
        return THINK_START + reply.text if thinks else reply.text
