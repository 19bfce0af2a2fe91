"""Messages spell an option as their caller writes it."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from summkit.runtime.errors import CALLER_VARIABLE, called_from, option, setting
from summkit.runtime.remote_call import RemoteCall


@pytest.fixture(autouse=True)
def no_command(monkeypatch):
    monkeypatch.delenv(CALLER_VARIABLE, raising=False)


def spellings(spell):
    found = []
    for caller in ("command", "python", "http"):
        with called_from(caller):
            found.append(spell())
    return found


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("by_topic", None, ["--by-topic", "by_topic=", '"by_topic"']),
        ("by_topic", 3, ["--by-topic 3", "by_topic=3", '"by_topic": 3']),
        ("limit", 1, ["--limit 1", "limit=1", '"limit": 1']),
        ("limit", 0, ["--limit 0", "limit=0", '"limit": 0']),
        ("verify", True, ["--verify", "verify=True", '"verify": true']),
        ("device", "cpu", ["--device cpu", "device='cpu'", '"device": "cpu"']),
        ("start_from", "runs/a", ["--from runs/a", "start_from='runs/a'", '"start_from": "runs/a"']),
    ],
)
def test_an_option(name, value, expected):
    assert spellings(partial(option, name, value)) == expected


@pytest.mark.parametrize(
    ("value", "typed", "in_python"), [(3, "3", "3"), (None, "null", "None"), ("rules", "rules", "'rules'")]
)
def test_a_setting(value, typed, in_python):
    change = f"model.x={typed}"
    expected = [f"--set {change}", f"overrides={{'model.x': {in_python}}}", f"{change} to the server's settings"]
    assert spellings(partial(setting, "model.x", value)) == expected


def test_the_page_is_told_its_controls():
    with called_from("page"):
        assert (option("focus"), option("language", "de")) == ("the Focus box", "de in the Language box (under More)")


def test_the_caller_is_restored_after_a_block_that_fails():
    with called_from("command"):
        with pytest.raises(KeyError), called_from("http"):
            raise KeyError
        assert option("words") == "--words"
    assert option("words") == "words="


def test_a_request_has_its_own_caller_and_other_threads_keep_the_commands(monkeypatch):
    monkeypatch.setenv(CALLER_VARIABLE, "command")
    with called_from("http"), ThreadPoolExecutor(1) as pool:
        assert (option("words"), pool.submit(option, "words").result()) == ('"words"', "--words")


def test_a_remote_call_speaks_as_its_sender():
    with called_from("command"):
        call = RemoteCall(option, "words")
    assert call.open() == "--words"
