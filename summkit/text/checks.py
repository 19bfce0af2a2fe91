"""Checks of whether a sentence can be understood in an extract, away from its neighbours."""

import re
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Literal

from summkit.text.contradiction import contradict
from summkit.text.document import Role
from summkit.text.languages.base import Language
from summkit.text.rules import speech
from summkit.text.rules.completeness import Grade, has_formula, is_stock_phrase, is_title_case
from summkit.text.rules.cues import commitment
from summkit.text.rules.dangling_references import ANY, points_elsewhere
from summkit.text.rules.notices import is_notice
from summkit.text.splitting.base import Span
from summkit.text.turns import Turn, speaker_at, turn_at, with_speaker

Kind = Literal["prose", "list", "speech", "thread"]

EXAMINED = 5000
"""Past this many sentences of a ranking, none is checked ahead of need."""
LONGEST_CHAIN = 5

_CLOSED_SHARE = 0.4
"""With less of its prose in sentences that end on a stop, a document is made of phrases."""
_ENOUGH_SENTENCES = 15
_PHRASE_WORDS = 4
_OPENING_WORDS = 8
_MORE_WORDS = re.compile(r"(?<=\w) \w")
_CITED_AUTHORS = re.compile(r"\bet al ?\.\Z")
_LEADS_ON = re.compile(r"(?:…|\.\.\.|\b(?:should|must|will|can|may|are|is|includes?|including|by)|[(](?:or|and)[)])\Z")
_SHARED = 0.75
_SPOKEN_WORDS = 3


@dataclass(frozen=True)
class Outline:
    """Every sentence of a text, with its role."""

    text: str
    language: Language
    turns: Sequence[Turn]
    spans: Sequence[Span]
    sentences: Sequence[str]
    roles: Sequence[Role]
    cased: bool
    """Whether the writer starts sentences with a capital."""
    starts: list[int]
    """The sentences that start a line or a block."""


