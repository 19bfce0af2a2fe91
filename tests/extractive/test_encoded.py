"""What a plugin's stage reads from an encoded batch."""

import torch

from summkit.extractive.encoded import Encoded
from summkit.summarizer.terms import Term
from summkit.topics import TopicOutput, Topics


def test_the_topic_terms_have_the_weighted_loss_and_the_fusions_figures():
    states, mask, gate = torch.ones(1, 2, 4), torch.ones(1, 2, dtype=torch.bool), Term(0.5, 1)
    assert Encoded(states, mask).topic_terms(0.25) == {}

    parts = {"reconstruction": [8.0], "kl": [2.0], "penalty": 0.5, "words": [4.0]}
    output = TopicOutput(Topics(torch.ones(1, 1), torch.ones(1, 1)), **{k: torch.tensor(v) for k, v in parts.items()})
    terms = Encoded(states, mask, topics=output, figures={"gate": gate}).topic_terms(0.25)
    assert (terms["topic"].total, terms["topic"].count, terms["topic"].weight) == (8 + 2 + 0.5 * 4, 4, 0.25)
    assert terms["gate"] is gate
