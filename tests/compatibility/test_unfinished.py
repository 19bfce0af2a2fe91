"""A study that a release left unfinished goes on in every later one. tests/distributed has the same for a search."""

import json
import shutil
from pathlib import Path

import pytest

from tests.compatibility.interrupting import STUDY, UNFINISHED
from tests.helpers import metrics, parse_rows


@pytest.fixture(params=sorted(path.name for path in UNFINISHED.iterdir()), autouse=True)
def unfinished(request):
    """A copy, as the working directory."""
    shutil.copytree(UNFINISHED / request.param, ".", dirs_exist_ok=True)


def test_a_study_ends_as_the_unbroken_one_did(cli):
    first = Path("study/tiny.seed1.json").read_bytes()
    result = cli(*STUDY, "--json")
    assert "Runs: 2, of which 1 have finished" in result.err
    assert "Resuming stage supervised after step 10" in result.err
    assert Path("study/tiny.seed1.json").read_bytes() == first
    assert [each["seeds"] for each in json.loads(result.out)["systems"] if each["name"] == "tiny"] == [[1, 2]]
    wanted = [row["loss"] for row in parse_rows(Path("unbroken.jsonl").read_text()) if row["stage"] == "supervised"]
    found = [row["loss"] for row in metrics(Path("study/runs/tiny.seed2"), stage="supervised")]
    assert found == pytest.approx(wanted, rel=0.01)
