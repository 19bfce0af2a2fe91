import pytest

from tests.abstractive.models import write_lively_backbone

FAMILIES = {
    "bart": ("bart", {}),
    "pegasus": ("pegasus", {}),
    "t5": ("t5", {}),
    "flan": ("t5", {"tie_word_embeddings": False, "feed_forward_proj": "gated-gelu"}),
}


@pytest.fixture(scope="session", params=FAMILIES)
def backbone(request, tmp_path_factory):
    family, settings = FAMILIES[request.param]
    return write_lively_backbone(tmp_path_factory.mktemp(request.param), family, **settings)


@pytest.fixture(scope="session")
def bart(tmp_path_factory):
    return write_lively_backbone(tmp_path_factory.mktemp("bart"), "bart")
