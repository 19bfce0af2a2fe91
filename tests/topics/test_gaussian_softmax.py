import itertools
from pathlib import Path

import numpy as np
import pytest
import torch
from torch.distributions import Normal, kl_divergence

import summkit
from summkit.summarizer.models.assets import Assets
from summkit.topics import Topics, health
from summkit.topics.variational import GaussianSoftmax
from tests.helpers import write_rows

BAGS = torch.tensor([[2.0, 0, 1, 0], [0, 0, 0, 0], [0, 5, 0, 1]])


@pytest.fixture
def model():
    torch.manual_seed(0)
    model = GaussianSoftmax(
        Assets({"topics": list("abcd")}), topics=3, hidden_size=5, embedding_size=2, diversity_weight=2
    )
    model.word_vectors.data.normal_(std=3)
    return model.eval()


def posterior(model):
    hidden = model.encoder(torch.nn.functional.normalize(BAGS.log1p()))
    return Normal(model.mean(hidden), model.log_deviation(hidden).exp())


def test_the_bound_term_by_term(model):
    output = model(BAGS)
    mixture, words = output.topics.mixture, output.topics.topic_words
    torch.testing.assert_close(mixture, model.to_mixture(posterior(model).mean).softmax(1))
    torch.testing.assert_close(words.sum(1), torch.ones(3))
    torch.testing.assert_close(output.kl, kl_divergence(posterior(model), Normal(0, 1)).sum(1))

    def chance(document, word):
        return sum(mixture[document, topic] * words[topic, word] for topic in range(3))

    likelihoods = [chance(0, 0) ** 2 * chance(0, 2), torch.tensor(1.0), chance(2, 1) ** 5 * chance(2, 3)]
    torch.testing.assert_close(output.reconstruction, -torch.stack(likelihoods).log())
    cosines = [torch.cosine_similarity(a, b, dim=0) for a, b in itertools.combinations(words, 2)]
    torch.testing.assert_close(output.penalty, 2 * sum(cosines) / 3)

    term = output.terms(weight=0.5, kl_weight=0.1)["topic"]
    expected = (output.reconstruction.sum() + 0.1 * output.kl.sum()) / 9 + output.penalty
    torch.testing.assert_close(term.total / term.count, expected)


def test_training_draws_from_the_posterior(model):
    draws = []
    model.to_mixture.register_forward_pre_hook(lambda _, inputs: draws.append(inputs[0]))
    model.train()(BAGS[:1].repeat(20_000, 1))
    torch.testing.assert_close(draws[0].mean(0), posterior(model).mean[0], atol=0.01, rtol=0)
    torch.testing.assert_close(draws[0].std(0), posterior(model).stddev[0], atol=0, rtol=0.03)


def test_health_figures():
    apart, same = (
        Topics(torch.eye(2), torch.eye(2).repeat_interleave(10, 1)),
        Topics(torch.full((2, 2), 0.5), torch.arange(20.0).repeat(2, 1)),
    )
    assert (health.diversity(apart), health.spread(apart)) == (1, 0.5)
    assert (health.diversity(same), health.spread(same)) == (0.5, 0)


@pytest.mark.parametrize("seeded", [True, False])
def test_planted_topics_are_recovered(experiment, monkeypatch, seeded):
    # The bound must find them without the clustering too. From a random start it needs topics to spare.
    if not seeded:
        monkeypatch.setattr(GaussianSoftmax, "initialize", lambda self, corpus: None)
    generator = np.random.default_rng(0)
    words = [f"top{topic}{letter}" for topic in "wxyz" for letter in "abcdefghij"]
    truth = np.kron(np.eye(4), np.full(10, 0.1))
    mixtures = generator.dirichlet([0.3] * 4, size=400)
    rows = [{"document": " ".join(generator.choice(words, 80, p=mix @ truth)), "summary": "x"} for mix in mixtures]
    overrides = {
        "model.topic_model": {"topics": 4 if seeded else 8, "max_document_share": 1},
        "stages.topics": {
            "epochs": 15 if seeded else 25,
            "batch_size": 40,
            "optimizer.lr": 0.03,
            "validate_every": 400,
        },
        "stages.supervised": None,
        "stages.actor_critic": None,
    }
    run = summkit.train(experiment, data=write_rows(Path("mixed.jsonl"), rows), output="run", overrides=overrides)

    model = run.load().topic_model
    bags = torch.tensor([[row["document"].split().count(word) for word in model.vocabulary.words] for row in rows])
    topics = model(bags.float().to(model.background.device)).topics
    found = topics.topic_words.detach().cpu().numpy()[:, model.vocabulary.ids(words, -1)]
    mixture = topics.mixture.detach().cpu().numpy()
    # Merge each learned topic into the planted one that it is nearest to, weighted by its use.
    nearest = np.eye(4)[(found @ truth.T).argmax(1)]
    merged = (nearest.T * mixture.mean(0)) @ found
    assert np.abs(merged / merged.sum(1, keepdims=True) - truth).sum(1).max() / 2 < 0.1
    assert np.abs(mixture @ nearest - mixtures).mean() < 0.06
