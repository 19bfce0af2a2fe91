"""Documents that are mostly a list, such as slides, an agenda or release notes."""

import re
from collections import Counter
from itertools import compress, pairwise

from summkit.text.candidates import Candidates
from summkit.text.document import HEADINGS
from summkit.text.letters import is_spaceless
from summkit.text.rules import cues
from summkit.text.splitting.base import Span
from summkit.text.structure.headings import names_subject
from summkit.text.tokens import has_words

_FEWEST_ITEMS = 5
_LISTED_SHARE = 0.7
_FRONT_LINES = 10
_LABEL_COPIES = 3
_NO_MATTER = re.compile(
    r"\W*(?:(?:many|special) )?(?:thanks?|acknowledg|(?:any )?questions\W*\Z|q ?& ?a|contact|references|credits"
    r"|about \S+\Z|contributors|disclos|disclaim|merci|danke|vielen dank|gracias|backup)",
    re.IGNORECASE,
)
_VERSION = re.compile(r"[\W_]*(?:\S+ ){0,3}?[v\[(]?(\d{1,4}(?:\.\d{1,4}){1,3})\b")
_PLAIN_WORD = re.compile(r"[(“\"‘]?[^\W\d_]+(?:[-'’][^\W\d_]+)*[)”\"’,.:;!?]*")
_PLAIN_SHARE = 0.6
_CREDIT = re.compile(
    r".*(?:@|www\.|\.\w{2,3}/|&&|<\w+>|\w_\w+>)|\W*(?:sources?|presented by|photo|image|credit|(?:many )?thanks)\b|.*\bet al\b",
    re.IGNORECASE,
)


def is_list(candidates: Candidates) -> bool:
    """Tell whether it is slides or an agenda, or has most of its prose in items."""
    outline, document = candidates.outline, candidates.document
    assert outline
    if candidates.is_speech or document.is_book or sum(candidates.eligible) < _FEWEST_ITEMS:
        return False
    front = zip(outline.sentences[:_FRONT_LINES], outline.roles, strict=False)
    if document.is_slides or any(role in HEADINGS and cues.is_list_title(line) for line, role in front):
        return True
    if _releases(candidates):
        return True
    if outline.roles.count("item") < _FEWEST_ITEMS:
        return False
    prose = list(compress(zip(candidates.origins, candidates.sentences, strict=True), candidates.eligible))
    listed = sum(len(text) for origin, text in prose if outline.roles[origin] == "item")
    return listed > _LISTED_SHARE * sum(len(text) for _, text in prose)


def as_list(candidates: Candidates) -> Candidates:
    """Let items and headings be picked, but not labels, credits, or what stands on a cover or under "Thanks"."""
    outline, document, language = candidates.outline, candidates.document, candidates.language
    assert outline
    slides = document.place(len(document) - 1, len(document)).page or 0
    covers = {1, *(document.place(start, end).page for role, start, end in document.blocks if role == "title")}
    copies, eligible, skipping = Counter(candidates.sentences), list[bool](), False
    for origin, span, line in zip(candidates.origins, candidates.spans, candidates.sentences, strict=True):
        if is_heading := outline.roles[origin] in HEADINGS:
            skipping = _NO_MATTER.match(line) is not None
        on_cover = document.is_slides and not is_heading and document.place(*span).page in covers
        on_cover = on_cover and not language.ends_sentence(line)
        is_label = copies[line] >= (max(_LABEL_COPIES, slides / 4) if document.is_slides else _LABEL_COPIES)
        is_label |= is_heading and not names_subject(line, language)
        eligible.append(not (skipping or on_cover or is_label or _CREDIT.match(line) or not _is_wordy(line)))
    if releases := _releases(candidates):  # The news is in the latest.
        end = next((n for n in releases[1:] if sum(eligible[releases[0] : n]) > 3 * _FEWEST_ITEMS), len(eligible))
        roles = (outline.roles[origin] for origin in candidates.origins)
        eligible = [eligible[n] and releases[0] < n < end and role not in HEADINGS for n, role in enumerate(roles)]
    if not any(eligible):
        return candidates
    listed = candidates.but(eligible=eligible, is_list=True, is_book=False)
    vars(listed).pop("checks", None)
    return listed


def latest_release(candidates: Candidates) -> Span | None:
    """Return the heading of the first release, if the document is release notes."""
    return next((candidates.spans[index] for index in _releases(candidates)), None)


def _releases(candidates: Candidates) -> list[int]:
    """Return the headings that have version numbers, if those count down. A manual's count up."""
    assert candidates.outline
    roles, lines = candidates.outline.roles, candidates.sentences
    headings = (n for n, origin in enumerate(candidates.origins) if roles[origin] in HEADINGS)
    found = {n: [*map(int, match[1].split("."))] for n in headings if (match := _VERSION.match(lines[n]))}
    falls = [newer > older for newer, older in pairwise(found.values())]
    return list(found) if falls and falls[0] and sum(falls) > _LISTED_SHARE * len(falls) else []


def _is_wordy(line: str) -> bool:
    """Tell a phrase from a line of code, a row of figures or a list of names."""
    words = [word for word in line.split() if word not in ("and", "&") and has_words(word)]
    plain = sum(_PLAIN_WORD.fullmatch(word) is not None for word in words)
    if is_spaceless(line):
        return True
    are_names = 2 <= line.count(",") >= len(words) / 4 - 1 and not any(word[0].islower() for word in words)
    return plain >= max(_PLAIN_SHARE * len(words), 2) and not are_names
