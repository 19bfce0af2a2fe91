"""Finding the passages that a question or a subject is about, with no model."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from summkit.text import Candidates, Language
from summkit.text.term_counts import TermCounts

# These were chosen on the validation splits of QMSum, SQuALITY and NEWTS together.
_RADIUS = 1.5
"""A mention counts over this many words, times the root of the document's length: long texts dwell on a subject."""
_ONWARD = 1.3
"""A subject goes on after it is named for longer than it leads up to that."""
_SATURATION = 1.2
_OWN_SHARE = 0.3
_RELATED_SHARE = 0.5
_FEEDBACK_POWER = 4
_PRIOR_WORDS = 10
_LEAST_DENSITY = 0.1
_LEAST_FLOOR = 0.05
_FLOOR_SENTENCES = 40
_DOUBT = 22.0
_LENIENCE = 6
"""These two set how far missing words flatten the relevance. One of two hardly does, and eight of twelve do."""

_CELLS_A_RADIUS = 6
_RADII = 5
_PARAGRAPH_GAP = 30
_SECTION_RADII = 2
"""A new paragraph puts this many words between two sentences, and a heading this many radii."""
_INHERITED = 0.5
"""What a word of a heading, or a speaker's name, counts in each sentence under it."""


@dataclass(frozen=True)
class FocusMatch:
    """Where a document has a focus's words. The arrays have a value from 0 to 1 for each sentence."""

    own: np.ndarray
    """How well its own words match, which is about all that BM25 knows."""
    passage: np.ndarray
    """How well the words around it do."""
    related: np.ndarray
    """How much it has of the other words that go with those passages."""
    words: Sequence[str]
    missing: Sequence[str]
    together: int = 0
    """The most of the words that any three sentences in a row have."""

    @property
    def any_word(self) -> bool:
        return len(self.missing) < len(self.words)

    @property
    def mixed(self) -> np.ndarray:
        return _scaled(_matched(self.own, self.passage) + _RELATED_SHARE * self.related)

    def relevance(self, scores: np.ndarray) -> np.ndarray:
        """Scale scores to at most 1. The fewer of the focus's words the document has, the flatter the result is."""
        floor = _LEAST_FLOOR + _DOUBT * (len(self.missing) / (len(self.words) + _LENIENCE)) ** 2
        floor *= min(_FLOOR_SENTENCES / len(scores), 1)  # Or the rest of a long document would outweigh any passage.
        return (_scaled(scores) + floor) / (1 + floor)


def find_focus(candidates: Candidates, focus: str) -> FocusMatch:
    table, language = candidates.term_counts, candidates.language.for_text(focus)
    words = language.subject_words(focus)
    mentions = dict(zip(words, _mentions(candidates, words, language), strict=True))
    missing = [word for word, counts in mentions.items() if not counts.any()]
    own = passage = np.zeros(len(table.lengths))
    if len(missing) == len(words):
        return FocusMatch(own, passage, np.zeros_like(own), words, missing)
    places = _places(candidates, table.lengths)
    for counts in filter(np.any, mentions.values()):
        rarity, nearby = _rarity((counts > 0).sum(), len(counts)), _around(counts, places)
        own = own + rarity * counts.clip(max=1)
        passage = passage + rarity * nearby / (nearby + _SATURATION)
    own, passage = _scaled(own), _scaled(passage)
    together = sum(np.convolve(counts, np.ones(3)) > 0 for counts in mentions.values())
    related = _related(table, _matched(own, passage) ** _FEEDBACK_POWER)
    return FocusMatch(own, passage, related, words, missing, int(np.max(together)))


def passage_means(candidates: Candidates, values: np.ndarray) -> np.ndarray:
    """Average a value of each sentence over the words around that sentence."""
    lengths = candidates.term_counts.lengths + 1.0
    places = _places(candidates, candidates.term_counts.lengths)
    return _around(values * lengths, places) / _around(lengths, places)


def _matched(own: np.ndarray, passage: np.ndarray) -> np.ndarray:
    return _OWN_SHARE * own + (1 - _OWN_SHARE) * passage


