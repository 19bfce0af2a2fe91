"""Who may ask, and the command from its start to SIGTERM."""

import signal
import socket
from contextlib import suppress

import psutil
import pytest
from fastapi.testclient import TestClient

from summkit import SummkitError
from summkit.server import create_app
from tests.helpers import DOC
from tests.server.conftest import PUPPET
from tests.server.serving import call, command_serving, light_app, post, serving, upload, wait_until

KEY = {"Authorization": "Bearer sesame"}


@pytest.fixture(scope="module")
def url():
    with serving(light_app(token="sesame", allow_hosts=["Summaries.example"], workers=1)) as url:
        yield url


def test_a_token_guards_all_but_health_and_the_page(url):
    assert post(url, KEY, document=DOC).status == call(url, "/models", headers=KEY).status == 200
    for wrong in ({}, {"Authorization": "Bearer sesam"}, {"Authorization": "Basic sesame"}, {"Authorization": "é"}):
        replies = [post(url, wrong, document=DOC), call(url, "/view", "{}", wrong), call(url, "/models", None, wrong)]
        assert [reply.status for reply in replies] == [401] * 3
    assert {call(url, path).status for path in ("/health", "/", "/static/page.js", "/static/look.css")} == {200}
    assert call(url, "/", method="HEAD").status == 200


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:80", "[::1]:8000", "192.0.2.1", "summaries.example.:443"])
def test_its_own_hosts_are_answered(url, host):
    assert call(url, "/health", headers={"Host": host}).status == 200


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "127.0.0.1.other.example:80", "", "[x"])
def test_other_hosts_are_refused(url, host):
    for path in ("/", "/health", "/models"):
        reply = call(url, path, headers=KEY | {"Host": host})
        assert reply.status == 400 and "allowed hosts" in reply.json["detail"]


def test_no_other_site_may_read_a_reply(url):
    asking = KEY | {"Origin": "http://other.example", "Access-Control-Request-Method": "POST"}
    for reply in (call(url, "/summarize", None, asking, "OPTIONS"), post(url, asking, document=DOC), call(url, "/")):
        assert not [name for name in reply.headers if name.lower().startswith("access-control")]
        assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'")


@pytest.mark.parametrize(
    ("options", "client", "headers", "status"),
    [
        ({}, "127.0.0.1", {"Origin": "http://localhost"}, 503),
        ({}, "127.0.0.1", {"Origin": "http://other.example"}, 403),
        ({}, "127.0.0.1", {"Sec-Fetch-Site": "same-site"}, 403),
        ({}, "192.0.2.1", {}, 403),
        ({"no_token": True}, "192.0.2.1", {}, 503),
        ({"token": "sesame"}, "192.0.2.1", KEY, 503),
    ],
)
def test_without_a_token_only_this_machine_may_ask(options, client, headers, status):
    """The app is called in this process and never started, so one that is let in hears that no model is loaded."""
    asker = TestClient(create_app(**options), "http://localhost", client=(client, 1))
    assert asker.post("/summarize", json={"document": DOC}, headers=headers).status_code == status
    assert asker.get("/health").status_code == 503


def test_the_token_comes_from_the_environment(monkeypatch):
    monkeypatch.setenv("SUMMKIT_TOKEN", "sesame")
    assert TestClient(create_app(), "http://localhost").get("/models").status_code == 401
    with pytest.raises(SummkitError, match="not both"):
        create_app(no_token=True)


def test_mistakes_at_the_start_are_messages(cli, monkeypatch):
    monkeypatch.setattr("summkit.runtime.plugins.loaded_modules", set())  # As in `light_app`.
    monkeypatch.setattr("summkit.runtime.plugins.loaded_files", {})
    assert "--max-seconds must be above 0" in cli("serve", "--max-seconds", 0, fails=True).err
    public = cli("serve", "--host", "192.0.2.1", fails=True).err
    assert "Set $SUMMKIT_TOKEN" in public and "add --no-token" in public
    assert "can't be empty" in cli("serve", "--host", "192.0.2.1", "--token", "", fails=True).err
    assert "works only in evaluate" in cli("serve", "-m", "oracle", "--port", 0, fails=True).err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Can't listen" in cli("serve", "--port", taken.getsockname()[1], fails=True).err


@pytest.fixture
def started(tmp_path):
    """The command's process, its one worker, its URL, its log, and the folder for all that it may write."""
    with command_serving(tmp_path, "-m", "puppet", "--plugin", PUPPET) as (server, url):
        yield server, server.children()[0], url, tmp_path / "log", tmp_path / "scratch"


def stops_listening(server):
    wait_until(lambda: all(each.status != psutil.CONN_LISTEN for each in server.net_connections()))


def test_sigterm_finishes_what_was_accepted_and_no_document_is_kept(started, hold, clients):
    server, worker, url, log, scratch = started
    assert post(url, document="Raise swordfish").status == 500
    assert post(url, swordfish="swordfish").status == 422
    assert call(url, "/health?swordfish").status == 200
    assert upload(url, [("document", "swordfish.tex", rb"A {swordfish \input{swordfish}.")]).status == 200

    gate = hold()
    reply = clients.submit(upload, url, [("document", "a.txt", gate.long.encode() + b" " * 1_500_000)])
    gate.wait()
    for each in (server, worker):
        each.send_signal(signal.SIGTERM)
    stops_listening(server)
    gate.release()
    assert reply.result().status == 200
    assert server.wait(60) == 0 and not worker.is_running()
    assert "ValueError while summarizing" in log.read_text() and "swordfish" not in log.read_text()
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("ending", ["a second Ctrl-C", "SIGKILL"])
def test_no_worker_outlives_the_server(started, hold, clients, ending):
    server, worker, url, log, _ = started
    gate = hold()
    reply = clients.submit(post, url, document=gate.short)
    gate.wait()
    server.send_signal(signal.SIGINT)
    stops_listening(server)
    server.send_signal(signal.SIGKILL if ending == "SIGKILL" else signal.SIGINT)
    server.wait(60)
    with suppress(psutil.NoSuchProcess):
        wait_until(lambda: worker.status() == psutil.STATUS_ZOMBIE, 30)
    assert "Traceback" not in log.read_text()
    assert reply.exception() if ending == "SIGKILL" else reply.result().status == 503
