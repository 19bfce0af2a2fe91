import torch

from summkit.fusion import FusionSizes, Topics
from summkit.fusion.topic_representation import TopicRepresentation
from summkit.fusion.topic_words import TopicWordDistribution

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
