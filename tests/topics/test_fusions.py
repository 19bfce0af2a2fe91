import math
from dataclasses import replace

import torch

from summkit.fusion import FusionSizes, Topics
from summkit.fusion.base import Concatenation, Gated, TopicRepresentation, TopicWordDistribution

SIZES = FusionSizes(hidden=2, topics=2, vocabulary=3, contexts=1)
STATES = torch.tensor([[[1.0, 2.0], [-3.0, 0.0]]])
TOPICS = Topics(torch.tensor([[0.25, 0.75]]), torch.tensor([[0.5, 0.5, 0.0], [0.0, 0.0, 1.0]]))
MERGE = torch.tensor([[1.0, 0.0, 4.0, 0.0], [0.0, 1.0, 0.0, -2.0]])


def test_equation_2():
    fusion = TopicRepresentation(SIZES)
    fusion.merge.weight.data = MERGE
    # Rows: relu(h1 + 4 · 0.25), relu(h2 - 2 · 0.75).
    assert fusion(STATES, TOPICS, STATES[:, :1]).tolist() == [[[2.0, 0.5], [0.0, 0.0]]]


def test_equation_3():
    fusion = TopicWordDistribution(SIZES, embedding_size=1)
    fusion.merge.weight.data = MERGE
    fusion.word_vectors.data = torch.tensor([[1.0], [3.0], [-1.0]])
    fusion.to_hidden.weight.data = torch.tensor([[1.0], [0.5]])
    # The topics' vectors are (2, 1) and (-1, -0.5), so the affinities are (4, -2) and (-6, 3).
    assert fusion(STATES, TOPICS, STATES[:, :1]).tolist() == [[[17.0, 6.0], [0.0, 0.0]]]


def test_equations_7_to_10():
    gated = Gated(SIZES, start="random", gate_bias=math.log(3))
    gated.from_states.weight.data, gated.from_topics.weight.data = MERGE.chunk(2, dim=1)
    gated.from_states.bias.data.zero_()
    gated.gate.weight.data = torch.tensor([[0.0, 0.0], [-math.log(3), 0.0]])
    # The context (1, 2) opens the gate by (3/4, 1/2), at both positions.
    joined, gate = torch.tensor([[[2.0, 0.5], [-2.0, -1.5]]]).tanh(), torch.tensor([0.75, 0.5])
    torch.testing.assert_close(Concatenation.forward(gated, STATES, TOPICS, STATES[:, :1]), joined)
    torch.testing.assert_close(gated(STATES, TOPICS, STATES[:, :1]), gate * joined + (1 - gate) * STATES)
    torch.testing.assert_close(gated.figures(TOPICS, STATES[:, :1]), {"gate": torch.tensor([0.625])})


def test_equation_11_reads_both_contexts():
    gated = Gated(replace(SIZES, contexts=2))
    gated.gate.weight.data = MERGE
    torch.testing.assert_close(gated.openness(STATES), torch.tensor([[1.0 - 12, 2.0]]).sigmoid())
