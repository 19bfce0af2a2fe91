"""The wheels, used from outside the checkout."""

import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.helpers import python

ROOT = Path(__file__).parent.parent


def install(project, target):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", target], cwd=project, check=True)
    (wheel,) = target.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(target)
    return str(target)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return install(ROOT, tmp_path_factory.mktemp("site"))


def test_it_trains_on_a_prepared_cache_and_a_bundled_experiment_with_an_installed_plugin(
    site, cli, experiment, planted, tmp_path
):
    """The first run adds nothing to the cache and needs no preparing library. Both share one import of torch."""
    code = """
import sys, summkit
summkit.train(sys.argv[1], overrides={"cache": "cache", "model.word2vec": {}}).load().summarize("Yes.")
print(*sys.modules)

from summkit.config.experiment_files import find_experiment
overrides = {f"stages.{name}.max_steps": 1 for name in ("topics", "supervised", "actor_critic")}
overrides |= {"model.fusion.type": "film", "model.word2vec": None, "final_split": None}
summkit.train("quickstart", data=sys.argv[2], overrides=overrides)
print(find_experiment("quickstart"), summkit.load("runs/quickstart").summarize("Yes.").text, sep="\\n")
"""
    assert "Cache: " in cli("prepare", experiment, "--set", "cache=cache", "--set", "model.word2vec={}").out
    prepared = set(Path("cache").rglob("*"))
    path = os.pathsep.join([site, install(ROOT / "plugins", tmp_path / "film-site"), str(ROOT / "tests" / "startup")])
    modules, found, summary = python(code, experiment, planted, env=os.environ | {"PYTHONPATH": path}).splitlines()

    assert set(Path("cache").rglob("*")) == prepared
    assert "torch" in modules.split()
    assert not {"ray", "spacy", "gensim", "_jsonnet", "datasets"} & set(modules.split())
    assert found.startswith(site)
    assert summary == "Yes."


def test_the_small_wheel_has_the_main_ones_files_also_when_built_from_a_source_archive(site, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path], cwd=ROOT / "small", check=True
    )
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        archive.extractall("unpacked", filter="data")

    def files(folder):
        package = Path(folder, "summkit")
        found = (path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
        return {path.relative_to(package): path.read_bytes() for path in found}

    small, again = install(ROOT / "small", tmp_path / "small"), install(*Path("unpacked").iterdir(), tmp_path / "again")
    assert files(site) == files(small) == files(again)
