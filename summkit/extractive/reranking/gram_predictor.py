"""The network that predicts which of a document's words and bigrams its summary has."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.extractive.dropout import Dropout
from summkit.extractive.reranker import RerankerInputs
from summkit.extractive.reranking.gram_tables import GRAM_FIGURES, PLACE_FIGURES, GramTables, OrderTables


class GramPredictor(nn.Module):
    """Reads each word in its sentence, pools the occurrences of each n-gram, and predicts its count in the summary.

    Its time goes into passes over tables with a row for each word of the batch, so it works in place where it can.
    """

    def __init__(self, inputs: RerankerInputs, size: int, dropout: float) -> None:
        super().__init__()
        self.size = size
        self.embed = inputs.embedding.forward  # Not the module, whose weights the model itself stores.
        self.words = nn.Linear(inputs.embedding.embedding_dim, 3 * size, bias=False)
        self.sentence = nn.Linear(inputs.hidden_size, size)
        self.place = nn.Linear(PLACE_FIGURES, size, bias=False)
        self.pair = nn.Linear(size, 2 * size)
        self.unigram = nn.Linear(2 * size + GRAM_FIGURES, size)
        self.bigram = nn.Linear(2 * size + GRAM_FIGURES, size)
        self.members = nn.Linear(size, 2 * size, bias=False)
        self.curves = nn.ModuleList(nn.Linear(size, 3) for _ in range(2))
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, tables: GramTables) -> list[Tensor]:
        """For each order, a logit for the k-th occurrence of each n-gram: that the summary has k of them."""
        ones, twos = tables.orders
        vectors = self.words(self.dropout(self.embed(tables.words))).view(-1, self.size)
        tokens = tables.tokens(torch.cat([vectors, self.sentence(states).flatten(0, 1)]))
        tokens = tokens.addmm_(tables.places, self.place.weight.T).relu_()
        words = self._pooled(self.unigram, tokens, ones, self.unigram.bias)

        # Each of these layers has a half for the first word and a half for the second, whose results are added.
        both = torch.cat(self.pair.weight.chunk(2), dim=1), self.pair.bias.view(2, -1).sum(0)
        pairs = functional.linear(tables.pairs(tokens).view(-1, 2 * self.size), *both).relu_()
        members = tables.members(self.members(words).view(-1, self.size))
        phrases = self._pooled(self.bigram, pairs, twos, members.add_(self.bigram.bias))

        logits = []
        for order, grams, curve in zip(tables.orders, (words, phrases), self.curves, strict=True):
            first, *falls = torch.addmm(curve.bias[:, None], curve.weight, self.dropout(grams).T)  # type: ignore
            first, by_log, by_count = (
                each.gather(0, order.numbers) for each in (first, *map(functional.softplus, falls))
            )
            logits.append(first - 2 - 2 * by_log * order.copies.log1p() - by_count * order.copies / 8)
        return logits

    def _pooled(self, layer: nn.Linear, occurrences: Tensor, order: OrderTables, start: Tensor) -> Tensor:
        """The layer's map of each n-gram's first occurrence, the sum of all, and its figures, added to `start`."""
        firsts, sums = order.pooled(occurrences).view(2, len(order.figures), self.size)
        of_first, of_sum, of_figures = layer.weight.T.split([self.size, self.size, GRAM_FIGURES])
        return start.addmm(order.figures, of_figures).addmm_(firsts, of_first).addmm_(sums.log1p(), of_sum).relu_()
