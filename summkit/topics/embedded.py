"""Neural topic models whose topics and words are vectors in one space."""

from typing import Any

import torch
from torch import Tensor, nn

from summkit.config import Count
from summkit.data.corpus import Corpus
from summkit.summarizer.models.assets import Assets
from summkit.topics.seeding import seed_topics
from summkit.topics.variational import Variational


class Embedded(Variational):
    """The vectors model departures from the corpus's word frequencies, not the frequencies again."""

    background: Tensor

    def __init__(self, assets: Assets, *, embedding_size: Count = 128, **common: Any) -> None:
        super().__init__(assets, **common)
        words = len(self.vocabulary)
        self.to_mixture = nn.Linear(self.topics, self.topics)
        self.topic_vectors = nn.Parameter(torch.randn(self.topics, embedding_size) * 0.3)
        self.word_vectors = nn.Parameter(torch.randn(words, embedding_size) * 0.01)
        self.register_buffer("background", torch.zeros(words))
        nn.init.eye_(self.to_mixture.weight).data *= 2

    @torch.no_grad()
    def initialize(self, corpus: Corpus) -> None:
        background, topics = seed_topics(corpus, self.bags, self.topics)
        self.background.copy_(background.log())
        self.word_vectors.add_((self.topic_vectors.pinverse() @ (topics / background).log()).T)

    def word_logits(self) -> Tensor:
        """(topics, vocabulary)"""
        return self.topic_vectors @ self.word_vectors.T + self.background
