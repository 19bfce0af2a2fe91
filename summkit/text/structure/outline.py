"""Deciding, by their roles, which of a document's sentences may stand in a summary."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress, islice

from summkit.text.candidates import Candidates
from summkit.text.checks import Outline
from summkit.text.document import HEADINGS, PROSE, Document, Role
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.rules.cues import AGENDA
from summkit.text.rules.speech import without_noises
from summkit.text.splitting.base import Span
from summkit.text.splitting.citations import cut_after_marks
from summkit.text.structure.line_roles import line_starts
from summkit.text.structure.roles import sentence_roles
from summkit.text.tokens import has_words

# Where a document has next to nothing of one group of roles, the next group stands in.
_ASIDES: frozenset[Role] = frozenset({"table", "note", "caption"})
_STAND_INS = (PROSE, PROSE | _ASIDES, PROSE | _ASIDES | HEADINGS)
_LEAST_SHARE = 0.1
_ENOUGH_CHARACTERS = 200
_OUTWEIGHS = 4
_SAMPLE = 100
_FRONT_LINES = 10
_FIRST_ITEM = re.compile(r"(?i)(?:\S{1,7}\s+)?(?:call to order|roll call|(?:to receive )?apologies for)")
_CHAPTER = re.compile(r"\W*(?:(?:chapter|chapitre|kapitel|cap[ií]tulo|book|stave)\s+\w+|[IVX]+\.?\Z)", re.IGNORECASE)
_FEWEST_CHAPTERS = 3
# In characters. Patents and papers say the most at their start, also when they are as long as a short book.
_CHAPTERED_BOOK, _FILE_BOOK, _PLAIN_BOOK = 15_000, 100_000, 300_000
SUMMING_UP = "abstract|(?:executive )?summary|synopsis|overview|preface|key points|tl;?dr|résumé|zusammenfassung"
_LABEL = re.compile(
    rf"""(?P<heading>(?i:{SUMMING_UP.replace(" ", "[ ]")}
        |background|objectives?|purpose|aims?|methods?|results?|conclusions?)
        [ ]?(?:[:.—–]|[ ]-)[ \t]*)(?=[A-Z“"]|\Z)
    | (?P<old>(?!Note)[A-Z][\w-]*(?:[ ][\w-]+){{0,4}}[.:]—)(?=[A-Z“"])
    | (?P<line>\d{{1,2}}(?:\.\d{{1,2}})+(?:\.|(?=[^\n]*\n\s*[A-Z]))[ ][A-Z][^\n,.]{{1,40}}\n\s*)
    | (?:[-*+–](?=\s)|\(?(?:\d{{1,3}}|[a-z]|[ivx]{{2,4}})[.)](?=\s)|\d\d?-(?=\s)|\[\d{{4}}\]
        |(?P<letter>[A-Z][.)])(?=\s))[ \t]*(?=[A-Z“"])
    | (?:[•·‣◦▪●■▶►➢→✓❖]|[-*](?=[ ]))[ \t]*(?=[^\W\d]|[“"])""",
    re.VERBOSE,
)


def prose_candidates(whole: Candidates, readable: bool, with_headings: bool) -> Candidates:
    """Leave out tables, references, boilerplate and whatever else is not prose.

    A file's structure always counts. That of plain text is looked for only if `readable`, or for a request.
    Headings tell a ranker what matters, so they can stay in, though not to be picked.
    """
    readable = readable or bool(whole.request)
    if not whole.spans or whole.outline or not (readable or whole.document.blocks):
        return whole
    outline = outline_of(whole)
    wanted = _eligible_roles(outline)
    if "table" in outline.roles and is_agenda(whole.document, outline):  # Its items are often set as a table.
        wanted |= {"table"}
    shown = wanted | HEADINGS if with_headings else wanted
    kept = [index for index, role in enumerate(outline.roles) if role in shown]
    return replace(whole, outline=outline, origins=kept, spans=list(map(outline.spans.__getitem__, kept))).but(
        sentences=list(map(outline.sentences.__getitem__, kept)),
        eligible=[outline.roles[index] in wanted for index in kept],
        is_book=readable and _is_book(whole.document, outline),
    )


def outline_of(whole: Candidates) -> Outline:
    """Give each sentence a role. Sentences are first cut after footnote marks and run-in headings."""
    text, cased = whole.text, _is_cased(whole.text, whole.spans)
    spans = cut_after_marks(text, whole.spans, cased)
    if (spans := without_noises(text, spans) if whole.turns else spans) is not whole.spans:
        whole = replace(whole, spans=spans)
    starts = line_starts(whole)
    roles = sentence_roles(whole, starts, cased)
    spans, headings = without_labels(text, whole.spans, [n for n in starts if roles[n] in PROSE] if cased else ())
    if spans is not whole.spans:
        ends = [end for _, end in whole.spans]
        roles = ["heading" if start in headings else roles[bisect_left(ends, end)] for start, end in spans]
        starts = line_starts(whole := replace(whole, spans=spans))
    if not PROSE.issuperset(roles):  # Headings and references have capitals also where the prose has none.
        cased = _is_cased(text, compress(whole.spans, map(PROSE.__contains__, roles)))
    return Outline(text, whole.language, whole.turns, whole.spans, whole.sentences, roles, cased, starts)


def chapters(outline: Outline) -> list[int]:
    """Return the headings that open a chapter."""
    return [n for n in outline.starts if outline.roles[n] in HEADINGS and _CHAPTER.match(outline.sentences[n])]


def is_agenda(document: Document, outline: Outline) -> bool:
    """Tell whether it is headed as an agenda or opens as one does, and few of its lines are paragraphs."""
    if document.is_slides or outline.turns:
        return False
    front = [(outline.sentences[n], outline.roles[n]) for n in outline.starts[: 3 * _FRONT_LINES]]
    is_named = any(role in HEADINGS and AGENDA.search(line) for line, role in front[:_FRONT_LINES])
    if not (is_named or any(_FIRST_ITEM.match(line) for line, _ in front)):
        return False
    lines = (outline.sentences[n] for n in outline.starts if outline.roles[n] == "body")
    return 2 * sum(ends_on_stop(line) and not line[0].isdigit() for line in lines) < len(outline.starts)


def _eligible_roles(outline: Outline) -> frozenset[Role]:
    if PROSE.issuperset(outline.roles):
        return PROSE
    sizes = dict.fromkeys(outline.roles, 0)
    worded = [(role, each) for role, each in zip(outline.roles, outline.sentences, strict=True) if has_words(each)]
    for role, sentence in worded:
        sizes[role] += len(sentence)
    totals = [sum(sizes.get(role, 0) for role in group) for group in _STAND_INS]
    if totals[0] < _ENOUGH_CHARACTERS:
        closed = [(role, len(each)) for role, each in worded if ends_on_stop(each)]
        # A form's answers and a talk's notes outweigh one stray "Please fill this in."
        inside = sum(size for role, size in closed if role in ("table", "note"))
        if own := sum(role in PROSE for role, _ in closed):
            return _STAND_INS[1] if own == 1 and inside > _OUTWEIGHS * totals[0] else PROSE
    enough = max(min(_ENOUGH_CHARACTERS, _LEAST_SHARE * totals[-1]), 1)
    return next((group for group, size in zip(_STAND_INS, totals, strict=True) if size >= enough), frozenset(sizes))


def _is_book(document: Document, outline: Outline) -> bool:
    if document.is_book or len(document) > (_FILE_BOOK if document.blocks else _PLAIN_BOOK):
        return True
    if len(document) < _CHAPTERED_BOOK:
        return False
    # On a page, a bare "III" is as often a figure's label.
    named = [n for n in chapters(outline) if not document.marks or len(outline.sentences[n]) > len("XVIII.")]
    return len(named) >= _FEWEST_CHAPTERS


def _is_cased(text: str, spans: Iterable[Span]) -> bool:
    firsts = [text[start] for start, _ in islice(spans, _SAMPLE)]
    return sum(map(str.isupper, firsts)) >= sum(map(str.islower, firsts))


def without_labels(text: str, spans: Sequence[Span], openings: Sequence[int]) -> tuple[Sequence[Span], set[int]]:
    """Cut labels off the sentences that open lines. Return the new spans, and the starts of run-in headings."""
    found = {index: match for index in openings if (match := _LABEL.match(text, *spans[index]))}
    if len({match["letter"][0] for match in found.values() if match["letter"]} & set("ABC")) < len("ABC"):
        found = {index: match for index, match in found.items() if not match["letter"]}  # They are initials.
    if not found:
        return spans, set()
    result, headings = list[Span](), set[int]()
    for index, (start, end) in enumerate(spans):
        if (match := found.get(index)) and match.lastgroup not in (None, "letter"):
            result.append((start, start + len(match[0].rstrip())))
            headings.add(start)
        if not match or match.end() < end:
            result.append((match.end() if match else start, end))
    return result, headings
