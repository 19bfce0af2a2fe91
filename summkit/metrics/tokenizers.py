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
_ENOUGH_CHARACTERS = 400  # To believe a row's own language against that of the rest.


@dataclass(frozen=True)
class Tokenizer:
    """Chooses how ROUGE finds a row's words. `usual` is the language of most references, or of all if `fixed`."""

    name: TokenizerName = "english"
    usual: str = ENGLISH.code
    fixed: bool = False

    @classmethod
    def named(cls, typed: str, language: str | None = None) -> "Tokenizer":
        """Parse a tokenizer's name or a language's code. `language` is the documents', if the user gave it."""
        if (name := typed.lower()) not in get_args(TokenizerName):
            try:
                name, language = "auto", checked_language(typed)
            except SummkitError:
                raise SummkitError(
                    f"'{typed}' is not a tokenizer: choose auto, english or unicode, or give a language's code."
                ) from None
        return cls(name) if language in (None, "auto") else cls(name, language, fixed=True)  # type: ignore[arg-type]

    def seeing(self, rows: Iterable[Sequence[str]]) -> "Tokenizer":
        """Take the usual language from the first rows' references. A headline alone is too short to tell its own."""
        return self if self.fixed else replace(self, usual=common_code(map(_joined, islice(rows, SAMPLED_ROWS))))

    def language(self, references: Sequence[str]) -> Language:
        """Return a row's language. A stray row in Latin letters, such as XSum's in Welsh, is scored as the rest."""
        text, usual = _joined(references), self.usual.split(JOINER)
        if self.fixed:
            return language_of(self.usual)
        own = likeliest(text) or usual[0]
        believed = own in usual or (len(text) >= _ENOUGH_CHARACTERS and is_covered(own))
        return language_of(own if believed or (usual[0] == ENGLISH.code and not is_latin(text)) else usual[0])

    def words(self, language: Language) -> Words:
        return language if self.name == "auto" else self.name

    def rouge(self, prediction: str, references: Sequence[str]) -> dict[str, float]:
        """Return each measure's F1, from 0 to 1."""
        return rouge(prediction, references, self.language(references) if self.name == "auto" else self.name)


def _joined(references: Sequence[str]) -> str:
    return normalize("NFC", "\n".join(references))
