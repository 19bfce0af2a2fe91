"""Choosing, without a model, the sentence that says what a section is about."""

import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from summkit.text import Candidates
from summkit.text.letters import is_spaceless

_EXAMINED = 40
_COLUMNS = 180
"""A longer sentence takes more than two lines of a terminal."""
_FEWEST_WORDS = 9
_HEADING_WORTH = 0.6
_IF_IT_DANGLES = 0.4
_IF_SAID_ALREADY = 0.25
_IF_NO_STATEMENT = 0.4
_IF_IT_INTRODUCES = 2
_INTRODUCES = re.compile(r"(?:In t|T)his (?:chapter|section|part|appendix|lesson)\b")
_CLUTTER = re.compile(
    r"[^\w\s,.'’‘\"“”«»:;!?%$€£&–—\-\u0300-\u0eff\u3001-\u303f\uff01-\uff1f]|_|\d+|\b[b-hj-xz]\b(?<!['’].)"
)


def best_sentences(
    prose: Candidates, parts: Sequence[range], headings: Sequence[str], scores: np.ndarray, said: Collection[int]
) -> Iterator[tuple[int, float] | None]:
    """Yield each part's best sentence with its merit from 0 to 1, or None if it has no whole one.

    `scores` are the sentences' worth for the whole document's summary, which has `said` some of them.
    """
    table, taken = prose.term_counts, list(said)
    edges = [table.sentences.searchsorted([part.start, part.stop]) for part in parts]
    counts = np.array([np.bincount(table.terms[a:b], minlength=len(table.is_content)) for a, b in edges], float)
    counts *= table.is_content
    counts[:, table.terms_of(prose.language.filler_words)] = 0
    # A term tells of a part if the part has it often, and has much of what the document has of it.
    worths = np.log1p(counts) * np.sqrt(counts / (counts.sum(axis=0) + 1))
    terms = dict(zip(table.words, table.word_terms.tolist(), strict=True))
    for part, heading, worth, (first, after) in zip(parts, headings, worths, edges, strict=True):
        named = [terms[word] for word in prose.language.words(heading) if word in terms]
        worth[named] += _HEADING_WORTH * worth.max(initial=0) * table.is_content[named]
        sums = np.bincount(table.sentences[first:after] - part.start, worth[table.terms[first:after]], len(part))
        merits = sums * _priors(prose, part) * scores[part.start : part.stop] ** 0.3
        best, most = None, 0.0
        for place in np.argsort(-merits, kind="stable")[:_EXAMINED].tolist():
            if merits[place] <= most:
                break
            if (merit := merits[place] * _fitness(prose, part[place], taken)) > most:
                best, most = part[place], merit
        taken += [] if best is None else [best]
        yield None if best is None else (best, float(most / merits.max()))


def plainness(text: str) -> float:
    """Return 1 for plain words, and less the more of the text is symbols, numbers, brackets and lone letters."""
    return 0.5 ** (30 * len(_CLUTTER.findall(text)) / (len(text) * (1 + is_spaceless(text))))


def _priors(prose: Candidates, part: range) -> np.ndarray:
    """Return a factor for each sentence, which favours the part's opening and a length of a line or two."""
    if not part:
        return np.zeros(0)
    sentences, eligible = prose.sentences[part.start : part.stop], np.array(prose.eligible[part.start : part.stop])
    words = prose.term_counts.lengths[part.start : part.stop]
    columns = np.fromiter(map(len, sentences), float, len(part)) * (1 + is_spaceless(sentences[-1]))
    # Only under a heading does a writer open with the subject.
    opening = 1 + (0.2 if eligible[0] else 1.5) / np.maximum(eligible.cumsum(), 1)
    opening[:_EXAMINED] *= [_IF_IT_INTRODUCES if _INTRODUCES.match(each) else 1 for each in sentences[:_EXAMINED]]
    length = np.minimum(_COLUMNS / columns, 1) ** 2 * np.minimum(words / _FEWEST_WORDS, 1) / np.sqrt(words + 8)
    return eligible * opening * length


def _fitness(prose: Candidates, index: int, taken: Sequence[int]) -> float:
    """Return a factor from 0 to 1 for how well a sentence reads alone, and says something new."""
    checks, sentence = prose.checks, prose.sentences[index]
    if not checks.is_usable(index):
        return 0
    is_statement = prose.language.ends_sentence(sentence) and not sentence.endswith(("?", "？"))
    fitness = plainness(sentence) * (1 if is_statement else _IF_NO_STATEMENT)
    fitness *= 1 if checks.antecedent(index) is None else _IF_IT_DANGLES
    return fitness * (_IF_SAID_ALREADY if checks.repeats(index, taken) else 1)
