"""What matters in a meeting or a thread of mails: proposals, decisions, and the things that are talked about."""

import numpy as np

from summkit.text import Candidates
from summkit.text.rules import cues, speech
from summkit.text.term_counts import TermCounts

_LAST_MAILS = 3
_FEWEST_WORDS = 4
_ARTICLES = frozenset({"the", "a", "an", "our", "of"})
_HESITATIONS = frozenset("uh um erm mm disfmarker vocalsound gap".split())
_MUSING = frozenset({"i", "my", "sorry", "you", "maybe", "if", "dunno", "probably", "might", "guess", "something"})
"""A sentence with one of these is seldom one that the whole group stands behind."""


def mails_of(thread: Candidates) -> np.ndarray:
    """Number each sentence by its mail, from 1."""
    return np.searchsorted([turn.start for turn in thread.turns], [start for start, _ in thread.spans], side="right")


def ending(thread: Candidates, worth: np.ndarray) -> int | None:
    """Return the sentence that says best where a thread ended: a late decision, or else the last mail's point."""
    mails = mails_of(thread)
    late = [n for n in np.flatnonzero(mails > mails[-1] - _LAST_MAILS).tolist() if thread.checks.is_usable(n)]
    telling = [n for n in late if len(speech.telling_words(thread.language.words(thread.sentences[n]))) > 2]
    replies = [n for n in telling if mails[n] > 1] or telling
    commitments = {n: cues.commitment(thread.sentences[n]) for n in replies}
    return max(replies, key=lambda n: worth[n] * (1 + commitments[n]) * 2.0 ** (mails[n] - mails[-1]), default=None)


def in_conversation(candidates: Candidates) -> np.ndarray:
    """Favour decisions and proposals, the mail that opened a thread and those that closed it, and fluent speech."""
    table, sentences = candidates.term_counts, candidates.sentences
    factors = 0.8 ** _stumbles(table) if candidates.is_talk else np.ones(len(sentences))
    if candidates.request:
        return factors
    factors *= by_commitment(candidates)
    if candidates.is_talk:
        factors[table.sentences_with(_MUSING)] *= 0.7
        factors[table.sentences_with({"we", "our"})] *= 1.2
    if candidates.is_thread:
        mails = mails_of(candidates)
        factors[[any(map(str.isdigit, each)) for each in sentences]] *= 1.5  # A plan has dates and sums.
        factors *= np.where(mails <= 1, 2.5, 1 + mails / max(mails[-1], 1) / 2)
    return factors


def by_commitment(candidates: Candidates) -> np.ndarray:
    """Return a factor for each sentence that favours proposals, and decisions more."""
    table, factors = candidates.term_counts, np.ones(len(candidates.spans))
    worded = table.sentences_with(cues.COMMITTING_WORDS)
    for index in worded[table.lengths[worded] > _FEWEST_WORDS].tolist():
        factors[index] = (1, 1.8, 5)[cues.commitment(candidates.sentences[index])]
    return factors


def after_articles(table: TermCounts) -> np.ndarray:
    """Return, for each term, the share of its mentions that follow "the" or the like. Those are the nouns."""
    is_article = np.array([word in _ARTICLES for word in table.words])[table.tokens]
    near = np.convolve(is_article, [0, 1, 0.5])[: len(is_article)]
    terms, size = table.word_terms[table.tokens], len(table.is_content)
    return (np.bincount(terms, near, size) + 0.3) / (np.bincount(terms, minlength=size) + 1)


def _stumbles(table: TermCounts) -> np.ndarray:
    """Count each sentence's hesitations, and the words that it says twice running."""
    stumbling = np.array([word in _HESITATIONS for word in table.words], dtype=bool)[table.tokens]
    stumbling[1:] |= table.tokens[1:] == table.tokens[:-1]
    stumbling[3:] |= (table.tokens[3:] == table.tokens[1:-2]) & (table.tokens[2:-1] == table.tokens[:-3])
    return np.bincount(np.arange(len(table.lengths)).repeat(table.lengths), stumbling, len(table.lengths))