def _mentions(candidates: Candidates, words: Sequence[str], language: Language) -> Iterator[np.ndarray]:
    """Yield, for each word, how often each sentence has it in any form."""
    table, sections, speakers = candidates.term_counts, _sections(candidates), _speakers(candidates)
    owners = np.arange(len(table.lengths)).repeat(table.lengths)
    for word, forms in zip(words, language.forms_of(words, table.words), strict=True):
        wanted = np.zeros(len(table.words), dtype=bool)
        wanted[forms] = True
        counts = np.bincount(owners[wanted[table.tokens]], minlength=len(table.lengths)).astype(float)
        if language.cuts_by_dictionary(word):
            counts = np.maximum(counts, [sentence.count(word) for sentence in candidates.sentences])
        if word != word.lower():
            counts *= [word in sentence for sentence in candidates.sentences]
        for heading, end in sections:
            if counts[heading]:
                counts[heading + 1 : end] += _INHERITED
        counts[speakers.get(word, [])] += _INHERITED
        yield counts


def _sections(candidates: Candidates) -> list[tuple[int, int]]:
    """Return each heading with the end of its section. One at the very start is the title of everything."""
    if not candidates.outline or "heading" not in (roles := candidates.outline.roles):
        return []
    headings = [index for index, origin in enumerate(candidates.origins) if roles[origin] == "heading"]
    ends = sorted({*headings, *_openings(candidates), len(candidates.spans)})
    return [] if headings == [0] else [(each, ends[bisect_right(ends, each)]) for each in headings]


def _openings(candidates: Candidates) -> list[int]:
    """Return the first sentence of each of several documents."""
    return [member.first for member in candidates.members] or [0]


def _speakers(candidates: Candidates) -> dict[str, list[int]]:
    """Map each word of a speaker's name to their sentences. Subtitles keep the names out of the text."""
    said: dict[str, list[int]] = {}
    for member in candidates.members:
        for word, own in _speakers(member.candidates).items():
            said.setdefault(word, []).extend(member.first + index for index in own)
    if any(mark.place.speaker for mark in candidates.document.marks):
        for index, span in enumerate(candidates.spans):
            for word in candidates.language.words(candidates.document.place(*span).speaker or ""):
                said.setdefault(word, []).append(index)
    return said


def _places(candidates: Candidates, lengths: np.ndarray) -> np.ndarray:
    """Return the position of each sentence's middle, in units of the radius."""
    openings, text, spans = _openings(candidates), candidates.text, candidates.spans
    radius = _RADIUS * max(lengths.sum() / len(openings), 1) ** 0.5
    gaps = np.zeros(len(lengths))
    gaps[1:] = [text.count("\n", end, start) > 1 for (_, end), (start, _) in pairwise(spans)]
    gaps *= _PARAGRAPH_GAP / radius
    gaps[[heading for heading, _ in _sections(candidates)]] = _SECTION_RADII
    gaps[openings[1:]] = _RADII + 1
    return (lengths.cumsum() - lengths / 2) / radius + gaps.cumsum()


def _around(counts: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Sum the mentions near each sentence, each fading with its distance. A grid makes that one convolution."""
    cells = (places * _CELLS_A_RADIUS).astype(np.int64)
    steps = np.arange(-_RADII * _CELLS_A_RADIUS, _RADII * _CELLS_A_RADIUS + 1) / _CELLS_A_RADIUS
    fading = np.exp(-np.maximum(steps / _ONWARD, -steps * _ONWARD))
    return np.convolve(np.bincount(cells, counts), fading)[cells + _RADII * _CELLS_A_RADIUS]


def _related(table: TermCounts, weights: np.ndarray) -> np.ndarray:
    """Score sentences by pseudo-relevance feedback: by the words that are typical of the weighted sentences."""
    sentences = table.by_term(np.ones(len(table.terms)))
    telling = table.by_term(weights[table.sentences]) / (sentences + 1) * _rarity(sentences, len(weights))
    telling *= table.is_content & (sentences > 1)
    density = table.by_sentence(telling[table.terms]) / (table.lengths + _PRIOR_WORDS)
    # Where the passage shares no word with the rest, what little there is must not be blown up.
    return density / max(density.max(), _LEAST_DENSITY)


def _rarity(having: np.ndarray, sentences: int) -> np.ndarray:
    """Return BM25's inverse document frequency."""
    return np.log((sentences + 1) / (having + 0.5))


def _scaled(values: np.ndarray) -> np.ndarray:
    return values / (values.max() or 1)
