"""Describing a trained model's topics: their words, their coherence, and how much documents have of each."""

import heapq
import sys
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import torch

from summkit.data.featurizer import featurize
from summkit.data.shard import Shard
from summkit.documents.example import Example, characters
from summkit.runtime import console
from summkit.runtime.batching import chunks
from summkit.runtime.errors import SummkitError
from summkit.summarizer import Summarizer, pipeline
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.text import Language
from summkit.text.languages.english import ENGLISH
from summkit.topics import health
from summkit.topics.sentences import topic_shares

_TYPICAL = 3
_OPENING = 100


class TopicReport:
    """Describes a trained model's topics. `name` is what a message calls the model."""

    def __init__(self, model: Summarizer, name: str) -> None:
        if not isinstance(model, TrainableSummarizer) or model.topic_model is None:
            raise SummkitError(f"'{name}' has no topic model.")
        self.model = model
        self.words = model.topic_model.vocabulary.words
        with model.inference():
            self.topics = model.topic_model(torch.zeros(1, len(self.words), device=model.hardware.device)).topics

    def top_words(self, count: int = health.TOP_WORDS) -> list[list[str]]:
        return [[self.words[word] for word in topic] for topic in health.top_words(self.topics, count).tolist()]

    def describe(self, references: Iterable[Example] | None, name: str | None) -> dict[str, Any]:
        """Measure the top ten words. All but diversity needs references. Means are of the topics that have a figure."""
        figures = {"c_v": None, "npmi": None, "diversity": health.diversity(self.topics)}
        if references is None:
            return figures | {"references": None, "by_topic": None, "shares": None, "typical_documents": None}
        usage = _Usage(len(self.topics.topic_words))

        def texts() -> Iterator[str]:  # One pass serves both, so that no more than a batch of texts is held.
            for batch in chunks(references, characters, 1_000_000, 256):
                usage.add(batch, *self._infer(batch))
                yield from (example.text for example in batch)

        found = coherence(self.top_words(), texts(), self.model.language_rules)
        if usage.unknown:
            console.warn(f"{usage.unknown:,} text(s) have none of the topics' words, and count in no topic's share.")
        if found.absent:
            unmeasured = f" {found.c_v.count(None)} topic(s) lack half their words or more, and get no figure."
            console.warn(
                f"{len(found.absent)} top word(s), such as '{found.absent[0]}', are in no reference text, "
                f"and are left out of their topics' coherence.{unmeasured if None in found.c_v else ''}"
            )
        return figures | {
            "c_v": _mean(found.c_v),
            "npmi": _mean(found.npmi),
            "references": {"name": name, "documents": found.texts, "absent_words": len(found.absent)},
            "by_topic": {"c_v": found.c_v, "npmi": found.npmi},
            "shares": (usage.sums / usage.sums.sum()).tolist() if usage.sums.any() else None,
            "typical_documents": usage.typical,
        }

    def shares(self, examples: Iterable[Example]) -> Iterator[dict[str, Any]]:
        """Yield, for each text, the share of its words that stand in passages on each topic."""
        model = self.model
        for example in examples:
            whole = pipeline.split(model, example)
            shares = topic_shares(model.topic_model, whole, model.language_rules, model.hardware.device)
            yield {"id": example.id, "mixture": shares.tolist()} if shares.any() else next(self.mixtures([example]))

    def mixtures(self, examples: Iterable[Example]) -> Iterator[dict[str, Any]]:
        """Yield the mixture that the model infers from each text as one bag of words. A fusion is given this."""
        for example in examples:
            (mixture,), (is_known,) = self._infer([example])
            if not is_known:
                console.warn(f"{example.id} has none of the topics' words, so its mixture says nothing about it.")
            yield {"id": example.id, "mixture": mixture.tolist()}

    def _infer(self, examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
        """Return the mixtures (texts, topics), and whether each text has any of the topics' words."""
        model = self.model
        shard = Shard.tokenize([pipeline.split(model, example) for example in examples], model.language_rules)
        with model.inference():
            output = model.topic_model.read(featurize(shard, [model.topic_model.bags]), model.hardware.device)
        return output.topics.mixture.float().cpu().numpy(), output.words.cpu().numpy() > 0


class _Usage:
    """Sums the mixtures of a corpus's texts, and keeps for each topic the texts that have the most of it."""

    def __init__(self, topics: int) -> None:
        self.sums, self.unknown = np.zeros(topics), 0
        self.typical: list[list[dict[str, Any]]] = [[] for _ in range(topics)]

    def add(self, examples: Sequence[Example], mixtures: np.ndarray, is_known: np.ndarray) -> None:
        self.sums += mixtures[is_known].sum(0)
        self.unknown += int((~is_known).sum())
        openings = {row: _opening(examples[row].text) for row in np.flatnonzero(is_known).tolist()}
        for topic, kept in enumerate(self.typical):
            shares = mixtures[:, topic].tolist()
            new = ({"id": examples[row].id, "share": shares[row], "opening": text} for row, text in openings.items())
            kept[:] = heapq.nlargest(_TYPICAL, [*kept, *new], key=itemgetter("share"))


def _opening(text: str) -> str:
    words = " ".join(text[: 10 * _OPENING].split())
    return words if len(words) <= _OPENING else f"{words[: _OPENING - 1].rstrip()}…"


class Coherence(NamedTuple):
    """Each topic's C_V and NPMI, or None if it can't be measured; the number of texts; and the words that none has."""

    c_v: list[float | None]
    npmi: list[float | None]
    texts: int
    absent: list[str]


def coherence(topics: Sequence[Sequence[str]], references: Iterable[str], language: Language = ENGLISH) -> Coherence:
    """Compute gensim's C_V and NPMI with their default windows, over the texts' lower-cased content words.

    A word that no text has is left out of its topic. A topic is measured only if the texts have most of its words,
    since any two words that share their only text are perfectly coherent.
    """
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    reduced = (list(map(sys.intern, filter(language.is_content_word, language.tokens(text)))) for text in references)
    texts = [text for text in reduced if text]
    if not texts:
        raise SummkitError("The reference texts have no words but stop words, so coherence can't be measured.")
    dictionary = Dictionary(texts, prune_at=None)
    known = [[word for word in topic if word in dictionary.token2id] for topic in topics]
    scorable = {number: words for number, words in enumerate(known) if len(words) > max(len(topics[number]) / 2, 1)}

    def scores(measure: str) -> list[float | None]:
        options = {"texts": texts, "dictionary": dictionary, "coherence": measure, "processes": 1}
        values = CoherenceModel(topics=list(scorable.values()), **options).get_coherence_per_topic() if scorable else ()
        return list(map(dict(zip(scorable, map(float, values), strict=True)).get, range(len(topics))))

    absent = sorted({word for topic in topics for word in topic} - dictionary.token2id.keys())
    return Coherence(scores("c_v"), scores("c_npmi"), len(texts), absent)


def _mean(values: Iterable[float | None]) -> float | None:
    measured = [value for value in values if value is not None]
    return fmean(measured) if measured else None
