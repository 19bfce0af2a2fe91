"""Work that began in an earlier format goes on with its own settings, but never against the caller's."""

import pytest

from summkit.config.migration import migrated
from summkit.training.reading import load_experiment
from summkit.training.run_folder import continuing, portable_config
from tests.compatibility.storing import STORED


@pytest.mark.parametrize(
    "overrides", [{"model.fusion": "concat"}, {"model.fusion.type": "concat"}, {"model": {"fusion": "concat"}}]
)
def test_an_override_stands_however_it_is_written(experiment, overrides):
    earlier = portable_config(load_experiment(experiment, overrides={"model.dropout": 0.35}))
    assert earlier["model"]["fusion"]["type"] != "concat"
    model = continuing(earlier, load_experiment(experiment, overrides=overrides), overrides).config()["model"]
    assert (model["fusion"]["type"], model["dropout"]) == ("concat", 0.35)


def test_a_run_of_the_earlier_recommended_goes_on_with_its_own_network(planted):
    today = load_experiment("recommended", planted)
    stored = load_experiment(STORED / "2/experiments/recommended.jsonnet", planted).config()
    del stored["fall_back"], stored["model"]["reranker"]["prior"]
    kept = continuing(migrated(stored), today, {}).config()
    assert (today.options["fall_back"], kept["fall_back"], kept["model"]["reranker"]["prior"]) == (True, False, False)
    assert [each["type"] for each in kept["model"]["features"]] == ["position", "centrality"]
