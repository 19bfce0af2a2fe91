"""Work that began in an earlier format goes on with its own settings, but never against the caller's."""

import pytest

from summkit.training.experiment import load_experiment
from summkit.training.run_folder import continuing, portable_config


@pytest.mark.parametrize(
    "overrides", [{"model.fusion": "concat"}, {"model.fusion.type": "concat"}, {"model": {"fusion": "concat"}}]
)
def test_an_override_stands_however_it_is_written(experiment, overrides):
    earlier = portable_config(load_experiment(experiment, overrides={"model.dropout": 0.35}))
    assert earlier["model"]["fusion"]["type"] != "concat"
    model = continuing(earlier, load_experiment(experiment, overrides=overrides), overrides).config()["model"]
    assert (model["fusion"]["type"], model["dropout"]) == ("concat", 0.35)
