"""Where writers and speakers put their point: what the default method knows besides the counts of words."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import compress, count, islice, pairwise

import numpy as np

from summkit.extractive.methods.conversation import by_commitment, in_conversation, mails_of
from summkit.text import Candidates
from summkit.text.document import HEADINGS
from summkit.text.rules import cues
from summkit.text.structure.outline import SUMMING_UP, chapters
from summkit.text.structure.sections import sections
from summkit.text.structure.titles import title_of

_SUMMARY_HEADING = re.compile(rf"[\W\d]*(?:{SUMMING_UP})\W*\Z", re.IGNORECASE)
_FINDINGS_HEADING = re.compile(
    r"(?i)\b(?:conclu[ds]|summary|take-? ?(?:aways?|home)|findings|highlights"
    r"|recommendations|lessons learn|key points|fazit|the ask|objectives|purpose|notable|new features)"
)
_DISCLAIMER_HEADING = re.compile(r"(?i)forward.?looking|safe harbou?r|disclaimer|cautionary|non-gaap|重要提示")
_SUMMARY_SENTENCES = 10
_OPENING, _BOOK_OPENING = 30, 120
"""A document says what it is within so many sentences, and within its first third."""
_DEFINING, _FEWEST_WORDS = 12, 7
_DEFINITION = re.compile(
    r"(?:The |An? )?([^,.:;()]{2,60}?)(?: \([^()]*\))? (?:is|are|was|ist|est|es|é|è) (?:an?|the|eine?|une?|una|uma?) "
)
_MOST_PARTS, _PARTS_OF_A_TALK = 12, 4


def statement_of_purpose(candidates: Candidates) -> int | None:
    """Return the early sentence in which the document defines its subject, or says what it is for."""
    reach = _BOOK_OPENING if candidates.is_book and candidates.document.blocks else _OPENING
    reach = min(reach, max(len(candidates.spans) // 3, _DEFINING))
    opening, checks = list(islice(compress(count(), candidates.eligible), reach)), candidates.checks

    if candidates.is_speech and not candidates.is_talk:
        return None
    if candidates.is_speech:  # A chair says it several times, and most fully when the business begins.
        said = (n for n in opening if cues.states_purpose(candidates.text[slice(*checks.said(n))], False, True))
        return max(filter(checks.is_usable, said), key=candidates.word_count, default=None)
    stating = (n for n in opening if cues.states_purpose(candidates.sentences[n], n == opening[0], False))
    if candidates.is_book:  # There a chapter speaks only for itself.
        stating = (n for n in stating if "chapter" not in candidates.sentences[n][:20])
    found = merge(_definitions(candidates, opening), stating)
    # After a heading, "This file" can only be the document itself.
    alone = (n for n in found if checks.antecedent(n) != "" or not candidates.eligible[n - 1])
    return next((n for n in alone if checks.is_usable(n) and candidates.term_counts.lengths[n] >= _FEWEST_WORDS), None)


def emphasis(candidates: Candidates) -> np.ndarray:
    """Return a factor for each sentence."""
    if candidates.is_thread or candidates.is_speech:
        return in_conversation(candidates)
    factors, sentences = _by_structure(candidates), candidates.sentences
    factors[list(compress(count(), map(cues.sums_up, sentences)))] *= 1.6 if candidates.document.blocks else 1.15
    if candidates.document.blocks:
        factors[list(compress(count(), map(cues.is_aside, sentences)))] *= 0.5
    if candidates.is_list and candidates.document.is_slides:  # Names, labels and run-on lines show by their capitals.
        factors[[sum(map(str.islower, each.split())) < 2 or each[0].islower() for each in sentences]] *= 0.5
    if cues.MINUTES.search(candidates.document.title or "") and not candidates.request:
        factors *= by_commitment(candidates)
    if (purpose := candidates.answer) is not None and not candidates.request:  # What follows it goes on with it.
        assert candidates.outline
        starts, origin = [*candidates.outline.starts, len(candidates.outline.roles)], candidates.origins[purpose]
        rest = min(starts[bisect_right(starts, origin)] - origin, _SUMMARY_SENTENCES)
        factors[purpose : purpose + rest] *= 2 if candidates.document.blocks else 1.5
    return factors


def parts_of(candidates: Candidates) -> np.ndarray:
    """Number each sentence by its main section or its mail. Part 0 is the lead or the abstract, which is on all."""
    if candidates.is_thread:
        return mails_of(candidates)
    starts = np.array([start for start, _ in candidates.spans])
    if candidates.is_speech:
        return 1 + np.arange(len(starts)) * _PARTS_OF_A_TALK // len(starts)
    outline = candidates.outline
    assert outline
    if candidates.document.blocks:
        edges = [each.start for each in sections(candidates, _MOST_PARTS)]
    else:  # Plain text seldom shows its headings' levels, and looking for them takes a tenth of the time.
        edges = [outline.spans[n][0] for n in outline.starts if outline.roles[n] in HEADINGS]
    first = next(compress(starts, candidates.eligible), 0)
    return np.searchsorted([edge for edge in edges if edge > first], starts, side="right")


def _definitions(candidates: Candidates, opening: Sequence[int]) -> Iterator[int]:
    """Yield sentences such as "Rust is a language": a file's first, or an early one whose subject is in the title."""
    if (own := candidates.document.title) and opening and candidates.sentences[opening[0]].startswith(own):
        yield opening[0]
    for place, index in enumerate(opening[: _DEFINING if candidates.document.blocks else 2]):
        if index != opening[0] + place and _SUMMARY_HEADING.match(candidates.sentences[opening[0] - 1]):
            return  # After the abstract, a definition is background.
        if found := _DEFINITION.match(candidates.sentences[index]):
            subject, title = candidates.language.content_words(found[1]), title_of(candidates)
            is_first = index == opening[0] and candidates.document.blocks and not candidates.is_list
            if subject and (is_first or (title and subject <= candidates.language.content_words(title.text))):
                yield index


