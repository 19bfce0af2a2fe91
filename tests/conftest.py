import io
import json
import os
import sys
from types import SimpleNamespace

import pytest
import torch
from hypothesis import settings

import summkit
from summkit.cli.main import main
from summkit.testing import tiny_experiment, write_planted_corpus

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")
torch.set_num_threads(1)  # The models are tiny, and more threads only wait for each other.
os.environ["OMP_NUM_THREADS"] = "1"  # The same, for the commands that tests start.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group("ray" if item.path.parent.name == "distributed" else "rest"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not torch.cuda.is_available():
        pytest.skip("needs a GPU")


@pytest.fixture(scope="session", autouse=True)
def private_caches(tmp_path_factory):
    os.environ["SUMMKIT_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["HF_HOME"] = str(tmp_path_factory.mktemp("hub"))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    return write_planted_corpus(tmp_path_factory.mktemp("planted"))


@pytest.fixture(scope="session")
def experiment(planted, tmp_path_factory):
    path = tmp_path_factory.mktemp("experiment") / "tiny.json"
    path.write_text(json.dumps(tiny_experiment(planted)))
    return path


@pytest.fixture(scope="session")
def trained(experiment, tmp_path_factory):
    """A run that has learned the planted task."""
    overrides = {"stages.supervised": {"epochs": 40, "optimizer.lr": 0.02, "validate_every": 40}}
    return summkit.train(experiment, output=tmp_path_factory.mktemp("runs") / "tiny", overrides=overrides)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process, and check whether it succeeds."""

    def run(*arguments, stdin=b"", fails=False):
        capsys.readouterr()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stopped:
            main([os.fspath(each) if isinstance(each, os.PathLike) else str(each) for each in arguments])
        out, err = capsys.readouterr()
        assert bool(stopped.value.code) == fails, err
        return SimpleNamespace(out=out, err=err)

    return run
