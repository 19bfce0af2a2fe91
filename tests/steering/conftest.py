import pytest

import summkit
from summkit.testing import write_planted_corpus

SMALL = {
    "model": {"word2vec": None, "embedding_size": 16, "sentence_encoder": {"filters": 8, "mean_size": 8}},
    "stages.supervised.validate_every": 1000,
    "precision": "fp32",
}


@pytest.fixture(scope="session")
def themed(tmp_path_factory):
    return write_planted_corpus(tmp_path_factory.mktemp("themed"), train=192)


@pytest.fixture(scope="session")
def steered(themed, tmp_path_factory):
    """The bundled experiment, with a topic for each theme."""
    overrides = SMALL | {"model.topic_model.topics": 3, "stages.supervised.epochs": 4, "stages.topics.epochs": 10}
    return summkit.train("steered", data=themed, output=tmp_path_factory.mktemp("runs") / "run", overrides=overrides)
