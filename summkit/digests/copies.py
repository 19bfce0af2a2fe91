"""Putting a set of documents into one order, whatever order it came in, and leaving out its copies."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping

from summkit.text import Document
from summkit.text.blocks import Structured

_NEARLY_ALL = 0.9
_MOST_HOLDERS = 50
"""Of the documents that have a sentence, only so many are compared. It is then a notice."""


def distinct(documents: Mapping[int, Document]) -> tuple[list[int], list[int]]:
    """The places of those to keep, and of those that are nearly copies. Of two that are identical, the first stays."""
    copies = defaultdict[bytes, list[int]](list)
    for place, document in documents.items():
        copies[hashlib.sha256(_plain(document.text).encode(errors="replace")).digest()].append(place)
    ordered = [min(copies[key], key=lambda place: _blemishes(documents[place])) for key in sorted(copies)]
    near = _near_copies({place: documents[place] for place in ordered})
    return [place for place in ordered if place not in near], sorted(near)


def _blemishes(document: Document) -> tuple[bool, bool, int, int, str]:
    """Of two copies, the better has its file's structure, its capitals, its headings apart, and no wrapping."""
    text = document.text
    return (
        not isinstance(text, Structured),
        text.isupper() or text.islower(),
        -len(document.spans),
        text.count("\n"),
        text,
    )


def _near_copies(documents: Mapping[int, Document]) -> set[int]:
    """Such as an agency's report under another headline. The longest stays."""
    sentences = {place: set(map(_plain, each.sentences)) for place, each in documents.items()}
    sizes = {place: sum(map(len, each)) for place, each in sentences.items()}
    holders, copies = defaultdict[str, list[int]](list), set[int]()
    for place in sorted(documents, key=lambda place: -sizes[place]):
        shared = Counter[int]()
        for sentence in sentences[place] & holders.keys():
            shared.update(dict.fromkeys(holders[sentence][:_MOST_HOLDERS], len(sentence)))
        if any(size >= _NEARLY_ALL * sizes[other] for other, size in shared.items()):
            copies.add(place)
        else:
            for sentence in sentences[place]:
                holders[sentence].append(place)
    return copies


def _plain(text: str) -> str:
    return "".join(text.lower().split()).lstrip("\ufeff")
