"""Pooling the sentences of several documents, in one order and without copies."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import accumulate, chain, product

from summkit.text.candidates import Candidates, Member
from summkit.text.checks import Outline
from summkit.text.contradiction import contradict
from summkit.text.document import Document, Mark, Place, written_date
from summkit.text.languages.base import Language, language_of
from summkit.text.languages.choosing import ExpectedLanguage
from summkit.text.languages.codes import JOINER, name_of
from summkit.text.languages.detection import is_latin
from summkit.text.letters import is_spaceless
from summkit.text.request import Request
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.run_on import in_pieces, runs_on
from summkit.text.splitting.base import Splitter
from summkit.text.structure.outline import prose_candidates
from summkit.text.tokens import has_words

BETWEEN = "\n\n"
"""Separates the documents in a pool's text."""
_REPLY_MARKS = re.compile(r"(?:\w{1,4} ?[:：]\s*|\[[^\[\]]*\]\s*)+")
_STRAY_SHARE = 0.1
_NAMED = 5
_NEARLY_ALL = 0.9
_MOST_CHANGES = 200
"""With more sentences that only one of them has, two documents are not compared, and both stay."""
_MOST_HOLDERS = 50
"""Of the documents that have a sentence, only so many are compared. It is then a notice."""


def pool_of(
    sources: Sequence[Document],
    splitter: Splitter,
    references: Sequence[str],
    request: Request,
    language: Language | ExpectedLanguage,
) -> Candidates:
    """Pool the documents in an order that comes from their content, so that the order given changes nothing."""
    is_thread = _is_thread(sources)
    sources = list(map(_with_sender, sources)) if is_thread else sources
    reading = Request(language=request.language)
    read = (Candidates.split(each, splitter, request=reading, language=language) for each in sources)
    worded = {place: each for place, each in enumerate(read) if has_words(each.text)}
    if not worded:
        return Candidates(Document(""), [], references, request=request)
    places, near_copies = distinct(worded)
    if is_thread:
        places.sort(key=lambda place: sources[place].date or datetime.min)
    parts = [prose_candidates(_without_run_on(worded[place], splitter), True, with_headings=True) for place in places]
    outlines = [each.outline for each in parts if each.outline]
    sizes = ((len(a.text) + len(BETWEEN), len(a.spans), len(b.roles)) for a, b in zip(parts, outlines, strict=True))
    starts = zip(*(accumulate(column, initial=0) for column in zip(*sizes, strict=True)), strict=True)
    members = [Member(place, part, *start) for place, part, start in zip(places, parts, starts, strict=False)]
    placed, codes = list(zip(members, outlines, strict=True)), _languages(parts)
    outline = Outline(
        "".join(each.text + BETWEEN for each in parts),
        language_of(JOINER.join(codes)),
        [turn.moved(member.offset) for member, own in placed for turn in own.turns],
        [(start + member.offset, end + member.offset) for member, own in placed for start, end in own.spans],
        [sentence for own in outlines for sentence in own.sentences],
        [role for own in outlines for role in own.roles],
        all(own.cased for own in outlines),
        [member.first_origin + start for member, own in placed for start in own.starts],
    )
    origins = [each.first_origin + origin for each in members for origin in each.candidates.origins]
    return Candidates(
        Document(outline.text),
        list(map(outline.spans.__getitem__, origins)),
        references,
        list(dict.fromkeys(chain(_notes(sources, worded, near_copies, codes), *(each.warnings for each in parts)))),
        request=request,
        language=outline.language,
        turns=outline.turns,
        outline=outline,
        origins=origins,
        eligible=[wanted for each in parts for wanted in each.eligible],
        members=members,
    ).but(sentences=list(map(outline.sentences.__getitem__, origins)))


def source_name(sources: Sequence[Document], place: int) -> str:
    return f"source {place}" if sources[place].source is None else str(sources[place].source)


def _is_thread(sources: Sequence[Document]) -> bool:
    """Tell whether they are dated mails, most of which share their subject with another."""
    if len(sources) < 2 or not all(each.sender and each.date for each in sources):
        return False
    subjects = Counter(_REPLY_MARKS.sub("", each.title or "").casefold() for each in sources)
    return 2 * sum(count for count in subjects.values() if count > 1) > len(sources)


