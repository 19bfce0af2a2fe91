"""Interrupts a tiny search and a tiny study, and stores them as this version of summkit leaves them.

    python -m tests.compatibility.interrupting VERSION

Run it once for each new format version, after storing.py. What is in unfinished/ is never written again.
"""

import json
import os
import shutil
import signal
import sys
import tempfile
from contextlib import chdir, suppress
from pathlib import Path
from unittest import mock

from summkit.cli.main import main
from summkit.config.overrides import apply_overrides
from summkit.testing import tiny_experiment
from summkit.training.monitor import Monitor
from tests.compatibility.storing import STORED, TAE
from tests.distributed.commands import Command

UNFINISHED = STORED.with_name("unfinished")
STUDY = ["study", "tiny.json", "--seeds", "2"]
SEARCH = {
    "method": "optuna",
    "trials": 3,
    "concurrent": 1,
    "space": {"stages.supervised.optimizer.lr": {"range": [0.01, 0.03]}},
}


def interrupt_search(config):
    """The first trial has finished, the second is in mid-stage, and the third has not begun."""
    stage = config["stages"]["supervised"] | {"epochs": 120, "validate_every": 20, "patience": None}
    Path("search.json").write_text(json.dumps(config | {"search": SEARCH, "stages": {"supervised": stage}}))
    command = Command("tune", "search.json", "-o", "search")
    command.wait_until(Path("search/trials/002/checkpoints/last.safetensors").exists)
    command.process.send_signal(signal.SIGINT)
    command.finish(code=130)
    assert not Path("search/trials/002/results.json").exists()


def interrupt_study(config):
    """The first seed has finished, and the second is in mid-stage."""

    def interrupt(self, label, *_):
        if label.startswith("supervised") and Path("study/tiny.seed1.json").exists():
            raise KeyboardInterrupt

    Path("tiny.json").write_text(json.dumps(config))
    with suppress(SystemExit):
        main([*STUDY, "-o", "unbroken"])
    shutil.copy("unbroken/runs/tiny.seed2/metrics.jsonl", "unbroken.jsonl")
    with mock.patch.object(Monitor, "validated", interrupt), suppress(SystemExit):
        main([*STUDY, "-o", "study"])
    shutil.rmtree("study/runs/tiny.seed1")  # A study needs only the scores of a finished run.
    shutil.rmtree("unbroken")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["SUMMKIT_CACHE"] = f"{scratch}/cache"
        shutil.copytree(STORED / sys.argv[1] / "data", "data")
        config = apply_overrides(tiny_experiment(Path("data")), TAE).config
        interrupt_search(config)
        interrupt_study(config)
        left_out = shutil.ignore_patterns("cache", "tensorboard", ".lock", ".gitignore")
        shutil.copytree(".", UNFINISHED / sys.argv[1], ignore=left_out)
