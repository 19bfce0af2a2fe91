"""The light summarizer."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from summkit.extractive.light.weights import Weights
from summkit.extractive.methods.coverage import Coverage
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import read_json
from summkit.summarizer import Length, Ranker
from summkit.summarizer.ranking import Ranking
from summkit.summarizer.selection import extract
from summkit.summarizer.summary import Summary
from summkit.text import Candidates
from summkit.text.languages.base import checked_language
from summkit.text.languages.choosing import ExpectedLanguage

LIGHT_FILE = "light.json"


@Ranker.register("light")
class Light(Ranker):
    """Learns from your summaries which words they have, and how many. Until it is trained, it is the default method.

    The default method also answers a focus and makes a digest for it, at the length that suited that method best.
    """

    traits = Coverage.traits

    def __init__(self, *, readable: bool = True, **common: Any) -> None:
        super().__init__(**common)
        self.traits = replace(self.traits, readable=readable)
        self.default = Coverage()
        self.weights: Weights | None = None
        self.words: int | None = None
        """The default method's limit, where the user sets none."""

    def stored(self, language: str | None) -> dict[str, Any]:
        return {"language": language, "words": self.words, "weights": self.weights and self.weights.to_json()}

    def restore(self, archive: Path) -> None:
        stored = read_json(archive / LIGHT_FILE)
        try:
            self.words = Length(words=stored["words"]).words
            self.weights = stored["weights"] and Weights.from_json(stored["weights"])
            if self.weights and stored["language"]:
                self.traits = replace(self.traits, language=ExpectedLanguage(checked_language(stored["language"])))
        except (LookupError, TypeError, ValueError) as error:
            raise SummkitError(f"{archive / LIGHT_FILE} is damaged: {error!r}.") from error

    def is_default_method(self) -> bool:
        return self.weights is None

    def score(self, candidates: Candidates) -> Sequence[float]:
        return self.rank([candidates], Length())[0].scores

    def rank(self, documents: Sequence[Candidates], length: Length) -> list[Ranking]:
        return [
            weights.rank(each, length) if (weights := self._weights_for(each)) else self.default.rank([each], length)[0]
            for each in documents
        ]

    def summarize_batch(self, documents: Sequence[Candidates], length: Length) -> list[Summary]:
        return [
            extract(each.but(is_book=False), weights.rank(each, length), length)
            if (weights := self._weights_for(each))
            else self.default.summarize_batch([each], self._usual(length))[0]
            for each in documents
        ]

    def narrow(self, candidates: Candidates, length: Length) -> Candidates:
        return self.default.narrow(candidates, self._usual(length))

    def _weights_for(self, candidates: Candidates) -> Weights | None:
        return None if candidates.request or candidates.members else self.weights

    def _usual(self, length: Length) -> Length:
        return Length(words=self.words) if length == Length() else length
