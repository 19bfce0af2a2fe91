"""Scoring sentences against a focus by its words and its meaning, and judging whether the best ones answer it."""

from collections.abc import Mapping
from functools import cached_property
from itertools import islice

import numpy as np

from summkit.summarizer.focus.models import Models
from summkit.summarizer.focus.network import Network
from summkit.summarizer.focus.similarity import MOST_SENTENCES, similarities
from summkit.summarizer.focus.words import find_focus, passage_means
from summkit.summarizer.selection import PATIENCE
from summkit.text import Candidates
from summkit.text.rules.completeness import Grade
from summkit.text.rules.focus_words import kind_of_answer

# These were chosen on the validation splits of QMSum, SQuALITY and NEWTS together.
_PASSAGE_MEANING = 0.25
_WITHOUT_WORDS = 0.05
_PASSAGE_LOGITS = 0.1
_PASSAGES, _PASSAGE_WORDS = 12, 80

# The rest were chosen on the validation half of benchmarks/focus_questions.txt. Scores are in the reranker's logits.
_OWN_MEANING, _NEAR_MEANING = 15, 10
_OWN_WORDS, _NEAR_WORDS = 7, 8
_RIGHT_KIND = 12
_TEMPERATURE = 5
_SHORTLIST, _FOR_THEIR_WORDS = 16, 4
_SURE = 2.5
"""From this logit of the reranker's, a sentence is an answer, and the reader is not asked."""
_REFUSED = -2.1
"""Below these log odds, the reader finds no answer."""
_UNRELATED, _UNRELATED_ELSEWHERE = 0.68, 0.87
"""Below this closeness, the document is on another subject. The multilingual model's cosines are higher."""
_BY_CHANCE = 0.03
"""How the best cosines grow with the logarithm of the number of sentences."""

_COMPARED, _READ = 3, 4
_LONGEST_SENTENCE, _LONGEST_CONTEXT = 600, 300  # In characters.


