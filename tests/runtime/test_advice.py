"""The advice in messages is something that their reader can type."""

import json
import re
import shlex
from pathlib import Path

import pytest
import typer
from starlette.testclient import TestClient

import summkit
from summkit.cli.main import app
from summkit.config.migration import FORMAT_VERSION
from summkit.runtime.errors import called_from, option
from summkit.server.access import check_hosts
from summkit.training.reading import load_experiment
from summkit.training.run_folder import check_folder


def test_every_option_that_a_message_names_is_a_flag_of_some_command():
    sources = (path.read_text(encoding="utf-8") for path in Path(summkit.__file__).parent.rglob("*.py"))
    names = {name for source in sources for name in re.findall(r"""\boption\(["'](\w+)["']""", source)}
    top = typer.main.get_command(app)
    flags = {flag for command in (top, *top.commands.values()) for each in command.params for flag in each.opts}
    with called_from("command"):
        assert "allow_hosts" in names and set(map(option, names)) <= flags


def test_a_client_is_told_no_flag_and_the_log_names_it_once(capsys, monkeypatch):
    monkeypatch.setenv("SUMMKIT_CALLER", "command")
    client = TestClient(check_hosts(None, ["mine.example"]), base_url="http://other.example")
    for reply in (client.get("/"), client.get("/")):
        assert reply.status_code == 400 and "'other.example'" in reply.text and "--" not in reply.text
    assert capsys.readouterr().err.count("--allow-host NAME") == 1


def test_a_changed_run_says_how_each_caller_resumes_it(experiment):
    run, config = Path("my run"), str(Path("my run/config.json"))
    run.mkdir()
    (run / "run.json").write_text(json.dumps({"format_version": FORMAT_VERSION, "command": "train"}))
    Path(config).write_text(json.dumps(load_experiment(experiment).config()))

    def advice(caller):
        with called_from(caller), pytest.raises(summkit.SummkitError, match="seed: 1 is now 2") as refused:
            check_folder(run, load_experiment(experiment, overrides={"seed": 2}), resume=True)
        return str(refused.value).partition("as it was: ")[2]

    assert shlex.split(advice("command")) == ["summkit", "train", config, "-o", "my run", "--resume"]
    assert advice("python") == f"summkit.train({config!r}, output='my run', resume=True)"
