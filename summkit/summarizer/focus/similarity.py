"""How near each sentence is to a focus in meaning. A document's vectors are kept for the next question."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from summkit.runtime import console
from summkit.runtime.errors import caller
from summkit.runtime.files import default_cache, digest, replacing
from summkit.summarizer.focus.network import Network

MOST_SENTENCES = 10_000
"""Only so many distinct sentences are embedded, which are about 500 pages."""
_LONG = 1000
_BATCH = 200


def similarities(embedder: Network, focus: str, texts: Sequence[str], promise: np.ndarray) -> tuple[np.ndarray, int]:
    """Return each text's cosine with the focus, and the number of texts left unread: those of the least `promise`."""
    distinct = dict.fromkeys(texts)
    if unread := max(len(distinct) - MOST_SENTENCES, 0):
        distinct = dict.fromkeys(texts[index] for index in np.argsort(-promise, kind="stable"))
    read = tuple(distinct)[:MOST_SENTENCES]
    cosines = _vectors(embedder, read) @ embedder.embed([focus])[0]
    known, usual = dict(zip(read, cosines.tolist(), strict=True)), float(np.median(cosines))
    return np.array([known.get(text, usual) for text in texts]), unread


@lru_cache(maxsize=8)
def _vectors(embedder: Network, texts: tuple[str, ...]) -> np.ndarray:
    """Embed the texts. A command ends after one question, so it keeps a long document's vectors in the cache."""
    if len(texts) < _LONG or caller() != "command":
        return embedder.embed(texts)
    path = default_cache() / f"vectors-{digest(embedder.identity, texts)}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.load(path)
    parts = []
    with console.progress("Reading for meaning", len(texts)) as advance:
        for start in range(0, len(texts), _BATCH):
            parts.append(embedder.embed(texts[start : start + _BATCH]))
            advance(len(parts[-1]))
    vectors = np.concatenate(parts)
    with suppress(OSError), replacing(path) as scratch, scratch.open("wb") as file:
        np.save(file, vectors)
    return vectors
