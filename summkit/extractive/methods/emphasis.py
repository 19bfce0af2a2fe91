"""What a document's structure says about which of its sentences and words matter."""

import re
from itertools import compress, count, islice, pairwise

import numpy as np

from summkit.text import Candidates
from summkit.text.document import HEADINGS
from summkit.text.structure.labels import SUMMING_UP
from summkit.text.structure.outline import chapters

_SUMMARY_HEADING = re.compile(rf"[\W\d]*(?:{SUMMING_UP})\W*\Z", re.IGNORECASE)
_SUMMARY_SENTENCES = 10
_SAYS_ITS_POINT = re.compile(
    r"""(?=th(?:is|e\ [a-z])|we\ |in\ |here)
    (?:(?:(?:here|in\ (?:this|the\ present)\ \w+)\ ?,?\ )?we\ (?:\w+\ )?
        (?:present|propose|report|describe|introduce|show)\b
    | (?:this|the\ present)\ (?:\S+\ ){0,2}?(?:study|paper|article|report|review|invention|disclosure|book|handbook
        |guide|manual|publication|document|post)\ (?!is\ (?:not|organi|struct))
    | the\ (?:\w+\ )?(?:aim|purpose|objective|goal)s?\ of\ (?:this|the\ present|our)\ |in\ (?:conclusion|summary)\b)""",
    re.VERBOSE | re.IGNORECASE,
)


def emphasis(candidates: Candidates) -> np.ndarray:
    """Return a factor for each sentence. Writers put the point first, and a first sentence seldom needs another."""
    outline = candidates.outline
    assert outline
    factors, headings = np.ones(len(outline.roles)), []
    for index in outline.starts:
        if outline.roles[index] == "item":
            factors[index] = 0.85
        elif outline.roles[index] in HEADINGS:
            headings.append(index)
    for heading in headings:
        factors[heading + 1 : heading + 2] *= 1.05  # It opens a section.
    for heading, after in pairwise([*headings, len(factors)]):
        if heading > max(len(factors) / 4, _SUMMARY_SENTENCES):  # Only an early abstract or summary counts.
            break
        if _SUMMARY_HEADING.match(outline.sentences[heading]) and after > heading + 1:
            factors[heading + 1 : min(after, heading + 1 + _SUMMARY_SENTENCES)] *= 1.4
            break
    sentences = outline.sentences
    factors[list(compress(count(), map(_SAYS_ITS_POINT.match, sentences)))] *= 1.15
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


def titles(candidates: Candidates) -> list[int]:
    """Return the sentences that name the subject: the title, or else a heading at the very start."""
    if not candidates.outline:
        return []
    roles = [candidates.outline.roles[origin] for origin in candidates.origins[:_SUMMARY_SENTENCES]]
    return [index for index, role in enumerate(roles) if role == "title"] or [0] * (roles[0] == "heading")
