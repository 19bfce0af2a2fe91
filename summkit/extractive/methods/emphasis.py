"""What a document's structure says about which of its sentences and words matter."""

import re
from itertools import compress, count, islice, pairwise

import numpy as np

from summkit.text import Candidates
from summkit.text.document import HEADINGS
from summkit.text.structure.labels import SUMMING_UP
from summkit.text.structure.outline import chapters

_OPENS_SECTION = 1.05
_IN_SUMMARY = 1.4
_IN_LIST = 0.85
_SUMMARY_HEADING = re.compile(rf"[\W\d]*(?:{SUMMING_UP})\W*\Z", re.IGNORECASE)
_SUMMARY_SENTENCES = 10
_EARLY_SHARE = 0.25
_ABOUT_ITSELF = 1.15
_SAYS_ITS_POINT = re.compile(
    r"""(?=th(?:is|e\ [a-z])|we\ |in\ |here)
    (?:(?:(?:here|in\ (?:this|the\ present)\ \w+)\ ?,?\ )?we\ (?:\w+\ )?
        (?:present|propose|report|describe|introduce|show)\b
    | (?:this|the\ present)\ (?:\S+\ ){0,2}?(?:study|paper|article|report|review|invention|disclosure|book|handbook
        |guide|manual|publication|document|post)\ (?!is\ (?:not|organi|struct))
    | the\ (?:\w+\ )?(?:aim|purpose|objective|goal)s?\ of\ (?:this|the\ present|our)\ |in\ (?:conclusion|summary)\b)""",
    re.VERBOSE | re.IGNORECASE,
)
# In a book, a sentence must stand alone among others from far away. Those that open something do that best.
_OPENS_PARAGRAPH = 1.2
_SECTION_DECAY = 0.1
_OPENS_CHAPTER = 1.0
_CHAPTER_OPENING = 8
_OPENS_BOOK = 1.5
_OPENING_SENTENCES = 30
_WITHOUT_VERB = 0.6


def emphasis(candidates: Candidates) -> np.ndarray:
    """A factor for each sentence. Writers put the point first, and a first sentence seldom needs another."""
    outline = candidates.outline
    assert outline
    factors, headings = np.ones(len(outline.roles)), []
    for index in outline.starts:
        if outline.roles[index] == "item":
            factors[index] = _IN_LIST
        elif outline.roles[index] in HEADINGS:
            headings.append(index)
    for heading in headings:
        factors[heading + 1 : heading + 2] *= _OPENS_SECTION
    for heading, after in pairwise([*headings, len(factors)]):
        if heading > max(_EARLY_SHARE * len(factors), _SUMMARY_SENTENCES):
            break
        if _SUMMARY_HEADING.match(outline.sentences[heading]) and after > heading + 1:
            factors[heading + 1 : min(after, heading + 1 + _SUMMARY_SENTENCES)] *= _IN_SUMMARY
            break
    sentences = outline.sentences
    factors[list(compress(count(), map(_SAYS_ITS_POINT.match, sentences)))] *= _ABOUT_ITSELF
    if candidates.is_book:
        factors[[not candidates.language.may_have_verb(sentence) for sentence in sentences]] *= _WITHOUT_VERB
        factors *= (1 + _since(headings, len(factors))) ** -_SECTION_DECAY
        factors *= 1 + _OPENS_CHAPTER / (1 + _since(chapters(outline), len(factors)) / _CHAPTER_OPENING)
        factors[outline.starts] *= _OPENS_PARAGRAPH
        factors[list(islice(compress(candidates.origins, candidates.eligible), _OPENING_SENTENCES))] *= _OPENS_BOOK
    return factors if len(candidates.spans) == len(factors) else factors[candidates.origins]


def _since(marks: list[int], size: int) -> np.ndarray:
    """For each sentence, how far back the last of the marks is."""
    places, starts = np.arange(size), np.array([0, *marks])
    return places - starts[np.searchsorted(starts, places, side="right") - 1]


def titles(candidates: Candidates) -> list[int]:
    """The sentences that name the subject: the title, or else a heading at the very start."""
    if not candidates.outline:
        return []
    roles = [candidates.outline.roles[origin] for origin in candidates.origins[:_SUMMARY_SENTENCES]]
    return [index for index, role in enumerate(roles) if role == "title"] or [0] * (roles[0] == "heading")
