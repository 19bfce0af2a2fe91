"""A search and a study that a release left unfinished go on in every later one. interrupting.py made these files."""

import json
import shutil
from pathlib import Path

import pytest

from tests.compatibility.interrupting import STUDY, UNFINISHED
from tests.distributed.commands import Command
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


def test_a_search_keeps_its_finished_trial_and_continues_the_other():
    trials = [Path(f"search/trials/00{number}") for number in (1, 2, 3)]
    before = [metrics(trial, split="validation") for trial in trials[:2]]
    settings = [json.loads(trial.with_suffix(".json").read_text())["settings"] for trial in trials[:2]]
    Command("tune", "search.json", "-o", "search", "--resume").finish()

    after = [metrics(trial, split="validation") for trial in trials]
    assert after[0] == before[0]
    assert len(before[1]) < len(after[1]) and after[1][0] == before[1][0]  # With its seconds, so not run again.
    assert [[row["step"] for row in rows] for rows in after] == [list(range(20, 121, 20))] * 3
    rows = sorted(json.loads(Path("search/results.json").read_text())["trials"], key=lambda row: row["trial"])
    assert [row["status"] for row in rows] == ["finished"] * 3
    assert [row["settings"] for row in rows[:2]] == settings
