"""What every topic model must do, and what the classical ones share with their sources."""

import json
import random
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import torch
from gensim.models import LdaModel
from torch.distributions import Gamma, Poisson

import summkit
from summkit.config.validation import resolve
from summkit.fusion import Fusion, FusionSizes
from summkit.summarizer.models.archive import Archive
from summkit.summarizer.models.assets import Assets
from summkit.testing import load_plugins, tiny_experiment, write_planted_corpus, write_tiny_backbone
from summkit.testing.planted import THEMES
from summkit.topics import TopicModel
from summkit.training.experiment import Experiment
from summkit.training.group import Group
from summkit.training.stages import Step
from summkit.training.train import set_up
from tests.helpers import metrics, write_rows

NAMES = TopicModel.list_available()
BAGS = torch.tensor([[5.0, 3, 0, 0], [0, 1, 6, 2], [2, 2, 2, 2]])


def build(name, **options):
    return resolve(TopicModel, {"type": name, "topics": 2, **options}).build(Assets({"topics": list("abcd")}))


def train_alone(name, data, output="topics", **stage):
    overrides = {
        "model.topic_model": {"type": name, "topics": 3},
        "stages.topics": {"epochs": 8, "batch_size": 32, "optimizer.lr": 0.02, "validate_every": 200, **stage},
    }
    return summkit.train("topics_cnndm", data=data, output=output, overrides=overrides)


@pytest.mark.parametrize("name", NAMES)
def test_planted_themes_are_found_and_stored_without_a_pickle(name):
    run = train_alone(name, write_planted_corpus(Path("data"), train=128))
    assert {path.suffix for path in run.archive.iterdir()} == {".json", ".md", ".safetensors"}
    model = summkit.load(run, device="cpu").topic_model
    words = model.vocabulary.words
    topics = model(torch.tensor([[3.0 * (word in theme) for word in words] for theme in THEMES.values()])).topics
    torch.testing.assert_close(topics.mixture.sum(1), torch.ones(3))
    torch.testing.assert_close(topics.topic_words.sum(1), torch.ones(3))
    for theme, mixture in zip(THEMES.values(), topics.mixture, strict=True):
        assert mixture.max() > 0.5
        assert {words[word] for word in topics.topic_words[mixture.argmax()].topk(5).indices} <= set(theme)


@pytest.mark.parametrize(("name", "training"), list(product(NAMES, (True, False))))
def test_a_lone_empty_bag_has_a_finite_loss(name, training):
    output = build(name).train(training)(torch.zeros(1, 4))
    assert output.terms(1)["topic"].total.isfinite()
    assert float(output.topics.mixture.detach().sum()) == pytest.approx(1)


@pytest.mark.parametrize("name", NAMES)
def test_every_fusion_learns_with_it_in_both_summarizers(name, planted):
    load_plugins([Path(__file__).parents[2] / "plugins/summkit_film.py"])
    abstractor = tiny_experiment(planted, write_tiny_backbone(Path("backbone")))
    abstractor["model"]["generation"]["max_tokens"] = 4
    places = [(tiny_experiment(planted), {"fusion": 1}), (abstractor, {"encoder_fusion": 1, "decoder_fusion": 2})]
    for config, contexts in places:
        setup = set_up(resolve(Experiment, config, {"model.topic_model.type": name}))
        setup.prepare()
        model, stage = setup.model, setup.stages["supervised"]
        rows = setup.corpus.dataset("train", stage.featurizers())
        sizes = model.hidden_size if "fusion" in contexts else 16, 3, len(model.topic_model.vocabulary)
        for fusion in ("concat", "film", "gated", "tr", "twd"):
            for key, count in contexts.items():
                setattr(model, key, Fusion.by_name(fusion)(FusionSizes(*sizes, count)))
            stage.terms([rows[0], rows[1]], Step(Group(), 0))["task"].total.backward()
            for key in contexts:
                assert 0 < sum(each.grad.abs().sum() for each in getattr(model, key).parameters()) < np.inf
            assert model.summarize("The ferry tide. Notably dock.").text


def test_lda_infers_the_mixtures_that_gensim_does():
    bags = [list(enumerate(bag.tolist())) for bag in BAGS]
    theirs = LdaModel(bags * 9, 2, alpha=0.7, passes=9, random_state=0, iterations=500, gamma_threshold=1e-6)
    ours = build("lda", alpha=0.7)
    ours.word_shapes.copy_(torch.from_numpy(theirs.state.get_lambda()))
    topics, shapes = ours(BAGS).topics, theirs.inference(bags)[0]
    np.testing.assert_allclose(topics.mixture, shapes / shapes.sum(1, keepdims=True), atol=1e-3)
    np.testing.assert_allclose(topics.topic_words, theirs.get_topics(), atol=1e-6)


def test_poisson_factors_infer_nearly_the_exact_posterior_mean():
    model = build("pfa", shape=2)
    model.topic_words.copy_(torch.tensor([[0.6, 0.38, 0.01, 0.01], [0.01, 0.01, 0.6, 0.38]]))
    model.rates.copy_(torch.tensor([0.3, 1.5]))
    grid = torch.cartesian_prod(*[torch.linspace(0.05, 30, 300)] * 2)
    for bag, mixture in zip(BAGS, model(BAGS).topics.mixture, strict=True):
        log_joint = Poisson(grid @ model.topic_words).log_prob(bag).sum(1) + Gamma(2, model.rates).log_prob(grid).sum(1)
        mean = log_joint.softmax(0) @ grid
        torch.testing.assert_close(mixture, mean / mean.sum(), atol=0.01, rtol=0)


@pytest.mark.parametrize(("name", "frozen"), [("flow", False), ("lda", True)])
def test_topics_trained_alone_are_reused_with_their_own_vocabulary(name, frozen, experiment):
    source = train_alone(name, write_planted_corpus(Path("other"), seed=1))
    overrides = {"topics_from": str(source.folder), "stages.topics": None, "stages.actor_critic": None}
    overrides["final_split"] = None
    run = summkit.train(experiment, output="run", overrides=overrides)
    before, after = Archive(source.archive), Archive(run.archive)
    assert after.vocabularies()["topics"] == before.vocabularies()["topics"]
    assert json.loads(Path("run/config.json").read_text())["model"]["topic_model"]["type"] == name
    change = max((after.weights()[key] - weights).abs().max() for key, weights in before.weights().items())
    assert change == 0 if frozen else 0 < change < 0.01
    with pytest.raises(summkit.SummkitError, match="only topics"):
        source.load().summarize("Yes.")


def test_training_warns_of_a_collapse(capsys, planted):
    train_alone("flow", planted, "healthy")
    assert "collapsed" not in capsys.readouterr().err
    generator, words = random.Random(0), [word for theme in THEMES.values() for word in theme]
    rows = [{"document": " ".join(generator.sample(words, len(words))), "summary": "Yes."} for _ in range(60)]
    run = train_alone("flow", write_rows(Path("themeless.jsonl"), rows))
    assert capsys.readouterr().err.count("every document gets nearly the same mixture") == 1
    assert metrics(run.folder)[-1]["topic_spread"] < 0.03