class Search:
    """One focus in one document. Without an embedder, only the words count."""

    def __init__(self, candidates: Candidates, headers: Mapping[int, int], focus: str, models: Models) -> None:
        self.candidates, self.headers, self.focus, self.models = candidates, headers, focus, models
        self.match, self.kind = find_focus(candidates, focus), kind_of_answer(focus) if models.is_english else None
        self.embedder = models.embedder()
        if self.embedder:
            texts = [" ".join(each.split()) for each in candidates.sentences]
            texts = [f"{texts[headers[n]]}: {text}" if n in headers else text for n, text in enumerate(texts)]
            self.cosines, unread = similarities(self.embedder, focus, texts, self.match.mixed)
            self.near = passage_means(candidates, self.cosines)
            if unread:
                read = f"the {MOST_SENTENCES:,} sentences nearest to the focus's words"
                models.warnings.append(f"Meaning was compared for {read}, and not for the other {unread:,}.")

    def as_subject(self) -> np.ndarray:
        """Return each sentence's relevance to a subject, on which a whole passage may dwell."""
        if not self.embedder:
            return self.match.relevance(self.match.mixed)
        meaning = np.exp(_PASSAGE_MEANING * (self.near - self.near.max()) / (self.near.std() + 1e-3))
        relevance = self.match.relevance((self.match.mixed + _WITHOUT_WORDS) * meaning)
        if reranker := self.models.reranker():
            relevance *= np.exp(_PASSAGE_LOGITS * self._passage_logits(reranker, relevance))
        return relevance / relevance.max()

    def as_question(self) -> np.ndarray:
        """Return each sentence's relevance to a question, which one sentence may answer."""
        best = self._scores[self.best[0]] if self.best else self._scores.max()
        return np.exp((self._scores - best).clip(max=0) / _TEMPERATURE)

    @cached_property
    def best(self) -> list[int]:
        """The sentences that are likeliest to answer, the best first."""
        return sorted(self._shortlist, key=lambda index: -self._scores[index])

    def has_subject(self) -> bool:
        """Tell whether the document speaks of the subject. With meaning, one word among several is too little."""
        if not self.embedder:
            return self.match.any_word
        found = len(self.match.words) - len(self.match.missing)
        return found >= min(len(self.match.words), 2) or self._is_close()

    def has_answer(self) -> bool:
        """Tell whether the best sentences answer the question."""
        best, sentences = self.best[:_READ], self.candidates.sentences
        has_kind = not self.kind or any(self.kind.search(sentences[index]) for index in best[:_COMPARED])
        if not self.embedder:
            return has_kind and 3 * self.match.together > len(self.match.words)
        if self._logits.max(initial=-np.inf) >= _SURE:
            return True
        if not self._is_close():
            return False
        if not (best and (reader := self.models.reader())):
            return has_kind
        read = sorted({*best, max(best[0] - 1, 0), min(best[0] + 1, len(sentences) - 1)})
        return reader.odds(self.focus, " ".join(map(self._text, read))) > _REFUSED

    def _is_close(self) -> bool:
        """Add up three cosines: the best sentence's, the best passage's, and that of the focus's worst matched word."""
        assert self.embedder
        lengths, language = self.candidates.term_counts.lengths, self.candidates.language
        said = sorted({word for index in self._shortlist[:_COMPARED] for word in language.words(self._text(index))})
        asked = self.embedder.embed([word.lower() for word in self.match.words] or [self.focus])
        worst = (asked @ self.embedder.embed(said).T).max(1).min() if said else 0
        # The vector of a very short sentence is near many things.
        closeness = (self.cosines * lengths / (lengths + 2)).max() + self.near.max() + worst
        least = _UNRELATED if self.models.is_english else _UNRELATED_ELSEWHERE
        return bool(closeness - _BY_CHANCE * np.log(len(lengths)) > least)

    def _passage_logits(self, reranker: Network, relevance: np.ndarray) -> np.ndarray:
        """Have the reranker read the best passages, and give each sentence the logits of those around it."""
        lengths = self.candidates.term_counts.lengths
        _, owners = np.unique((lengths.cumsum() - lengths) // _PASSAGE_WORDS, return_inverse=True)
        means = np.bincount(owners, relevance * lengths) / (np.bincount(owners, lengths) + 1)
        best = np.argsort(-means, kind="stable")[:_PASSAGES]
        texts = [" ".join(self.candidates.spoken(np.flatnonzero(owners == each).tolist())) for each in best]
        read = reranker.judge(self.focus, texts)
        logits = np.full(len(means), np.median(read))
        logits[best] = read
        return passage_means(self.candidates, logits[owners])

    def _text(self, index: int) -> str:
        """Return a sentence after its speaker's name, or a row after its table's header."""
        text = " ".join(self.candidates.labelled(index)[:_LONGEST_SENTENCE].split())
        return f"{self._text(self.headers[index])}: {text}" if index in self.headers else text

    def _can_answer(self, index: int) -> bool:
        grade, has_figure = self.candidates.checks.grade(index), any(map(str.isdigit, self._text(index)))
        return grade == Grade.WHOLE or (grade == Grade.LOOSE and self.candidates.word_count(index) + has_figure > 1)

    @cached_property
    def _first_scores(self) -> np.ndarray:
        if self.embedder:
            scores = _OWN_MEANING * self.cosines + _NEAR_MEANING * self.near
        else:
            scores = _OWN_WORDS * self.match.own + _NEAR_WORDS * self.match.passage
        if self.kind:  # A figure counts only in a sentence that is on the subject.
            for index in np.argsort(-scores)[:PATIENCE]:
                is_near = self.embedder or self.match.own[index]
                scores[index] += _RIGHT_KIND * bool(is_near and self.kind.search(self.candidates.sentences[index]))
        return scores

    @cached_property
    def _shortlist(self) -> list[int]:
        """The best distinct sentences that can be shown. The last few are chosen for having the focus's words."""
        found, by_words = dict[str, int](), self._first_scores + _OWN_MEANING * self.match.own
        for scores, count in ((self._first_scores, _SHORTLIST - _FOR_THEIR_WORDS), (by_words, _SHORTLIST)):
            for index in filter(self._can_answer, islice(map(int, np.argsort(-scores, kind="stable")), PATIENCE)):
                found.setdefault(self._text(index), index)
                if len(found) >= count:
                    break
        return list(found.values())

    @cached_property
    def _logits(self) -> np.ndarray:
        """The reranker's view of the shortlist: the mean for each sentence alone and after the one before it."""
        if not (self.embedder and self._shortlist and (reranker := self.models.reranker())):
            return np.zeros(0)
        texts = list(map(self._text, self._shortlist))
        texts += [f"{self._text(n - 1)[-_LONGEST_CONTEXT:] if n else ''} {self._text(n)}" for n in self._shortlist]
        return reranker.judge(self.focus, texts).reshape(2, -1).mean(0)

    @cached_property
    def _scores(self) -> np.ndarray:
        scores = self._first_scores.copy()
        if len(self._logits):
            scores[self._shortlist] += self._logits - self._logits.min()
        return scores
