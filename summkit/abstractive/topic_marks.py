"""Telling the decoder which of the sentences that it reads have the wanted topic."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor, nn

from summkit.abstractive.subwords import Subwords
from summkit.data.featurizer import Features
from summkit.data.shard import Shard
from summkit.runtime.devices.hardware import send
from summkit.text import Candidates, Language
from summkit.text.splitting.rules import SUMMARY_SPLITTER
from summkit.topics.base import WANTED, TopicModel
from summkit.topics.sentences import TOPIC_FIGURES, ContentWords, topic_figures


class TopicMarks(nn.Module):
    """A gate is one vector for the whole document, so it can't tell one sentence from another. These marks do."""

    def __init__(self, hidden_size: int, subwords: Subwords, language: Language) -> None:
        super().__init__()
        self.subwords = subwords
        self.language = language
        self.figures = nn.Linear(TOPIC_FIGURES, hidden_size, bias=False)
        nn.init.normal_(self.figures.weight, std=0.1)

    def forward(self, states: Tensor, rows: Sequence[Features], model: TopicModel) -> Tensor:
        """`states` and the result are (batch, tokens, hidden). A row that wants no topic stays as it is."""
        figures = np.zeros((*states.shape[:2], TOPIC_FIGURES), dtype=np.float32)
        for table, row in zip(figures, rows, strict=True):
            if WANTED in row:
                pieces = self.subwords.sentences(row["source_ids"])
                texts = [self.subwords.decode(piece.tolist()) or "." for piece in pieces]
                (words,) = ContentWords(model.vocabulary, len(texts))(
                    Shard.tokenize([Candidates.split(texts, SUMMARY_SPLITTER)], self.language)
                )
                marks = topic_figures(model, words, int(row[WANTED][0]), states.device)
                table[: len(row["source_ids"])] = marks.repeat(list(map(len, pieces)), axis=0)
        # In proportion, as backbones differ severalfold in the size of their states.
        size = states.detach().float().square().mean(-1, keepdim=True).sqrt()
        return states + (size * self.figures(send(figures, states.device))).to(states.dtype)
