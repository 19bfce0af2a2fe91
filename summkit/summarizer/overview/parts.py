"""Dividing a document into the parts that its overview lists."""

import re
from itertools import pairwise
from typing import NamedTuple

from summkit.text import Candidates
from summkit.text.phrases.key_phrases import part_phrases
from summkit.text.splitting.base import within
from summkit.text.structure.outline import is_agenda
from summkit.text.structure.sections import Section, sections
from summkit.text.structure.segments import segment_starts

MOST_SECTIONS = 10
_HEADING_PHRASES = 3
_REPLY = re.compile(r"\A(?:\w{2,3}: ?)+")


class Part(NamedTuple):
    """A section with a heading, and the numbers of its sentences among the candidates."""

    section: Section
    sentences: range


def parts_of(prose: Candidates, title: str) -> list[Part]:
    """Return the document's own divisions, or else its stretches on one subject, each named by its key phrases."""
    if not (found := sections(prose, MOST_SECTIONS)):
        starts = [prose.spans[first][0] for first in segment_starts(prose, MOST_SECTIONS)]
        found = [Section("", start, end) for start, end in pairwise([*starts, len(prose.text)])]
    parts = [Part(_by_sender(each, prose, title), within(prose.spans, each.start, each.end)) for each in found]
    assert prose.outline
    only_title = found[0].heading == title and not any(prose.eligible[n] for n in parts[0].sentences)
    only_notices = not found[0].heading and found[-1].heading and is_agenda(prose.document, prose.outline)
    if len(parts) > 2 and (only_title or only_notices):
        del parts[0]
    bare = [number for number, each in enumerate(parts) if not each.section.heading]
    for number, phrases in zip(
        bare, part_phrases(prose, [parts[n].sentences for n in bare], _HEADING_PHRASES), strict=True
    ):
        heading = ", ".join(each.text for each in phrases) or f"Part {number + 1}"
        parts[number] = parts[number]._replace(section=parts[number].section._replace(heading=heading))
    return parts


def _by_sender(section: Section, prose: Candidates, title: str) -> Section:
    """Head a mail with its sender if its subject is only the thread's, which the title gives."""
    document = prose.document
    place, subjects = document.place(section.start, section.end), [title, section.heading, *section.joined]
    if not (place.date and place.speaker) or len({_REPLY.sub("", each) for each in subjects}) > 1:
        return section
    later = (each.speaker for offset, each in document.marks if section.start < offset < section.end)
    return section._replace(heading=place.speaker, joined=tuple(filter(None, later)))
