"""Finding the passages that a question or a subject is about, with no model."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from summkit.text import Document, Language
from summkit.text.blocks import Structured
from summkit.text.body import Body
from summkit.text.digests.pool import Pool
from summkit.text.languages.letters import is_spaceless
from summkit.text.rules.questions import asks_for_all, subject_words
from summkit.text.rules.word_forms import forms_of
from summkit.text.term_counts import TermCounts

# These were chosen on the validation splits of QMSum, SQuALITY and NEWTS together.
_REACH = 1.5
"""In words, for each root of the document's words: a longer document stays longer on a subject."""
_ONWARD = 1.3
"""A subject goes on after it is named for longer than it leads up to that."""
_SATURATION = 1.2
_OWN_SHARE = 0.3
_KINDRED_SHARE = 0.5
_FEEDBACK_POWER = 4
_PRIOR_WORDS = 10
_LEAST_DENSITY = 0.1
_LEAST_FLOOR = 0.05
_FLOOR_SENTENCES = 40
_DOUBT = 6.0
_LENIENCE = 3
"""These two set how far missing words flatten the relevance. One of two hardly does, and eight of twelve do."""

_CELLS_A_REACH = 6
_REACHES = 5
_PARAGRAPH_GAP = 30
_SECTION_REACHES = 2
"""A new paragraph puts this many words between two sentences, and a heading this many reaches."""
_INHERITED = 0.5
"""What a word of a heading, or a speaker's name, counts in each sentence under it."""
_LISTED_WORDS = 6


@dataclass(frozen=True)
class Found:
    """The arrays have a value from 0 to 1 for each sentence. All are zero if the document has none of the words."""

    own: np.ndarray
    """How well its own words match, which is about all that BM25 knows."""
    passage: np.ndarray
    """How well the words around it do."""
    kindred: np.ndarray
    """How much it has of the other words that go with those passages."""
    words: Sequence[str]
    missing: Sequence[str]

    @property
    def touched(self) -> bool:
        return len(self.missing) < len(self.words)

    def relevance(self) -> np.ndarray:
        """The fewer of the focus's words the document has, the less their places prove, and the flatter this is."""
        mixed = _scaled(_matched(self.own, self.passage) + _KINDRED_SHARE * self.kindred)
        floor = _LEAST_FLOOR + _DOUBT * (len(self.missing) / (len(self.words) + _LENIENCE)) ** 2
        floor *= min(_FLOOR_SENTENCES / len(mixed), 1)  # Or the rest of a long document would outweigh any passage.
        return (mixed + floor) / (1 + floor)


def find_focus(document: Document, focus: str) -> Found:
    table = document.table if isinstance(document, Body) else TermCounts.of(document)
    language = document.language._of(focus)
    words = subject_words(focus, language)
    mentions = dict(zip(words, _mentions(document, table, words, language), strict=True))
    missing = [word for word, counts in mentions.items() if not counts.any()]
    if len(missing) == len(words):
        nothing = np.zeros(len(table.lengths))
        return Found(nothing, nothing, nothing, words, missing)
    own = passage = np.zeros(len(table.lengths))
    places = _places(document, table.lengths)
    for counts in filter(np.any, mentions.values()):
        rarity, nearby = _rarity((counts > 0).sum(), len(counts)), _around(counts, places)
        own = own + rarity * counts.clip(max=1)
        passage = passage + rarity * nearby / (nearby + _SATURATION)
    own, passage = _scaled(own), _scaled(passage)
    return Found(own, passage, _kindred(table, _matched(own, passage) ** _FEEDBACK_POWER), words, missing)


def doubts(found: Found, focus: str, learned: bool) -> Iterator[str]:
    """A model that has `learned` from queries may know more than their words."""
    listed = ", ".join(f"'{word}'" for word in found.missing[:_LISTED_WORDS])
    if len(found.missing) > _LISTED_WORDS:
        listed += f" or {len(found.missing) - _LISTED_WORDS} more of the focus's words"
    outcome = "the summary may be about something else" if learned else "this is a general summary, and no answer"
    if not found.words:
        if not asks_for_all(focus):  # Such as "What is the plot?", which a general summary answers.
            yield f"The focus has only common words, so {outcome}. Name a subject."
    elif not found.touched:
        yield f"The document's prose does not mention {listed}, so {outcome}. Try the document's own words."
    elif 2 * len(found.missing) >= len(found.words):
        yield f"The document's prose does not mention {listed}, so the summary may miss the focus."


