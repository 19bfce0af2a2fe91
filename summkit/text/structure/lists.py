"""Documents that are mostly a list, such as slides, an agenda or release notes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress, pairwise

from summkit.text.candidates import Candidates
from summkit.text.document import HEADINGS, Role
from summkit.text.letters import is_spaceless
from summkit.text.rules.cues import states_purpose
from summkit.text.splitting.base import Span
from summkit.text.structure.headings import names_subject
from summkit.text.structure.numbering import numbers
from summkit.text.structure.outline import is_agenda
from summkit.text.tokens import has_words

_FEWEST_ITEMS = 5
_LISTED_SHARE = 0.7
_FRONT_LINES = 20
_POSTER = 2000  # In characters.
_LABEL_COPIES = 3
_LATEST_LINES = 15
_NO_MATTER = re.compile(
    r"\W*(?:(?:many|special) )?(?:thanks?|acknowledg|(?:any )?questions\W*\Z|q ?& ?a|contact|references|credits"
    r"|about \S+\Z|contributors|disclos|disclaim|merci|danke|vielen dank|gracias|backup)",
    re.IGNORECASE,
)
_VERSION = re.compile(
    r"(?=.{1,100}(?:\n|\Z))[\W_]{0,9}(?:\S+ ){0,3}?[v\[(]?(\d{1,4}(?:\.\d{1,4}){1,3})\b(?!.{50}|.*[.,:]\Z)"
)
_PLAIN_WORD = re.compile(r"[(“\"‘]?[^\W\d_]+(?:[-'’][^\W\d_]+)*[)”\"’,.:;!?]*")
_PLAIN_SHARE = 0.6
_CREDIT = re.compile(
    r"(?i)@|www\.|\.\w{2,3}/|&&|[{}]|\);|^(?:then|and|or) |[☐☒□]|\?\s|\[[0-9a-f]{7,}\]|<\w+>|\bet al\b"
    r"|^\W*(?:sources?|presented by|photo|image|credit|(?:many )?thanks)\b"
)
_ADJOURNS = re.compile(r"(?i)(?:\S{1,7}\s+)?adjourn(?:ment)?\W*\Z")
_ADVICE = re.compile(r"(?i)instructions|how to|public (?:comment|participation)|accessib")
_PROCEDURE = re.compile(
    r"""(?i)\b(?:your?|please|welcome|zoom|webex|webinar|pass(?:code|word)|meeting\ id|dial|live.?stream\w*|televised
    |in.person|teleconference|speakers?|public\ comments?|agendas?|accessib\w+|ADA|disabilit\w+\ (?:act|who|requ))\b
    |\d/\d\d?/\d\d\b""",
    re.VERBOSE,
)


def is_list(candidates: Candidates) -> bool:
    """Tell whether it is slides, an agenda or release notes, or has most of its prose in items."""
    outline, document = candidates.outline, candidates.document
    assert outline
    if candidates.is_speech or document.is_book:
        return False
    if document.is_slides or is_agenda(document, outline) or _releases(candidates) or _is_poster(candidates):
        return True
    if outline.roles.count("item") < _FEWEST_ITEMS:
        return False
    prose = list(compress(zip(candidates.origins, candidates.sentences, strict=True), candidates.eligible))
    listed = sum(len(text) for origin, text in prose if outline.roles[origin] == "item")
    return listed > _LISTED_SHARE * sum(len(text) for _, text in prose)


def as_list(candidates: Candidates, wanted: int = 0) -> Candidates:
    """Let items and headings be picked, but not labels, credits, or what stands under "Thanks" or "Contact".

    Of release notes, it keeps the latest releases that leave a choice for the `wanted` number of items.
    """
    outline, document = candidates.outline, candidates.document
    assert outline
    roles = [outline.roles[origin] for origin in candidates.origins]
    eligible, skipping, is_poster = list[bool](), False, _is_poster(candidates)
    for role, line in zip(roles, candidates.sentences, strict=True):
        skipping = _NO_MATTER.match(line) is not None if role in HEADINGS else skipping
        is_telling = role not in HEADINGS or names_subject(line, candidates.language)
        eligible.append(is_telling and not skipping and (is_poster or _is_wordy(line)) and not _CREDIT.search(line))
    old = partial(_of_old_releases, lines=max(_LATEST_LINES, 3 * wanted))
    barred = _on_slides if document.is_slides else _of_procedure if is_agenda(document, outline) else old
    for index in barred(candidates, roles):
        eligible[index] = False
    if not any(eligible):
        return candidates
    listed = candidates.but(eligible=eligible, is_list=True, is_book=False)
    vars(listed).pop("checks", None)  # They may be cached, and a list is judged by other rules.
    return listed


def _is_poster(candidates: Candidates) -> bool:
    """Tell whether it is a short file without a sentence, all of whose lines are facts."""
    document = candidates.document
    if len(document) > _POSTER or len(document.blocks) < _FEWEST_ITEMS or document.sender or document.is_slides:
        return False
    return not (is_spaceless(document.text) or any(map(candidates.language.ends_sentence, candidates.sentences)))


def _on_slides(candidates: Candidates, roles: Sequence[Role]) -> Iterator[int]:
    """Yield the names and dates on a title slide."""
    pages = [candidates.document.place(*span).page or 0 for span in candidates.spans]
    covers = {1, *(page for page, role in zip(pages, roles, strict=True) if role == "title")}
    for index, line in enumerate(candidates.sentences):
        opens_part = roles[index] == "title" and pages[index] != pages[0] and pages[index - 1] != pages[index]
        if pages[index] in covers and not (opens_part or candidates.language.ends_sentence(line)):
            yield index


def _of_procedure(candidates: Candidates, roles: Sequence[Role]) -> Iterator[int]:
    """Yield an agenda's labels, dated steps and advice to those who attend, and all that is outside its items."""
    text, copies = candidates.text, Counter(candidates.sentences)
    # A number may have been cut off its sentence.
    openings = (
        text[max(at - 8, 0) : at].rpartition("\n")[2].lstrip() + text[at : at + 8] for at, _ in candidates.spans
    )
    first = next((n for n, line in enumerate(openings) if roles[n] in ("item", "table") or numbers(line)), 0)
    ends = (n for n, line in enumerate(candidates.sentences) if 2 * n > len(roles) and _ADJOURNS.match(line))
    last = next(ends, len(roles))
    advises = False
    for index, line in enumerate(candidates.sentences):
        advises = _ADVICE.search(line) is not None if roles[index] in HEADINGS else advises
        is_outside = (advises and roles[index] != "item") or index < first < len(roles) - _FEWEST_ITEMS or index > last
        is_routine = is_outside or copies[line] >= _LABEL_COPIES or _PROCEDURE.search(line)
        if is_routine and not states_purpose(line, False, False):
            yield index


