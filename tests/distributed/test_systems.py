"""Other versions of Ray, and other systems, as far as they can be imitated without starting anything."""

import ntpath
import platform
import sys
from pathlib import Path
from types import ModuleType
from unittest import mock

import pytest

import summkit
from summkit.abstractive.checkpoint import Checkpoint
from summkit.runtime.errors import SummkitError
from summkit.summarizer.models import loading
from summkit.training.distributed import cluster


def test_a_ray_that_does_not_tell_where_it_listens_is_not_started(monkeypatch):
    ray = ModuleType("ray")
    ray.is_initialized = lambda: False
    monkeypatch.setitem(sys.modules, "ray", ray)
    with pytest.raises(SummkitError, match="imported before"), cluster.connect(None, 1, "cpu"):
        pass


def test_windows_finds_the_file_that_keeps_ray_from_asking_for_metadata(monkeypatch):
    ray, found = mock.MagicMock(), []
    ray.is_initialized.return_value = ray._private.ray_constants.ENABLE_RAY_CLUSTER = False
    ray.nodes.return_value = [{"Alive": True, "Resources": {"CPU": 1}}]
    ray.init.side_effect = lambda *_, **__: found.append(
        Path(ntpath.expanduser("~/ray_bootstrap_config.yaml")).exists()
    )
    monkeypatch.setitem(sys.modules, "ray", ray)
    with cluster.connect(None, 1, "cpu"):
        assert found == [True]
    assert ray.init.call_args.kwargs["runtime_env"]["env_vars"]["USERPROFILE"] == str(Path.home())


def test_windows_leaves_a_name_on_the_hub_as_it_is(monkeypatch):
    class Backslashed(type(Path())):
        def __str__(self):
            return super().__str__().replace("/", "\\")

    monkeypatch.setattr(loading, "Path", Backslashed)
    monkeypatch.setattr(Checkpoint, "load", lambda name, *_: name)
    assert summkit.load("facebook/bart-large-cnn") == "facebook/bart-large-cnn"


@pytest.mark.parametrize("command", [["train"], ["tune", "--set", "search.space.seed.grid=[1]"]])
def test_windows_is_refused_several_workers_by_name(cli, experiment, monkeypatch, command):
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    assert "on Windows" in cli(*command, experiment, "--workers", 2, fails=True).err