def _matched(own: np.ndarray, passage: np.ndarray) -> np.ndarray:
    return _OWN_SHARE * own + (1 - _OWN_SHARE) * passage


def _mentions(document: Document, table: TermCounts, words: Sequence[str], language: Language) -> Iterator[np.ndarray]:
    """For each word, how often each sentence has it in any form."""
    owners = np.arange(len(table.lengths)).repeat(table.lengths)
    sections, speakers = _sections(document), _speakers(document)
    for word, forms in zip(words, forms_of(words, table.words, language), strict=True):
        wanted = np.zeros(len(table.words), dtype=bool)
        wanted[forms] = True
        counts = np.bincount(owners[wanted[table.tokens]], minlength=len(table.lengths)).astype(float)
        if is_spaceless(word) and not language.is_english:  # A dictionary may cut it otherwise in a sentence.
            counts = np.maximum(counts, [sentence.count(word) for sentence in document.sentences])
        if word != word.lower():
            counts *= [word in sentence for sentence in document.sentences]
        for heading, end in sections:
            if counts[heading]:
                counts[heading + 1 : end] += _INHERITED
        counts[speakers.get(word, [])] += _INHERITED
        yield counts


def _sections(document: Document) -> list[tuple[int, int]]:
    """Each heading, and where the next one is. One at the very start is the title of everything."""
    if not isinstance(document, Body) or "heading" not in (roles := document.outline.roles):
        return []
    headings = [index for index, origin in enumerate(document.origins) if roles[origin] == "heading"]
    ends = sorted({*headings, *_openings(document), len(document.spans)})
    return [] if headings == [0] else [(each, ends[bisect_right(ends, each)]) for each in headings]


def _openings(document: Document) -> list[int]:
    """The first sentence of each of several documents."""
    return [member.first for member in document.members] if isinstance(document, Pool) else [0]


def _speakers(document: Document) -> dict[str, list[int]]:
    """For each word of a speaker's name, what they say. Subtitles keep the names out of the text."""
    said: dict[str, list[int]] = {}
    for member in document.members if isinstance(document, Pool) else ():
        for word, own in _speakers(member.body).items():
            said.setdefault(word, []).extend(member.first + index for index in own)
    if isinstance(text := document.text, Structured) and any(mark.place.speaker for mark in text.marks):
        for index, span in enumerate(document.spans):
            for word in document.language._words(text.place(*span).speaker or ""):
                said.setdefault(word, []).append(index)
    return said


def _places(document: Document, lengths: np.ndarray) -> np.ndarray:
    """Of each sentence's middle, in reaches."""
    openings, text, spans = _openings(document), document.text, document.spans
    reach = _REACH * max(lengths.sum() / len(openings), 1) ** 0.5
    gaps = np.zeros(len(lengths))
    gaps[1:] = [text.count("\n", end, start) > 1 for (_, end), (start, _) in pairwise(spans)]
    gaps *= _PARAGRAPH_GAP / reach
    gaps[[heading for heading, _ in _sections(document)]] = _SECTION_REACHES
    gaps[openings[1:]] = _REACHES + 1
    return (lengths.cumsum() - lengths / 2) / reach + gaps.cumsum()


def _around(counts: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The mentions near each sentence, each fading with its distance. A grid makes that one convolution."""
    cells = (places * _CELLS_A_REACH).astype(np.int64)
    steps = np.arange(-_REACHES * _CELLS_A_REACH, _REACHES * _CELLS_A_REACH + 1) / _CELLS_A_REACH
    fading = np.exp(-np.maximum(steps / _ONWARD, -steps * _ONWARD))
    return np.convolve(np.bincount(cells, counts), fading)[cells + _REACHES * _CELLS_A_REACH]


def _kindred(table: TermCounts, weights: np.ndarray) -> np.ndarray:
    """Pseudo-relevance feedback: a word tells of the subject as far as its sentences are those with weight."""
    sentences = table.by_term(np.ones(len(table.terms)))
    telling = table.by_term(weights[table.sentences]) / (sentences + 1) * _rarity(sentences, len(weights))
    telling *= table.is_content & (sentences > 1)
    density = table.by_sentence(telling[table.terms]) / (table.lengths + _PRIOR_WORDS)
    # Where the passage shares no word with the rest, what little there is must not be blown up.
    return density / max(density.max(), _LEAST_DENSITY)


def _rarity(having: np.ndarray, sentences: int) -> np.ndarray:
    """BM25's inverse document frequency."""
    return np.log((sentences + 1) / (having + 0.5))


def _scaled(values: np.ndarray) -> np.ndarray:
    return values / (values.max() or 1)
