"""Putting a set of documents into one order, whatever order it came in, and leaving out its copies."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping

from summkit.text import Document

_NEARLY_ALL = 0.9
_COMMON = 50
"""A sentence that more documents have is a notice, and finds no copies."""


def distinct(documents: Mapping[int, Document]) -> tuple[list[int], int]:
    """The places of those to keep, and how many others were not exact copies. Of two copies, the first stays."""
    keys: dict[bytes, int] = {}
    for place, document in documents.items():
        keys.setdefault(hashlib.sha256(_plain(document.text).encode(errors="replace")).digest(), place)
    ordered = [keys[key] for key in sorted(keys)]
    near = _near_copies({place: documents[place] for place in ordered})
    return [place for place in ordered if place not in near], len(near)


def _near_copies(documents: Mapping[int, Document]) -> set[int]:
    """Such as an agency's report under another headline. The longest stays."""
    sentences = {place: set(map(_plain, each.sentences)) for place, each in documents.items()}
    sizes = {place: sum(map(len, each)) for place, each in sentences.items()}
    holders, copies = defaultdict[str, list[int]](list), set[int]()
    for place in sorted(documents, key=lambda place: -sizes[place]):
        shared = Counter[int]()
        for sentence in sentences[place] & holders.keys():
            shared.update(dict.fromkeys(holders[sentence][:_COMMON], len(sentence)))
        if any(size >= _NEARLY_ALL * sizes[other] for other, size in shared.items()):
            copies.add(place)
        else:
            for sentence in sentences[place]:
                holders[sentence].append(place)
    return copies


def _plain(text: str) -> str:
    return "".join(text.lower().split()).lstrip("\ufeff")
