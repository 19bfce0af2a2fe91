from pathlib import Path

import torch

from summkit.fusion import Fusion, FusionSizes, Topics
from summkit.testing import check_component, load_plugins

load_plugins([Path(__file__).with_name("summkit_film.py")])


def test_it_passes_the_harness():
    check_component("fusion", "film", hidden_size=4)


def test_it_starts_as_the_identity_then_scales_and_shifts():
    film = Fusion.by_name("film")(FusionSizes(hidden=2, topics=3, vocabulary=5, contexts=1))
    states, topics = torch.tensor([[[1.0, 2.0]]]), Topics(torch.eye(3)[:1], torch.full((3, 5), 0.2))
    assert torch.equal(film(states, topics, states), states)
    film.modulation.bias.data = torch.tensor([1.0, -0.5, 0.0, 3.0])
    assert film(states, topics, states).tolist() == [[[2.0, 4.0]]]
