import pytest

from tests.distributed.commands import fork_server

MODULES = """
ray.dashboard.utils ray.train.torch torch._dynamo transformers.models.bart.modeling_bart
summkit.abstractive.model summkit.api.jobs.run summkit.api.training summkit.cli.main summkit.extractive.model
summkit.training.distributed.maps summkit.training.distributed.process_group summkit.training.distributed.tuner
"""


@pytest.fixture(scope="package")
def forked():
    """The environment in which summkit's commands and Ray's workers start with their imports done."""
    with fork_server(MODULES.split()) as environment:
        yield environment