def _with_sender(mail: Document) -> Document:
    """Name the sender as the speaker. A lone mail has none, unless it forwards another."""
    if any(mark.place.speaker for mark in mail.marks):
        return mail
    return replace(mail, marks=[Mark(0, Place(speaker=mail.sender, date=written_date(mail.date)))])


def _without_run_on(whole: Candidates, splitter: Splitter) -> Candidates:
    if not runs_on(whole, max(end - start for start, end in whole.spans)):
        return whole
    warning = "Some text runs on without a sentence end, so it was cut into pieces to choose from."
    return replace(in_pieces(whole, splitter), warnings=[*whole.warnings, warning])


def _languages(parts: Sequence[Candidates]) -> list[str]:
    """Return the codes, the commonest first. A stray one in Latin letters is read well enough by the others' rules."""
    counts = Counter(code for each in parts for code in each.language.code.split(JOINER))
    codes = [code for code, count in counts.most_common() if count >= _STRAY_SHARE * len(parts)]
    others = (each for each in parts if each.language.code not in codes)
    kept = (each.language.code for each in others if not codes or is_spaceless(each.text) or not is_latin(each.text))
    return list(dict.fromkeys(JOINER.join([*codes, *kept]).split(JOINER)))


def _notes(sources: Sequence[Document], worded: Container[int], copies: list[int], codes: list[str]) -> Iterator[str]:
    empty = [place for place in range(len(sources)) if place not in worded]
    for reason, places in (("for having no words", empty), ("as nearly the same as a longer one", copies)):
        if places:
            more = f" and {len(places) - _NAMED:,} more" * (len(places) > _NAMED)
            yield f"Left out {reason}: {', '.join(source_name(sources, each) for each in places[:_NAMED])}{more}."
    if len(codes) > 1:
        yield f"The documents are in {name_of(JOINER.join(codes))}. What they share is found only within a language."


def distinct(documents: Mapping[int, Candidates]) -> tuple[list[int], list[int]]:
    """Return the places of the documents to keep, and of the near copies. Of identical documents, one stays."""
    copies = defaultdict[bytes, list[int]](list)
    for place, document in documents.items():
        copies[hashlib.sha256(_plain(document.text).encode(errors="replace")).digest()].append(place)
    ordered = [min(copies[key], key=lambda place: _blemishes(documents[place])) for key in sorted(copies)]
    # A reply has all of the mail that it quotes.
    near = _near_copies({place: documents[place] for place in ordered if not documents[place].document.sender})
    return [place for place in ordered if place not in near], sorted(near)


def _blemishes(document: Candidates) -> tuple[bool, bool, int, int, str]:
    """Return a key by which the best copy sorts first: it has structure, capitals, and no wrapped lines."""
    text, is_plain = document.text, not document.document.blocks
    return is_plain, text.isupper() or text.islower(), -len(document.spans), text.count("\n"), text


def _near_copies(documents: Mapping[int, Candidates]) -> set[int]:
    """Find copies such as an agency's report under another headline. The longest and any correction stay."""
    sentences = {place: {_plain(text): text for text in each.sentences} for place, each in documents.items()}
    sizes = {place: sum(map(len, each)) for place, each in sentences.items()}
    holders, copies = defaultdict[str, list[int]](list), set[int]()

    def disagree(place: int, other: int) -> bool:
        ours, theirs = sentences[place], sentences[other]
        if len(ours.keys() ^ theirs.keys()) > _MOST_CHANGES:
            return True
        openings = (documents[each].sentences[0] for each in (place, other))
        headlines = {_plain(each) for each in openings if not ends_on_stop(each)}
        pairs = product(ours.keys() - theirs.keys() - headlines, theirs.keys() - ours.keys() - headlines)
        return any(contradict(ours[one], theirs[two], documents[place].language) for one, two in pairs)

    for place in sorted(documents, key=lambda place: -sizes[place]):
        shared = Counter[int]()
        for sentence in sentences[place].keys() & holders.keys():
            shared.update(dict.fromkeys(holders[sentence][:_MOST_HOLDERS], len(sentence)))
        if any(size >= _NEARLY_ALL * sizes[other] and not disagree(place, other) for other, size in shared.items()):
            copies.add(place)
        else:
            for sentence in sentences[place]:
                holders[sentence].append(place)
    return copies


def _plain(text: str) -> str:
    return "".join(text.lower().split()).lstrip("\ufeff")
