"""Finding a document's own main divisions."""

from itertools import pairwise
from typing import NamedTuple

from summkit.text.candidates import Candidates
from summkit.text.document import HEADINGS, PROSE


class Section(NamedTuple):
    """`document[start:end]` is the section, with its heading. An opening that has no heading has an empty one."""

    heading: str
    start: int
    end: int
    joined: tuple[str, ...] = ()
    """The headings of the sections after it that it takes in."""


def sections(candidates: Candidates, most: int) -> list[Section]:
    """Return at most that many chapters, slides or mails, or none if the document has no divisions of its own."""
    outline = candidates.outline
    assert outline
    roles, spans = outline.roles, outline.spans
    firsts = [n for n, role in enumerate(roles) if role in HEADINGS]
    found = [
        Section(" ".join(outline.sentences[first].split()), spans[first][0], spans[after - 1][1])
        for first, after in pairwise([*firsts, len(roles)])
        if not PROSE.isdisjoint(roles[first:after])
    ]
    count = min(most, len(found))
    groups = [found[n * len(found) // count : (n + 1) * len(found) // count] for n in range(count)]
    joined = [each[0]._replace(end=each[-1].end, joined=tuple(one.heading for one in each[1:])) for each in groups]
    return joined if len(found) > 1 else []
