import json
import shutil
from pathlib import Path

import pytest


def write_search(experiment, planted, search, **supervised):
    config = json.loads(experiment.read_text()) | {"search": search, "data": {"path": "data"}}
    config["stages"] = {"supervised": config["stages"]["supervised"] | supervised}
    shutil.copytree(planted, "data")
    Path("search.json").write_text(json.dumps(config))


@pytest.mark.parametrize(
    ("search", "message"),
    [(None, "no search block"), ({"space": {"model.dropuot": {"range": [0, 1]}}}, "Did you mean 'dropout'?")],
)
def test_a_mistaken_search_fails_before_ray_starts(cli, experiment, planted, search, message):
    write_search(experiment, planted, search)
    assert message in cli("tune", "search.json", fails=True).err


def test_the_bundled_search_previews_its_trials(cli, planted):
    out = cli("tune", "tune_tae", "--data", planted, "--trials", 3, "--dry-run").out
    assert [line.split(":")[0] for line in out.splitlines() if "model.dropout=" in line] == [
        "Trial 1",
        "Trial 2",
        "Trial 3",
    ]
