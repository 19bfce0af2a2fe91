import json
import shutil
from pathlib import Path

import pytest

import summkit
from tests.helpers import DOC, python
from tests.training import QUICK


@pytest.fixture
def archive(trained):
    return Path(shutil.copytree(trained.archive, "copy"))


def edit(archive, change):
    about = json.loads((archive / "archive.json").read_text())
    change(about)
    (archive / "archive.json").write_text(json.dumps(about))


def test_it_holds_only_a_card_json_and_safetensors(archive):
    assert sorted(path.name for path in archive.iterdir()) == [
        "README.md",
        "archive.json",
        "columns.json",
        "language.json",
        "vocabularies.json",
        "weights.safetensors",
    ]


def test_loading_imports_nothing_that_it_names(archive, monkeypatch):
    Path("stowaway.py").write_text("open('ran', 'w')")
    monkeypatch.syspath_prepend(Path.cwd())
    edit(archive, lambda about: about.update(plugins=["stowaway"]))
    assert summkit.load(archive).summarize(DOC).text
    edit(archive, lambda about: about["model"].update(fusion={"type": "stowaway.Fusion"}))
    with pytest.raises(summkit.ConfigError, match=r"has a mistake:\n.* trained with: plugins=\['stowaway"):
        summkit.load(archive)
    assert not Path("ran").exists()


def test_a_newer_format_asks_for_an_upgrade(archive):
    edit(archive, lambda about: about.update(format_version=99))
    with pytest.raises(summkit.SummkitError, match=r"format version 99.*Upgrade"):
        summkit.load(archive)


@pytest.mark.parametrize("name", ["archive.json", "vocabularies.json", "weights.safetensors"])
def test_a_damaged_file_is_named(archive, name):
    (archive / name).write_bytes((archive / name).read_bytes()[:50])
    with pytest.raises(summkit.SummkitError, match=f"{name} is missing or damaged"):
        summkit.load(archive)


def test_overrides_that_cannot_work(archive):
    with pytest.raises(summkit.SummkitError, match="don't fit"):
        summkit.load(archive, overrides={"model.embedding_size": 3})
    with pytest.raises(summkit.ConfigError, match=r"start with 'model\.'"):
        summkit.load(archive, overrides={"max_sentences": 3})


def test_line_breaks_are_saved(experiment):
    summkit.train(experiment, output="run", overrides=QUICK | {"model.splitter.line_breaks": "always"})
    assert len(summkit.load("run").summarize("A pump\nhad failed.", sentences=2).sentences) == 2


def imported_by(code, *arguments):
    return set(python(f"import sys, summkit\n{code}\nprint(*sys.modules)", *arguments).splitlines()[-1].split())


def test_help_and_lead_import_nothing_heavy():
    command = "from summkit.cli.main import main\ntry: main(sys.argv[1:])\nexcept SystemExit as e: assert not e.code"
    assert not imported_by(command, "--help") & {"torch", "numpy", "pydantic", "pyarrow", "rich"}
    Path("a.txt").write_text(DOC)
    assert not imported_by(command, "summarize", "a.txt") & {"torch", "pyarrow", "nltk", "spacy"}