def _by_structure(candidates: Candidates) -> np.ndarray:
    """Writers put the point first, and a first sentence seldom needs another."""
    outline = candidates.outline
    assert outline
    factors, headings, sentences = np.ones(len(outline.roles)), [], outline.sentences
    for index in outline.starts:
        if outline.roles[index] == "item":
            factors[index] = 1.6 if candidates.is_list else 0.85
        elif outline.roles[index] in HEADINGS:
            headings.append(index)
    for heading in headings:
        factors[heading + 1 : heading + 2] *= 1.05  # It opens a section.
        factors[heading] *= 1.5 if candidates.document.is_slides else 1
    first = next(compress(candidates.origins, candidates.eligible), 0)
    if candidates.is_list and outline.roles[first] == "body":
        factors[first] *= 2  # It introduces the list.
    has_summary = False
    for heading, after in pairwise([*headings, len(factors)]):
        opening = slice(heading + 1, min(after, heading + 1 + _SUMMARY_SENTENCES))
        is_early = heading <= max(len(factors) / 4, _SUMMARY_SENTENCES)
        if is_early and not has_summary and after > heading + 1 and _SUMMARY_HEADING.match(sentences[heading]):
            factors[opening] *= 1.8
            has_summary = True
        elif _DISCLAIMER_HEADING.search(sentences[heading], 0, 60) and heading:
            factors[heading:after] *= 0.1
        elif _FINDINGS_HEADING.search(sentences[heading], 0, 40):
            factors[opening] *= 2.5 if candidates.is_list else 1.2
    if candidates.is_book:  # A sentence must stand alone among others from far away. Openings do that best.
        factors[[not candidates.language.may_have_verb(sentence) for sentence in sentences]] *= 0.6
        factors *= (1 + _since(headings, len(factors))) ** -0.1  # The opening of a section,
        factors *= 1 + 1 / (1 + _since(chapters(outline), len(factors)) / 8)  # of a chapter,
        factors[outline.starts] *= 1.2  # of a paragraph,
        factors[list(islice(compress(candidates.origins, candidates.eligible), 30))] *= 1.5  # and of the book.
    return factors if len(candidates.spans) == len(factors) else factors[candidates.origins]


def _since(marks: list[int], size: int) -> np.ndarray:
    """Return, for each sentence, how far back the last of the marks is."""
    places, starts = np.arange(size), np.array([0, *marks])
    return places - starts[np.searchsorted(starts, places, side="right") - 1]
