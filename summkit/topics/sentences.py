"""How much each sentence of a document has of a topic."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from summkit.data.featurizer import Features, VocabularyFeaturizer
from summkit.data.shard import Shard
from summkit.runtime.devices.hardware import full_precision, send
from summkit.runtime.locks import networks
from summkit.text import Candidates, Language
from summkit.text.structure.outline import prose_candidates
from summkit.topics.base import TopicModel, Topics

TOPIC_FIGURES = 6

_BLOCK = 256  # Sentences are compared within blocks of at most this many, which keeps time and memory linear.


class ContentWords(VocabularyFeaturizer):
    """Gives each sentence's content words, numbered within the document, and their ids in the topic vocabulary."""

    name = "content_words"

    def __call__(self, shard: Shard) -> Iterator[Features]:
        table = self.vocabulary.ids(shard.words, missing=-1)
        for source in shard.sources:
            read = source.first(self.max_sentences)
            content = read.keeping(shard.is_content[read.tokens])
            words, numbers = np.unique(content.tokens, return_inverse=True)
            numbered = {"content_words": numbers.astype(np.int32), "content_lengths": content.lengths}
            yield numbered | {"content_topic_ids": table[words]}


def _sentence_shares(
    model: TopicModel, row: Features, wanted: list[int], device: torch.device
) -> tuple[np.ndarray, np.ndarray]:
    """Return a topic's share of each sentence's own words, and of its related sentences: both (wanted, sentences).

    One sentence has too few words for a topic model. Names, which no topic knows, show which others go with it.
    """
    lengths, own, related = row["content_lengths"], [], []
    starts = np.concatenate([[0], np.cumsum(lengths)])
    for block in np.array_split(np.arange(len(lengths)), -(-len(lengths) // _BLOCK)):
        words, columns = np.unique(row["content_words"][starts[block[0]] : starts[block[-1] + 1]], return_inverse=True)
        counts = np.zeros((len(block), len(words)), dtype=np.float32)
        np.add.at(counts, (np.arange(len(block)).repeat(lengths[block]), columns), 1)
        ids = row["content_topic_ids"][words]
        known, ids = counts[:, ids >= 0], ids[ids >= 0]
        bags = np.zeros((len(block), len(model.vocabulary)), dtype=np.float32)
        bags[:, ids] = 15 * _relatedness(counts) @ known  # As long as a whole document, which the model is used to.
        topics = steady_topics(model, send(bags, device))
        given_word = (topics.topic_words[wanted] / topics.topic_words.sum(0).clamp(min=1e-30)).cpu().numpy()
        own.append(given_word[:, ids] @ known.T / (known.sum(1) + 3))  # Smoothed, for short sentences.
        related.append(topics.mixture[:, wanted].T.cpu().numpy() * bags.any(1))
    return np.hstack(own), np.hstack(related)


def sentence_topics(
    model: TopicModel, document: Candidates, language: Language, device: torch.device
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return every topic's own and related shares (topics, sentences), and each sentence's count of content words."""
    (row,) = ContentWords(model.vocabulary, len(document.spans))(Shard.tokenize([document], language))
    return *_sentence_shares(model, row, list(range(model.topics)), device), row["content_lengths"]


def topic_shares(model: TopicModel, document: Candidates, language: Language, device: torch.device) -> np.ndarray:
    """Return the share of a document's content words in the passages that each topic leads, or zeros if none does.

    The mixture of the whole text is no such share: a model is used to one subject, and all but drops a second.
    """
    prose = prose_candidates(document, readable=True, with_headings=True)
    if not prose.spans:
        return np.zeros(model.topics)
    _, related, words = sentence_topics(model, prose, language, device)
    passages = passage_mixtures(related)
    shares = np.bincount(passages.argmax(0), words * passages.any(0), model.topics)
    return shares / (shares.sum() or 1)


def passage_mixtures(related: np.ndarray) -> np.ndarray:
    """Blend (topics, sentences) with each sentence's neighbours, as one stray word makes no change of topic."""
    padded = np.pad(related, ((0, 0), (1, 1)))
    return related + 0.3 * (padded[:, :-2] + padded[:, 2:])


def topic_figures(model: TopicModel, row: Features, topic: int, device: torch.device) -> np.ndarray:
    """Return (sentences, figures) for a network, relative to the document, so a minor topic steers as a main one."""
    (own,), (related,) = _sentence_shares(model, row, [topic], device)
    scales = np.sqrt(own), related, np.log(related + 1e-4)
    compared = (np.clip((each - each.mean()) / (each.std() + 1e-3), -3, 3) for each in scales)
    tops = (2 * each / (each.max() or 1) - 1 for each in (own, related))
    return np.stack([*compared, *tops, np.ones(len(own))], axis=1, dtype=np.float32)


@networks
def steady_topics(model: TopicModel, bags: Tensor) -> Topics:
    """Infer topics without sampling or gradients, also in the middle of training."""
    training = model.training
    try:
        with torch.no_grad(), full_precision(bags.device):
            return model.eval()(bags).topics
    finally:
        model.train(training)


def _relatedness(counts: np.ndarray) -> np.ndarray:
    """Return where a walk of up to two steps along shared words leads from each sentence: (sentences, sentences)."""
    scaled = np.sign(counts) / np.sqrt(counts.sum(1, keepdims=True) + 2)
    shared = scaled @ scaled.T
    np.fill_diagonal(shared, 0)
    step = shared / (shared.sum(1, keepdims=True) + 1e-9)
    return 0.2 * np.eye(len(step), dtype=np.float32) + 0.3 * step + 0.5 * step @ step
