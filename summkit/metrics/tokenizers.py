"""Choosing ROUGE's tokenizer for each row. Only the references decide, so that all systems get the same one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, get_args
from unicodedata import normalize

from summkit.metrics.rouge import Words, rouge
from summkit.runtime.errors import SummkitError
from summkit.text import Language
from summkit.text.languages.base import checked_language, is_covered, language_of
from summkit.text.languages.choosing import common_code
from summkit.text.languages.codes import JOINER
from summkit.text.languages.detection import is_latin, likeliest
from summkit.text.languages.english import ENGLISH

TokenizerName = Literal["english", "unicode", "auto"]

SAMPLED_ROWS = 200
_SURE_ALONE = 400
"""In characters. From these on, a row's references are believed against the rest."""


@dataclass(frozen=True)
class Tokenizer:
    name: TokenizerName = "english"
    usual: str = ENGLISH.code
    """The language of most references, or several that are joined."""
    fixed: bool = False
    """Whether every row is taken to be in it."""

    @classmethod
    def named(cls, typed: str, language: str | None = None) -> "Tokenizer":
        """`typed` is also a language's code. `language` is what the user said that the documents are in."""
        if (name := typed.lower()) not in get_args(TokenizerName):
            try:
                name, language = "auto", checked_language(typed)
            except SummkitError:
                raise SummkitError(
                    f"'{typed}' is not a tokenizer: choose auto, english or unicode, or give a language's code."
                ) from None
        return cls(name) if language in (None, "auto") else cls(name, language, fixed=True)  # type: ignore[arg-type]

    def seeing(self, rows: Iterable[Sequence[str]]) -> "Tokenizer":
        """Given the references of the first rows. A headline alone is too short to tell its language."""
        return self if self.fixed else replace(self, usual=common_code(map(_joined, islice(rows, SAMPLED_ROWS))))

    def language(self, references: Sequence[str]) -> Language:
        """A stray row in Latin letters, such as XSum's in Welsh, is scored as the rest are."""
        text, usual = _joined(references), self.usual.split(JOINER)
        if self.fixed:
            return language_of(self.usual)
        own = likeliest(text) or usual[0]
        believed = own in usual or (len(text) >= _SURE_ALONE and is_covered(own))
        return language_of(own if believed or (usual[0] == ENGLISH.code and not is_latin(text)) else usual[0])

    def words(self, language: Language) -> Words:
        return language if self.name == "auto" else self.name

    def rouge(self, prediction: str, references: Sequence[str]) -> dict[str, float]:
        """Each measure's F1, from 0 to 1."""
        return rouge(prediction, references, self.language(references) if self.name == "auto" else self.name)


def _joined(references: Sequence[str]) -> str:
    return normalize("NFC", "\n".join(references))
