"""The first pages' output is real, and the how-tos' code works as far as that can be seen without long runs."""

import re
import runpy
import shlex
import tomllib
from pathlib import Path

import pytest
from typer.main import get_command

import summkit
from summkit.cli import options
from summkit.cli.main import app
from summkit.fusion import Fusion
from summkit.training.reading import load_experiment
from tests.docs.pages import ROOT, blocks_of, run_shell, save_files

HOW_TOS = ["docs/reproducing.md", "docs/writing-a-fusion.md", "docs/searching.md"]


def commands_of(page):
    """The arguments of each summkit command."""
    lines = [line for block in blocks_of(page, "sh") for line in block.code.replace("\\\n", " ").splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("summkit ")]


def shown_after(page, words):
    """The first block that has these words, and the output below it."""
    blocks = blocks_of(page)
    place = next(place for place, block in enumerate(blocks) if words in block.code)
    assert blocks[place + 1].language == "text"
    return blocks[place].code, blocks[place + 1].code


@pytest.mark.parametrize("page", ["README.md", "docs/index.md", "docs/overview.md"])
def test_a_first_page_shows_real_output(cli, monkeypatch, page):
    monkeypatch.chdir(ROOT)
    (block,) = blocks_of(page, "console")
    _, *turns = re.split(r"^\$ summkit ", block.code, flags=re.MULTILINE)
    assert turns
    for command, _, output in (turn.partition("\n") for turn in turns):
        done = cli(*shlex.split(command))
        assert (done.out + done.err).strip() == output.strip()


@pytest.mark.parametrize("page", ["README.md", "docs/choosing.md", *HOW_TOS])
def test_every_command_takes_its_options(page):
    commands = commands_of(page)
    assert commands
    for name, *arguments in commands:
        get_command(app).commands[name].make_context(name, arguments)


@pytest.mark.parametrize("page", HOW_TOS[:2])
def test_every_training_command_has_valid_settings(planted, page):
    save_files(page)
    for name, *arguments in commands_of(page):
        if name == "train":
            given = get_command(app).commands[name].make_context(name, arguments).params
            settings = options.overrides(given["overrides"])
            spec = load_experiment(given["experiment"], str(planted), settings, given["plugins"] or ())
            assert ("shift" in str(spec.config()["model"])) == ("fusion" in page)


def test_the_stored_study_gives_the_table_shown(monkeypatch):
    monkeypatch.chdir(ROOT)
    command, shown = shown_after("docs/reproducing.md", "benchmarks/studies")
    assert run_shell(command).stdout == shown


def test_the_fusion_passes_its_own_test(cli):
    save_files("docs/writing-a-fusion.md")
    runpy.run_path("test_shift.py")["test_shift"]()
    assert Fusion.by_name("shift").__doc__ in Path("shift.py").read_text()
    assert "shift: Adds a learned vector" in cli(*commands_of("docs/writing-a-fusion.md")[0]).out


def test_the_search_previews_the_trials_shown(cli, planted):
    save_files("docs/searching.md")
    command, shown = shown_after("docs/searching.md", "--dry-run")
    done = cli(*shlex.split(command)[1:], "--data", planted)
    assert shown in done.out + done.err


def test_the_language_plugin_finds_its_sentences():
    (language,) = blocks_of("docs/plugins.md", "python")
    exec(language.code, {})
    first = "དེ་རིང་གནམ་གཤིས་ཡག་པོ་འདུག།"
    assert summkit.load("lead").summarize(f"{first} ང་ཁྲོམ་ལ་འགྲོ་གི་ཡིན།", sentences=1).text == first


def test_the_architecture_page_has_the_layers_that_are_checked():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    checked = [re.findall(r"\w+", layer) for layer in settings["tool"]["importlinter"]["contracts"][0]["layers"]]
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    drawn = re.findall(r"^\| \d \| (.+?) \|", page, flags=re.MULTILINE)
    assert [re.findall(r"\w+", folders) for folders in drawn] == checked


@pytest.mark.parametrize("page", ["docs/architecture.md", "docs/contributing.md"])
def test_the_source_files_that_a_page_names_exist(page):
    named = re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", (ROOT / page).read_text(encoding="utf-8"))
    assert named
    assert [name for name in named if not ((ROOT / name).exists() or (ROOT / "summkit" / name).exists())] == []
