"""What the light model has learned, and the search for the best extract that it guides."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from summkit.extractive.light.gram_figures import gram_figures
from summkit.extractive.light.linear import Linear
from summkit.extractive.light.sentence_figures import sentence_figures
from summkit.extractive.light.stemmed import Stemmed
from summkit.extractive.methods.extract_search import ExtractSearch, Overlap, Room
from summkit.summarizer import Length
from summkit.summarizer.ranking import Ranking
from summkit.text import Candidates

_FEWEST_SENTENCES, _MOST_SENTENCES, _EXAMINED = 7, 100, 500
_SPARE = 3
"""The search chooses among this many times the sentences or the words that it needs."""
_BREVITY = 0.8
"""F1 is best for an extract that is longer than the reference. This shortens it, and costs next to nothing."""


@dataclass(frozen=True)
class LengthRule:
    """Predicts a summary's words as a power of its document's."""

    factor: float
    power: float

    def __call__(self, stemmed: Stemmed) -> float:
        return self.factor * (1 + len(stemmed.text.tokens)) ** self.power


@dataclass(frozen=True)
class Weights:
    """One model scores the sentences. From that, two give each word's and each bigram's chance of being wanted."""

    length: LengthRule
    sentences: Linear
    grams: tuple[Linear, ...]

    def rank(self, candidates: Candidates, length: Length) -> Ranking:
        """Rank first the extract with the best expected ROUGE, and then the other sentences by their scores."""
        stemmed = Stemmed.of(candidates)
        scores, words = self.sentences(sentence_figures(stemmed)), self.length(stemmed)
        room, taken = room_for(stemmed, scores, length, words), []
        if room.allowed:
            taken = ExtractSearch(self.overlaps(stemmed, scores, room)).within(room).best(room, chains=1)
        order = dict.fromkeys([*taken, *np.argsort(-scores, kind="stable").tolist()])
        is_final = bool(taken) and (room.free or len(taken) == length.sentences)
        return Ranking(list(order), np.exp(scores - scores.max()).tolist(), len(taken) or 1, is_final=is_final)

    def overlaps(self, stemmed: Stemmed, scores: np.ndarray, room: Room) -> list[Overlap]:
        words, found = self.length(stemmed), []
        tables = gram_figures(stemmed, scores, np.isfinite(room.costs), words)
        for order, (grams, model, (wanted, figures)) in enumerate(zip(stemmed.grams, self.grams, tables, strict=True)):
            chances = np.zeros(len(grams.numbers))
            chances[wanted] = 0.5 + np.tanh(model(figures) / 2) / 2  # The logistic function, without overflow.
            found.append(Overlap.of(grams, chances, max(_BREVITY * words - order, 0), weight=0.5))
        return found

    def to_json(self) -> dict[str, Any]:
        grams = [each.to_json() for each in self.grams]
        return {"length": vars(self.length), "sentences": self.sentences.to_json(), "grams": grams}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Weights":
        grams = tuple(map(Linear.from_json, stored["grams"]))
        return cls(LengthRule(**stored["length"]), Linear.from_json(stored["sentences"]), grams)


def room_for(stemmed: Stemmed, scores: np.ndarray, length: Length, words: float) -> Room:
    """Make the room of the search, for the best sentences that can stand in a summary of about that many `words`."""
    candidates, wanted = stemmed.candidates, list[int]()
    budget = length.budget(candidates)
    count = max(_FEWEST_SENTENCES, _SPARE * (length.sentences or 0))
    left = 0 if length.sentences else _SPARE * (words if budget is None else budget)
    ranked = np.argsort(-scores, kind="stable")
    for index in ranked[stemmed.eligible[ranked]][:_EXAMINED].tolist():
        fits = budget is None or candidates.word_count(index) <= budget
        if fits and (not candidates.outline or candidates.checks.is_usable(index)):
            wanted.append(index)
            left -= stemmed.text.lengths[index]
        if (len(wanted) >= count and left <= 0) or len(wanted) == _MOST_SENTENCES:
            break
    return Room.of(candidates, length, wanted, len(scores))
