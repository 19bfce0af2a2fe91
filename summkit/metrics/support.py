"""How well a document supports a sentence. Importing this loads no torch."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from unicodedata import normalize

from summkit.text import Candidates
from summkit.text.evidence import Evidence
from summkit.text.tokens import respaced, tokenize

DEFAULT_VERIFIER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
THRESHOLD = 0.5

# These four were chosen on CLIFF's validation split.
_NARROW_WORDS = 120
_WIDE_WORDS = 200
_CERTAIN = 0.9
_ODDS_IF_A_FACT_IS_MISSING = 0.1

_PREMISE_CHARACTERS = 1500
_PIECE = re.compile(r"\S.{0,599}(?<=\S)(?!\S)|\S{1,600}", re.DOTALL)


class Support:
    """Judges claims against one document of any length."""

    def __init__(self, document: Candidates, model: str | None = None, device: str = "auto") -> None:
        self.document = document
        self.model = model or DEFAULT_VERIFIER
        self.device = device

    def __call__(self, claims: Sequence[str]) -> list[float]:
        """Return each claim's support, from 0 to 1. One too long for the model has that of its weakest piece."""
        if not self.document.spans:
            return [0.0] * len(claims)
        pieces = [[] if _key(claim) in self._own else _pieces(claim) for claim in claims]
        judged = self._judged(list(dict.fromkeys(piece for each in pieces for piece in each)))
        found = [min(map(judged.__getitem__, each), default=1.0) for each in pieces]
        return [
            _with_odds(value, _ODDS_IF_A_FACT_IS_MISSING) if each and self.document.facts.missing([claim]) else value
            for claim, each, value in zip(claims, pieces, found, strict=True)
        ]

    def load(self) -> Callable[[Sequence[tuple[str, str]]], list[float]]:
        from summkit.metrics.entailment import load_entailment

        return load_entailment(self.model, self.device)

    def _judged(self, claims: Sequence[str]) -> dict[str, float]:
        """Judge each claim against the few sentences that have its words and, if they leave a doubt, against more."""
        if not claims:
            return {}
        entailment, evidence = self.load(), self._evidence
        narrow = {claim: self._premise(evidence.covering(claim), _NARROW_WORDS) for claim in claims}
        found = dict(zip(claims, entailment([(narrow[claim], claim) for claim in claims]), strict=True))
        wide = [(self._premise(evidence.around(each), _WIDE_WORDS), each) for each in claims if found[each] < _CERTAIN]
        wide = [(premise, claim) for premise, claim in wide if premise != narrow[claim]]
        for (_, claim), value in zip(wide, entailment(wide), strict=True):
            found[claim] = max(found[claim], value)
        return found

    def _premise(self, order: Sequence[int], words: int) -> str:
        sentences, chosen, characters = self._evidence.sentences, list[int](), _PREMISE_CHARACTERS
        for index in order:
            size = self.document.language.count_words(sentences[index])
            if not chosen or (size <= words and len(sentences[index]) <= characters):
                chosen.append(index)
                words, characters = words - size, characters - len(sentences[index])
        return " ".join(sentences[index] for index in sorted(chosen))

    @cached_property
    def _evidence(self) -> Evidence:
        pieces = [piece for sentence in self.document.sentences for piece in _pieces(sentence)]
        return Evidence(pieces, self.document.language)

    @cached_property
    def _own(self) -> set[str]:
        return set(map(_key, self.document.sentences))


def _key(sentence: str) -> str:
    return " ".join(tokenize(normalize("NFC", sentence)))


def _pieces(sentence: str) -> list[str]:
    """Cut a long sentence into pieces, respaced: the model takes a tokenized "£ 800" for something else."""
    return _PIECE.findall(respaced(normalize("NFC", sentence)))


def _with_odds(probability: float, factor: float) -> float:
    probability = min(probability, 0.999)  # Or a model that is sure of itself would outweigh any factor.
    return probability * factor / (probability * factor + 1 - probability)