def _of_old_releases(candidates: Candidates, roles: Sequence[Role], lines: int) -> Iterator[int]:
    """Yield, of release notes, all but the changes of the latest few releases."""
    if releases := _releases(candidates):
        end = next((n for n in releases if n - releases[0] > lines), len(roles))
        yield from (n for n, role in enumerate(roles) if role in HEADINGS or not releases[0] < n < end)


def latest_release(candidates: Candidates) -> Span | None:
    """Return the heading of the first release, if the document is release notes."""
    return next((candidates.spans[index] for index in _releases(candidates)), None)


def _releases(candidates: Candidates) -> list[int]:
    """Return the short lines that have version numbers, if those count down. A manual's count up."""
    lines = candidates.sentences
    if not any(line[-1] != "." and _VERSION.match(line) for line in lines[:_FRONT_LINES]):
        return []
    found = {n: [*map(int, match[1].split("."))] for n, line in enumerate(lines) if (match := _VERSION.match(line))}
    assert candidates.outline
    roles = candidates.outline.roles
    found = {n: version for n, version in found.items() if roles[candidates.origins[n]] in HEADINGS} or found
    falls = [newer > older for newer, older in pairwise(found.values())]
    return list(found) if falls and falls[0] and sum(falls) > _LISTED_SHARE * len(falls) else []


def _is_wordy(line: str) -> bool:
    """Tell a phrase from a line of code, a row of figures or a list of names."""
    if is_spaceless(line):
        return True
    words = [word for word in line.split() if word not in ("and", "&") and has_words(word)]
    plain = sum(_PLAIN_WORD.fullmatch(word) is not None for word in words)
    are_names = 2 <= line.count(",") >= len(words) / 4 - 1 and not any(word[0].islower() for word in words)
    return plain >= max(_PLAIN_SHARE * len(words), 2) and not are_names
