"""The wheels, used from outside the checkout."""

import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

from tests.helpers import python

ROOT = Path(__file__).parent.parent


def install(project, target):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", target], cwd=project, check=True)
    (wheel,) = target.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(target)
    return str(target)


def test_a_bundled_experiment_trains_with_an_installed_plugin(planted, tmp_path):
    folders = [install(ROOT, tmp_path / "summkit-site"), install(ROOT / "plugins", tmp_path / "film-site")]
    code = """
import sys, summkit
from summkit.config.experiment_files import find_experiment
overrides = {f"stages.{name}.max_steps": 1 for name in ("topics", "supervised", "actor_critic")}
overrides |= {"model.fusion.type": "film", "model.word2vec": None, "final_split": None}
summkit.train("quickstart", data=sys.argv[1], overrides=overrides)
print(find_experiment("quickstart"), summkit.load("runs/quickstart").summarize("Yes.").text, sep="\\n")
"""
    path = os.pathsep.join([*folders, str(ROOT / "tests" / "startup")])
    found, summary = python(code, planted, env=os.environ | {"PYTHONPATH": path}).splitlines()
    assert found.startswith(folders[0])
    assert summary == "Yes."


def test_the_small_wheel_has_the_main_ones_files_also_when_built_from_a_source_archive(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path], cwd=ROOT / "small", check=True
    )
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        archive.extractall("unpacked", filter="data")

    def files(project, name):
        package = Path(install(project, tmp_path / name), "summkit")
        return {path.relative_to(package): path.read_bytes() for path in package.rglob("*") if path.is_file()}

    assert files(ROOT, "main") == files(ROOT / "small", "small") == files(next(Path("unpacked").iterdir()), "again")
