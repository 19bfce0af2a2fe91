"""Which failed imports become advice, and whether the advice can be typed."""

import importlib
import shlex
import sys
from importlib import metadata

import pytest
from packaging.utils import canonicalize_name

from summkit.runtime import packages
from summkit.runtime.errors import SummkitError
from summkit.runtime.packages import EXTRAS, MissingPackageError, naming_missing_packages, require_packages


def advice(monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MissingPackageError) as caught:
        naming_missing_packages()(importlib.import_module)(module)
    return str(caught.value)


def test_every_package_is_known_by_a_module_that_it_installs(monkeypatch):
    named = set()
    for module, (owner, *_) in metadata.packages_distributions().items():
        if packages._extra_of(module) and f"the package {canonicalize_name(owner)}" in advice(monkeypatch, module):
            named.add(canonicalize_name(owner))
    assert named == set(" ".join(EXTRAS.values()).split())


@pytest.mark.parametrize("module", ["a_package_of_the_users", "pyarrow.no_such_part"])
def test_another_failed_import_is_left_as_it_is(module):
    with pytest.raises(ModuleNotFoundError), naming_missing_packages():
        importlib.import_module(module)


def test_another_mistake_is_left_as_it_is():
    with pytest.raises(SummkitError, match=r"^Wrong\.$"), naming_missing_packages():
        raise SummkitError("Wrong.")


def test_the_innermost_subject_is_kept(monkeypatch):
    monkeypatch.setitem(sys.modules, "peft", None)
    with pytest.raises(MissingPackageError, match=r"^Adapting needs"), naming_missing_packages():
        naming_missing_packages("Adapting")(importlib.import_module)("peft")


def test_requiring_imports_nothing(monkeypatch):
    monkeypatch.delitem(sys.modules, "aclsum", raising=False)
    require_packages("aclsum")
    assert "aclsum" not in sys.modules


@pytest.mark.parametrize(
    ("installer", "active", "expected"),
    [
        ("pip", True, ["pip", "install"]),
        ("pip", False, ["PYTHON", "-m", "pip", "install"]),
        ("uv", True, ["uv", "pip", "install", "--python", "PYTHON"]),
    ],
)
def test_the_command_installs_into_this_environment(monkeypatch, tmp_path, installer, active, expected):
    scripts, record = tmp_path / "Ann's things" / "bin", tmp_path / "summkit-1.dist-info"
    for folder in (scripts, record):
        folder.mkdir(parents=True)
    (scripts / "pip").touch(0o755)
    (record / "METADATA").write_text("Name: summkit\nRequires-Dist: openai>=1.5; extra == 'chat'\n")
    (record / "INSTALLER").write_text(f"{installer}\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "executable", str(scripts / "python"))
    monkeypatch.setenv("PATH", str(scripts if active else tmp_path))
    command = shlex.split(advice(monkeypatch, "openai").splitlines()[-1])
    assert command == [*(sys.executable if word == "PYTHON" else word for word in expected), "openai>=1.5"]
