"""The parts by which an extractor learns to follow a request. Each adds to the sentences' vectors."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from summkit.data.featurizer import Features, OpeningFeaturizer
from summkit.data.shard import Shard
from summkit.runtime.devices.collating import collated, column
from summkit.runtime.devices.hardware import send
from summkit.summarizer.focus.words import find_focus
from summkit.topics.base import WANTED, TopicModel
from summkit.topics.sentences import TOPIC_FIGURES, topic_figures

_BUCKETS = 4096
_FOCUS_FIGURES = 4


class FocusMatches(OpeningFeaturizer):
    """Gives each sentence's match with the focus, and the focus's words, hashed since the vocabulary may lack them."""

    name = "focus"

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for document in shard.documents:
            figures, focus = np.zeros((len(document.spans), _FOCUS_FIGURES), dtype=np.float32), document.request.focus
            if focus is not None:
                found = find_focus(document, focus)
                figures[:] = np.stack([found.own, found.passage, found.related, np.full(len(figures), 0.5)], axis=1)
            stems = map(shard.language.stem, shard.language.words(focus or ""))
            buckets = [zlib.crc32(stem.encode()) % _BUCKETS for stem in stems]
            read = figures[: self.max_sentences].ravel()
            yield {"focus_figures": 2 * read, "focus_words": np.array(buckets, np.int64)}


class FocusReader(nn.Module):
    """Reads a focus. The matches find what it names, and the product with its vector learns what else it wants."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.figures = nn.Linear(_FOCUS_FIGURES, size, bias=False)
        self.words = nn.EmbeddingBag(_BUCKETS, size, mode="sum")
        self.sentence = nn.Linear(size, size)
        nn.init.normal_(self.figures.weight, std=0.2)

    def forward(self, sentences: Tensor, rows: Sequence[Features]) -> Tensor:
        words, starts, scales, owners = collated(_focus_words, rows, sentences.device)
        figures = collated(column, rows, sentences.device, "focus_figures").view(-1, _FOCUS_FIGURES)
        return self.figures(figures) + (self.words(words, starts) / scales)[owners] * self.sentence(sentences)


def _focus_words(rows: Sequence[Features]) -> list[Tensor]:
    """Return the words, each focus's first word and the root of its length, and each sentence's document."""
    sizes = np.array([len(row["focus_words"]) for row in rows])
    owners = np.arange(len(rows)).repeat([len(row["sentence_lengths"]) for row in rows])
    tables = sizes.cumsum() - sizes, np.sqrt(sizes.clip(1), dtype=np.float32)[:, None], owners
    return [column(rows, "focus_words"), *map(torch.from_numpy, tables)]


class TopicReader(nn.Module):
    """Compares each sentence's topics with the wanted one. It adds nothing where none is wanted."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.figures = nn.Linear(TOPIC_FIGURES, size, bias=False)
        nn.init.normal_(self.figures.weight, std=0.2)

    def forward(self, sentences: Tensor, rows: Sequence[Features], model: TopicModel) -> Tensor:
        figures = [
            topic_figures(model, row, int(row[WANTED][0]), sentences.device)
            if WANTED in row
            else np.zeros((len(row["sentence_lengths"]), TOPIC_FIGURES), dtype=np.float32)
            for row in rows
        ]
        return self.figures(send(np.concatenate(figures), sentences.device))
