"""A document's sentences, as a summarizer is given them."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import accumulate, chain, pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np

from summkit.runtime.errors import is_client, option
from summkit.text.checks import EXAMINED, Kind, Outline, SentenceChecks
from summkit.text.document import Document, Text, as_document, check_size
from summkit.text.languages.base import Language
from summkit.text.languages.choosing import ExpectedLanguage
from summkit.text.languages.english import ENGLISH
from summkit.text.request import Request
from summkit.text.rules.completeness import Grade
from summkit.text.rules.facts import Facts, ForeignFacts
from summkit.text.rules.speech import LONGEST_CHAT
from summkit.text.splitting.base import Span, Splitter, trimmed
from summkit.text.splitting.rules import SUMMARY_SPLITTER
from summkit.text.term_counts import TermCounts
from summkit.text.tokens import has_words
from summkit.text.turns import Turn, find_turns, speaker_at, with_speaker, within_turns

LIST_OF_TEXTS = (
    "The document is a list, so each item counts as one sentence, but these are whole articles or paragraphs."
)

_SAMPLED_ITEMS = 20
_SAMPLED_CHARACTERS = 3000


class Member(NamedTuple):
    """One of several documents whose sentences are pooled for a digest."""

    place: int  # In the list that was given.
    candidates: "Candidates"
    offset: int  # Where its text begins in the pool's.
    first: int  # The pool's number for its first candidate.
    first_origin: int  # The number of its first sentence in the pool's outline.


@dataclass(frozen=True)
class Candidates:
    """The sentences that a summary is made from. The whole document comes with them, so that offsets stay true.

    They start as all of a document's sentences. The pipeline then leaves out those that aren't prose, and those that
    don't bear on the request. Several documents are pooled into one `Candidates`.

    Attributes:
        document: The whole document. For a digest it is the joined text, without a title, and `members` has each.
        spans: Each sentence's start and end in the document's text.
        references: Reference summaries, where they are known. Only the oracle may read them.
        warnings: Notes on how the document was read, which its summary carries.
        request: What the reader asked for. `request.focus` is the question or subject, or None.
        language: The rules by which the document is read.
        turns: The speakers' turns, in a chat or a transcript.
        outline: All of the document's sentences with their roles. It is None if the text is taken as it is.
        origins: With an outline, each sentence's number in it.
        eligible: With an outline, whether each sentence may be picked. Headings are shown, but never picked.
        is_book: Whether the summary should draw on every part of the document.
        is_list: Whether the document is summarized by its items and headings, which then count as sentences.
        is_headed: Whether the title and the headings are shown beside the summary, as in an overview.
        relevance: How much each sentence bears on the request, from 0 to 1.
        answer: The number of a sentence that the request needs, and that is picked first.
        runners_up: The sentences that are picked after the answer, as far as they fit.
        members: The documents that were pooled, for a digest.
    """

    document: Document
    spans: Sequence[Span]
    references: Sequence[str] = ()
    warnings: Sequence[str] = ()
    _: KW_ONLY
    request: Request = field(default_factory=Request)
    language: Language = ENGLISH
    turns: Sequence[Turn] = field(default=None, repr=False, compare=False)  # type: ignore[arg-type]
    outline: Outline | None = field(default=None, repr=False)
    origins: Sequence[int] = ()
    eligible: Sequence[bool] = ()
    is_book: bool = False
    is_list: bool = False
    is_headed: bool = False
    relevance: np.ndarray | None = field(default=None, repr=False, compare=False)
    answer: int | None = None
    runners_up: Sequence[int] = ()
    members: Sequence[Member] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if self.turns is None:
            object.__setattr__(self, "turns", find_turns(self.document))

    @classmethod
    def split(
        cls,
        text: Text,
        splitter: Splitter = SUMMARY_SPLITTER,
        references: Sequence[str] = (),
        *,
        request: Request = Request(),
        language: Language | ExpectedLanguage = ENGLISH,
    ) -> "Candidates":
        """Split a document into all of its sentences. A language that the request names comes before `language`."""
        check_size(document := as_document(text), "The document")
        if request.language and isinstance(language, Language):
            language = ExpectedLanguage()
        warnings: list[str] = []
        if isinstance(language, ExpectedLanguage):
            language, warnings = language.choose(document, request.language)
        turns, items = find_turns(document), document.given_sentences
        if items is None:
            spans = within_turns(document.text, language.split(document.text, splitter), turns)
        else:
            starts = accumulate((len(item) + 1 for item in items), initial=0)
            spans = trimmed(document.text, ((start, after - 1) for start, after in pairwise(starts)))
            if _holds_texts(items, splitter, language):
                advice = f"name the column with {option('sources_field')}, or call summarize_together"
                advice = "give each a row of its own" if is_client() else advice
                warnings.append(f"{LIST_OF_TEXTS} For one digest of them, {advice}. Or else join them.")
        return cls(document, spans, references, warnings or (), request=request, language=language, turns=turns)

    @property
    def text(self) -> str:
        """The whole document's text."""
        return self.document.text

    @property
    def answers(self) -> list[int]:
        """The answer, if there is one, and its runners-up."""
        return [] if self.answer is None else [self.answer, *self.runners_up]

    @cached_property
    def sentences(self) -> list[str]:
        """The text of each sentence."""
        text = self.text
        return [text[start:end] for start, end in self.spans]

    @cached_property
    def term_counts(self) -> TermCounts:
        """How often each sentence has each term."""
        return TermCounts.of(self.sentences, self.language)

    @cached_property
    def checks(self) -> SentenceChecks:
        """Which sentences are whole, and which need another before them. This needs an outline."""
        assert self.outline
        pooled = [(each.candidates.checks, n) for each in self.members for n in range(len(each.candidates.spans))]
        kind: Kind = "thread" if self.is_thread else "speech" if self.is_speech else "list" if self.is_list else "prose"
        return SentenceChecks(
            self.outline, self.origins, self.sentences, self.eligible, pooled, kind, bool(self.request)
        )

    @cached_property
    def is_thread(self) -> bool:
        """Whether its turns are mails, in the order in which they were sent."""
        documents = [each.candidates.document for each in self.members] or [self.document]
        return bool(self.turns) and all(any(m.place.date and m.place.speaker for m in each.marks) for each in documents)

    @cached_property
    def is_speech(self) -> bool:
        """Whether it is a chat, a transcript or subtitles."""
        if self.document.marks and self.document.marks[-1].place.start_time is not None:
            return True
        return 2 * sum(turn.end - turn.start for turn in self.turns) > len(self.text) and not self.is_thread

    @property
    def is_talk(self) -> bool:
        """Whether it is speech that was recorded, or is longer than a chat."""
        return self.is_speech and (len(self.text) >= LONGEST_CHAT or bool(self.document.marks))

    @cached_property
    def facts(self) -> Facts | ForeignFacts:
        """The document's names and numbers, with its speakers', whose names subtitles keep out of the text."""
        return self.language.facts("\n".join([self.text, *{turn.speaker for turn in self.turns}]))

    def word_count(self, index: int) -> int:
        """Count the words that a sentence takes in a summary, its speaker's name included."""
        return self.language.count_words(self.labelled(index) if self.turns else self.sentences[index])

    def labelled(self, index: int) -> str:
        """Return a sentence after its speaker's name, if it has a speaker."""
        return with_speaker(self.sentences[index], speaker_at(self.turns, self.spans[index][0]))

    def spoken(self, indexes: Sequence[int] | None = None) -> list[str]:
        """Return those sentences, or all, for a model to read, with a name wherever the speaker changes."""
        indexes = range(len(self.spans)) if indexes is None else indexes
        speakers = [speaker_at(self.turns, self.spans[index][0]) for index in indexes]
        triples = zip(indexes, speakers, [None, *speakers], strict=False)
        return [self.sentences[n] if speaker == before else self.labelled(n) for n, speaker, before in triples]

    def as_prose(self) -> "Candidates":
        """Return these sentences as a document of their own, for a model that reads running text."""
        if not self.outline or len(self.spans) == len(self.outline.roles):
            return self
        prose = Candidates.split(self.spoken(), references=self.references, language=self.language)
        return replace(prose, request=self.request)

    def without_fragments(self, order: Sequence[int]) -> Sequence[int]:
        """Take headings and halves of sentences out of a ranking, unless it has nothing else."""
        if not self.outline:
            return order
        wanted = [index for index in order if self.eligible[index]]
        whole = [index for index in wanted[:EXAMINED] if self.checks.grade(index) != Grade.BROKEN] + wanted[EXAMINED:]
        return whole or [index for index in wanted if has_words(self.sentences[index])] or wanted

    def weighed(self, relevance: np.ndarray) -> "Candidates":
        """Add a relevance. A summary on one subject need not draw on the whole of a book."""
        return self.but(relevance=relevance if self.relevance is None else relevance * self.relevance, is_book=False)

    def without(self, barred: Collection[int]) -> "Candidates":
        """Bar some sentences from being picked. They are still read."""
        eligible = [wanted and index not in barred for index, wanted in enumerate(self.eligible)]
        return self.but(eligible=eligible, checks=self.checks.without(barred, eligible))

    def only(self, kept: Sequence[int]) -> "Candidates":
        """Keep some sentences, each still judged by the neighbours that it had."""
        subset = self.subset(kept)
        subset.checks.inherit(self.checks, kept)
        return subset

    def parts(self, sentences: int) -> list["Candidates"]:
        """Divide into equal parts, for a model that reads only so many sentences."""
        count = -(-len(self.spans) // sentences)
        ends = [number * len(self.spans) // count for number in range(count + 1)]
        return [self] if count == 1 else [self.subset(range(start, end)) for start, end in pairwise(ends)]

    def but(self, **changes: object) -> "Candidates":
        """Return a changed copy that, unlike one from `dataclasses.replace`, keeps the cached properties."""
        changed = copy(self)
        vars(changed).update(changes)
        return changed

    @cached_property
    def owners(self) -> np.ndarray:
        """In a pool, the number of each sentence's member."""
        return np.arange(len(self.members)).repeat([len(each.candidates.spans) for each in self.members])

    @cached_property
    def depths(self) -> np.ndarray:
        """How many sentences of its own document come before each one. In a pool, headings don't count."""
        if not self.members:
            return np.arange(len(self.spans))
        prose = np.fromiter(chain.from_iterable(each.candidates.eligible for each in self.members), bool)
        before = prose.cumsum() - prose
        return before - before[[each.first for each in self.members]][self.owners]

    def member_at(self, offset: int) -> Member:
        return self.members[bisect_right(self.members, offset, key=attrgetter("offset")) - 1]

    def sentence_at(self, offset: int) -> int:
        return bisect_right(self.spans, offset, key=itemgetter(0)) - 1

    def subset(self, kept: Sequence[int]) -> "Candidates":
        return replace(
            self,
            spans=[self.spans[index] for index in kept],
            origins=[self.origins[index] for index in kept],
            eligible=[self.eligible[index] for index in kept],
            relevance=None if self.relevance is None else self.relevance[list(kept)],
            answer=kept.index(self.answer) if self.answer is not None and self.answer in kept else None,
            runners_up=[kept.index(index) for index in self.runners_up if index in kept],
            is_book=False,
            members=(),
        )


def _holds_texts(items: Sequence[str], splitter: Splitter, language: Language) -> bool:
    """Tell whether the first items average two sentences or more. A split corpus has such an item only seldom."""
    sample = [item[:_SAMPLED_CHARACTERS] for item in items[:_SAMPLED_ITEMS] if item.strip()]
    return sum(len(language.split(item, splitter)) for item in sample) >= max(2 * len(sample), 3)