class SentenceChecks:
    """Judges the sentences that are at `origins` in an outline. Few ever come up, so each is judged on demand.

    For several documents, `pooled` has each sentence's own document's checks, and its number there. The `kind` of
    document decides what counts as whole. A notice does only if something was `asked`, since it may be the answer.
    """

    def __init__(
        self,
        outline: Outline,
        origins: Sequence[int],
        sentences: Sequence[str],
        eligible: Sequence[bool],
        pooled: Sequence[tuple["SentenceChecks", int]] = (),
        kind: Kind = "prose",
        asked: bool = False,
    ) -> None:
        self.outline, self.language, self.kind, self.asked = outline, outline.language, kind, asked
        self.origins, self.sentences, self.eligible, self.pooled = origins, sentences, eligible, pooled
        self._is_chat = kind == "speech" and len(outline.text) < speech.LONGEST_CHAT and not asked
        self._first = next((index for index, wanted in enumerate(eligible) if wanted), 0)
        self._grades: dict[int, Grade] = {}
        self._usable: dict[int, bool] = {}
        self._antecedents: dict[int, str | None] = {}
        self._words: dict[int, frozenset[str]] = {}

    def grade(self, index: int) -> Grade:
        """Grade a sentence as whole, loose or broken. Among bullets or turns, a phrase counts as whole."""
        if index not in self._grades:
            checks, own = self.pooled[index] if self.pooled else (None, index)
            self._grades[index] = checks.grade(own) if checks else self._grade(index)
        return self._grades[index]

    def is_usable(self, index: int) -> bool:
        """Tell whether it is whole, and refers to no figure, table or section. Only a chat's may be a question."""
        if index not in self._usable:
            sentence = self.sentences[index].rstrip("?？؟") if self._is_chat else self.sentences[index]
            self._usable[index] = self.grade(index) == Grade.WHOLE and not points_elsewhere(sentence)
        return self._usable[index]

    def antecedent(self, index: int) -> str | None:
        """Return what must come before it: None for nothing, "" for the previous sentence, or a word to mention."""
        if self.pooled:
            return self.pooled[index][0].antecedent(self.pooled[index][1])
        if index not in self._antecedents:
            rules = self.language.for_text(self.sentences[index])
            found = None if self._opens(index) else rules.antecedent(self.outline.text, *self.said(index))
            if found is not None and self.kind == "speech" and commitment(self.sentences[index]) == 2:
                found = None  # A decision is wanted even without what led to it.
            self._antecedents[index] = found
        return self._antecedents[index]

    def has_antecedent_in(self, index: int, taken: Collection[int]) -> bool:
        word = self.antecedent(index)
        if not word:
            return word is None or index - 1 in taken
        return any(word == ANY or word in self.content_words(each) for each in taken if each < index)

    def with_antecedents(self, index: int) -> range | None:
        """Return the sentence after those that it depends on, or None if it can't be understood even with them."""
        for first in range(index, max(index - LONGEST_CHAIN, -1), -1):
            if not self.is_usable(first):
                break
            if self.antecedent(first) is None:
                chain = range(first, index + 1)
                return chain if all(self.has_antecedent_in(each, chain) for each in chain) else None
        return None

    def content_words(self, index: int) -> frozenset[str]:
        if index not in self._words:
            rules = self.pooled[index][0].language if self.pooled else self.language
            self._words[index] = rules.content_words(self.sentences[index])
        return self._words[index]

    def repeats(self, index: int, others: Iterable[int]) -> list[int]:
        """Return those of the others that say nearly the same as it does."""
        ours, found = self.content_words(index), []
        for other in others:
            theirs = self._words.get(other) or self.content_words(other)
            if shared := len(ours & theirs) / _SHARED:
                alike = shared >= min(len(ours), len(theirs)) and 2 * shared >= max(len(ours), len(theirs))
                if alike and not contradict(self.sentences[index], self.sentences[other], self.language):
                    found.append(other)
        return found

    def without(self, barred: Collection[int], eligible: Sequence[bool]) -> "SentenceChecks":
        """Return a copy in which the barred sentences count as broken, so that none can depend on them."""
        checks = copy(self)
        vars(checks).update(eligible=eligible, _grades=self._grades | dict.fromkeys(barred, Grade.BROKEN), _usable={})
        return checks

    def inherit(self, whole: "SentenceChecks", kept: Sequence[int]) -> None:
        """Take over the verdicts of `whole`, of whose sentences these are the `kept` ones."""
        for place, index in enumerate(kept[:EXAMINED]):
            self._grades[place], self._antecedents[place] = whole.grade(index), whole.antecedent(index)
            if self._antecedents[place] == "" and (not place or kept[place - 1] != index - 1):
                self._usable[place] = False

    def _span(self, index: int) -> Span:
        return self.outline.spans[self.origins[index]]

    def _after_speaker(self, index: int) -> Span:
        start, end = self._span(index)
        turn = turn_at(self.outline.turns, start)
        return (max(start, turn.opening) if turn else start), end

    def _opens(self, index: int) -> bool:
        """Tell whether it needs no antecedent: it is the first, or a mail's opening or proposal."""
        if index <= self._first:
            return True
        if self.kind != "thread":
            return False
        turn, before = (turn_at(self.outline.turns, self._span(each)[0]) for each in (index, index - 1))
        return turn != before or commitment(self.sentences[index]) > 0 or self.grade(index - 1) != Grade.WHOLE

    def said(self, index: int) -> Span:
        """Return the sentence's span, in speech without the speaker's name and the words that take the floor."""
        if self.kind != "speech":
            return self._span(index)
        start, end = self._after_speaker(index)
        opener = speech.OPENER.match(self.outline.text, start, end)
        return (opener.end() if opener and opener.end() < end else min(start, end - 1)), end

    def _grade(self, index: int) -> Grade:
        found = self._grade_as_sentence(index)
        if found == Grade.BROKEN or not self._tells_nothing(index):
            return found
        return Grade.LOOSE if self.asked or self._is_chat else Grade.BROKEN

    def _tells_nothing(self, index: int) -> bool:
        """Recognize the debris of a formula or a quotation, a legal or procedural notice, and filler in speech."""
        sentence = self.sentences[index]
        if self.kind in ("speech", "thread") and self._is_filler(index):
            return True
        if self.kind == "prose" and self.language.code == "en" and self.outline.cased and is_title_case(sentence):
            return True
        if self._cuts_quotation(sentence) or has_formula(sentence, self.language.is_stop_word):
            return True
        return not self.asked and (is_notice(sentence) or speech.NOISE.search(sentence) is not None)

    def _cuts_quotation(self, sentence: str) -> bool:
        """Tell whether a quotation starts or ends inside it, but not both. Prose may have one at its edge."""
        inner = sentence if self.kind == "list" else sentence[1:-1]
        opens, closes = inner.count("“"), inner.count("”")
        return self.language.code == "en" and (opens > sentence.count("”") or closes > sentence.count("“"))

    def _is_filler(self, index: int) -> bool:
        """Tell whether it names no subject or, in a long talk, names little or only finishes another sentence."""
        said = self.outline.text[slice(*self.said(index))]
        words = len(speech.telling_words(self.language.words(said)))
        if self.kind == "thread" or self._is_chat or self.asked:
            return words < (2 if self.kind == "thread" and not self.asked else 1)
        is_cut = self._first_letter(index).islower() and self._speaks_in_capitals
        is_thin = words < _SPOKEN_WORDS and not (words and commitment(said) == 2)
        return is_thin or is_cut or speech.CONTINUES.match(said) is not None

    def _first_letter(self, index: int) -> str:
        return self.outline.text[slice(*self._after_speaker(index))].lstrip()[:1]

    @cached_property
    def _speaks_in_capitals(self) -> bool:
        firsts = list(map(self._first_letter, range(min(len(self.sentences), 100))))
        return sum(map(str.isupper, firsts)) > sum(map(str.islower, firsts))

    def _grade_as_sentence(self, index: int) -> Grade:
        sentence, language = self.sentences[index], self.language
        if not self.eligible[index] or is_stock_phrase(sentence):
            return Grade.BROKEN
        closed = language.ends_sentence(sentence)
        # Only a piece of run-on text, which has nothing better, ends in the middle of a line without a stop.
        if not closed and _MORE_WORDS.match(self.outline.text, self._span(index)[1]):
            return Grade.WHOLE
        found = language.for_text(sentence).grade(sentence, self.outline.cased, closed, language.count_words(sentence))
        if found == Grade.WHOLE and self._continues_previous(index):
            return Grade.BROKEN
        return Grade.WHOLE if found == Grade.LOOSE and self._counts_as_sentence(index) else found

    def _continues_previous(self, index: int) -> bool:
        """Tell whether it is the second half of a sentence. Without capitals, only a missing stop shows that."""
        if self.outline.cased or not index or not self.eligible[index - 1] or self._closed_share < _CLOSED_SHARE:
            return False
        speaker, before = speaker_at(self.outline.turns, self._span(index - 1)[0]), self.sentences[index - 1]
        if speaker != speaker_at(self.outline.turns, self._span(index)[0]):
            return False
        if _CITED_AUTHORS.search(before[-10:]):
            return True
        # After an opening phrase such as "in most cases", a whole clause follows.
        is_opening = before.endswith(",") or self.language.count_words(with_speaker(before, speaker)) <= _OPENING_WORDS
        return not (is_opening or self.language.ends_sentence(before))

    def _counts_as_sentence(self, index: int) -> bool:
        """Accept a phrase among phrases, and a last sentence whose stop the typist left off."""
        sentence, origin, outline = self.sentences[index], self.origins[index], self.outline
        if "://" in sentence:
            return False
        if self.kind == "list":
            return not _LEADS_ON.search(sentence, max(len(sentence) - 12, 0))
        if self.language.count_words(sentence) < _PHRASE_WORDS and self.language.can_count_words(sentence):
            return False
        if origin == len(outline.roles) - 1 > outline.starts[-1] and sentence[-1].isalpha():
            return True
        most = 1 - _CLOSED_SHARE if outline.roles[origin] in ("item", "turn") else _CLOSED_SHARE
        return self._closed_share < most and not sentence.endswith(("…", "..."))

    @cached_property
    def _closed_share(self) -> float:
        """The share of the prose that ends on a stop. It counts double where that makes enough sentences."""
        sentences = list(compress(self.sentences, self.eligible))
        closed = list(filter(self.language.ends_sentence, sentences))
        return sum(map(len, closed)) / (sum(map(len, sentences)) or 1) * (1 + (len(closed) >= _ENOUGH_SENTENCES))
