"""Putting a set of documents into one order, whatever order it came in, and leaving out its copies."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import product

from summkit.text import Candidates
from summkit.text.contradiction import contradict
from summkit.text.rules.completeness import ends_on_stop

_NEARLY_ALL = 0.9
_MOST_CHANGES = 200
"""With more sentences that only one of them has, two documents are not compared, and both stay."""
_MOST_HOLDERS = 50
"""Of the documents that have a sentence, only so many are compared. It is then a notice."""


def distinct(documents: Mapping[int, Candidates]) -> tuple[list[int], list[int]]:
    """Return the places of the documents to keep, and of the near copies. Of identical documents, one stays."""
    copies = defaultdict[bytes, list[int]](list)
    for place, document in documents.items():
        copies[hashlib.sha256(_plain(document.text).encode(errors="replace")).digest()].append(place)
    ordered = [min(copies[key], key=lambda place: _blemishes(documents[place])) for key in sorted(copies)]
    near = _near_copies({place: documents[place] for place in ordered})
    return [place for place in ordered if place not in near], sorted(near)


def _blemishes(document: Candidates) -> tuple[bool, bool, int, int, str]:
    """Return a key by which the best copy sorts first: it has structure, capitals, and no wrapped lines."""
    text = document.text
    return (
        not document.document.blocks,
        text.isupper() or text.islower(),
        -len(document.spans),
        text.count("\n"),
        text,
    )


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
