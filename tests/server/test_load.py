"""Batches, long requests beside short ones, limits, and failures."""

import gzip
import json
import shutil
import sys

import pytest

import summkit
from summkit import SummkitError
from summkit.server import create_app
from tests.helpers import DOC
from tests.server.conftest import PUPPET
from tests.server.serving import call, connect, light_app, post, reply_on, serving, upload, wait_until


@pytest.fixture(scope="module")
def app():
    return light_app(["puppet"], plugin=PUPPET, max_megabytes=1, max_queue=16)


@pytest.fixture(scope="module")
def url(app):
    """Unless a test says otherwise, no trial runs out, and no long text gets one."""
    with serving(app) as url, pytest.MonkeyPatch.context() as patch:
        patch.setattr("summkit.server.scheduling.TRIAL_CHARACTERS", 0)
        patch.setattr("summkit.server.scheduling.TRIAL_SECONDS", 100)
        yield url


@pytest.fixture
def waiting(app):
    """Returns once that many requests are in the queue."""
    return lambda count: wait_until(lambda: len(app.state.models.queue(None).waiting) == count)


@pytest.fixture
def busy(url, hold, clients):
    """Both workers are at work until the first of these is released, and one until the end."""
    gates, replies = [hold(), hold()], []
    for gate in gates:
        replies.append(clients.submit(post, url, document=gate.short))
        gate.wait()
    yield gates[0]
    for gate, reply in zip(gates, replies, strict=True):
        gate.release()
        assert reply.result().status == 200


def begin(url, size):
    """A request that has sent only its headers."""
    connection = connect(url)
    connection.putrequest("POST", "/summarize")
    connection.putheader("Content-Type", "application/json")
    connection.putheader("Content-Length", size)
    connection.endheaders()
    return connection


def test_requests_that_wait_share_a_batch_and_each_gets_its_own(url, busy, clients, waiting):
    texts = [f"Ferry number {number} stopped." for number in range(9)]
    replies = [clients.submit(post, url, document=text) for text in texts]
    other = clients.submit(post, url, document=DOC, sentences=1)
    waiting(10)
    busy.release()
    rows = [reply.result().json for reply in replies]
    assert [row["summary"] for row in rows] == texts
    assert max(int(row["warnings"][0].split()[-1]) for row in rows) >= 5
    assert other.result().json["warnings"] == ["batch of 1"]


def test_long_requests_hold_up_neither_health_nor_short_ones(url, hold, clients, waiting):
    first, second = hold(), hold()
    replies = [clients.submit(post, url, document=first.long)]
    first.wait()
    replies.append(clients.submit(post, url, document=second.long))
    waiting(1)
    third = reply_on(begin(url, 200_000))
    assert (third.status, third.headers["Retry-After"]) == (429, "1") and "large requests" in third.json["detail"]
    assert call(url, "/health").json == {"status": "ok"}
    assert post(url, document=DOC).json["summary"] == "The ferry stopped on Monday."
    assert not any(reply.done() for reply in replies)
    first.release()
    second.release()
    assert [reply.result().status for reply in replies] == [200, 200]


def test_small_files_that_unpack_to_long_texts_leave_a_worker_free(url, hold, clients, waiting):
    gates, replies = [hold(), hold()], []
    for gate in gates:
        replies.append(clients.submit(upload, url, [("document", "a.txt.gz", gzip.compress(gate.long.encode()))]))
        gates[0].wait()
    waiting(1)
    assert post(url, document=DOC).status == 200
    for gate in gates:
        gate.release()
    assert [reply.result().status for reply in replies] == [200, 200]


@pytest.fixture
def on_long(url, hold, clients):
    """One worker is at a long request until this is released."""
    gate = hold()
    reply = clients.submit(post, url, document=gate.long)
    gate.wait()
    yield gate
    gate.release()
    assert reply.result().status == 200


def test_what_is_large_but_quick_does_not_wait_behind_a_long_request(url, on_long, monkeypatch):
    padded = json.dumps({"document": DOC, "picture": "0" * 150_000}).encode()
    assert upload(url, [("document", "a.json", padded)]).json["summary"] == "The ferry stopped on Monday."
    monkeypatch.setattr("summkit.server.scheduling.TRIAL_CHARACTERS", 500_000)
    assert post(url, document=DOC + " The tide rose." * 7000).status == 200


def test_what_proves_slow_gives_the_last_worker_back(app, url, on_long, hold, clients, monkeypatch):
    queue, gate = app.state.models.queue(None), hold()
    monkeypatch.setattr("summkit.server.scheduling.TRIAL_CHARACTERS", 500_000)
    monkeypatch.setattr("summkit.server.scheduling.TRIAL_SECONDS", 0.01)
    replies = [
        clients.submit(upload, url, [("document", "a.md", b"The pump failed.\n\n" * 2000)]),
        clients.submit(post, url, document=gate.long),
    ]
    wait_until(lambda: [each.characters == sys.maxsize for each in queue.waiting] == [True, True])
    assert post(url, document=DOC).status == 200
    gate.release()
    on_long.release()
    assert [reply.result().status for reply in replies] == [200, 200]


def test_a_request_past_the_time_limit_is_stopped_and_its_batch_is_not_lost(
    app, url, busy, hold, clients, waiting, monkeypatch
):
    monkeypatch.setattr(app.state.models.queue(None), "max_seconds", 0.5)
    replies = []
    for text in (DOC, hold().short, DOC):
        replies.append(clients.submit(post, url, document=text))
        waiting(len(replies))
    busy.release()
    assert [reply.result().status for reply in replies] == [200, 504, 200]
    assert "The text passed this server's time limit of 0.5 seconds. Split it" in replies[1].result().json["detail"]
    wait_until(lambda: all(worker.ready for worker in app.state.models.queue(None).workers))


def test_a_full_queue_refuses_before_the_body_and_recovers(url, busy, clients, waiting):
    replies = [clients.submit(post, url, document=DOC) for _ in range(14)]
    waiting(14)
    assert reply_on(begin(url, 100)).status == 429
    assert call(url, "/health").status == 200
    busy.release()
    assert {reply.result().status for reply in replies} == {200}
    assert post(url, document=DOC).status == 200


def test_a_large_body_is_refused_by_its_header_or_as_it_arrives(url):
    refused = reply_on(begin(url, 1_000_001))
    assert refused.status == 413 and "limit of 1 MB" in refused.json["detail"]
    in_chunks = call(url, "/summarize", iter([b" " * 100_000] * 11), {"Content-Type": "application/json"})
    assert in_chunks.status == 413


def test_a_silent_client_loses_its_place(url, monkeypatch):
    monkeypatch.setattr("summkit.server.access.SILENT_SECONDS", 0.05)
    assert reply_on(begin(url, 100)).status == 408


def test_the_request_of_a_client_that_left_is_not_run(url, busy, waiting, tmp_path):
    body = json.dumps({"document": f"Touch {tmp_path / 'ran'}\n\nIt ran."}).encode()
    connection = begin(url, len(body))
    connection.send(body)
    waiting(1)
    connection.close()
    waiting(0)
    busy.release()
    assert post(url, document=DOC).status == 200
    assert not (tmp_path / "ran").exists()


def test_a_running_request_is_given_up_once_its_client_has_left(app, url, hold, monkeypatch):
    monkeypatch.setattr("summkit.server.scheduling.TRIAL_SECONDS", 0.01)
    gate, workers = hold(), app.state.models.queue(None).workers
    body = json.dumps({"document": gate.short}).encode()
    connection = begin(url, len(body))
    connection.send(body)
    gate.wait()
    connection.close()
    wait_until(lambda: all(worker.ready and not worker.is_busy for worker in workers), 30)
    assert post(url, document=DOC).status == 200


@pytest.mark.parametrize(("order", "cause"), [("Raise", "raised ValueError"), ("Crash", "worker ended")])
def test_a_failure_costs_only_its_own_request(app, url, busy, clients, waiting, order, cause):
    replies = []
    for text in (DOC, f"{order} now\n\n{DOC}", DOC, DOC):
        replies.append(clients.submit(post, url, document=text))
        waiting(len(replies))
    busy.release()
    assert [reply.result().status for reply in replies] == [200, 500, 200, 200]
    assert cause in replies[1].result().json["detail"]
    wait_until(lambda: all(worker.ready for worker in app.state.models.queue(None).workers))


def test_a_worker_that_dies_while_idle_is_replaced(app, url):
    workers = app.state.models.queue(None).workers
    (old := workers[0]._child).kill()
    old.wait()
    wait_until(lambda: all(worker.ready for worker in workers))


def test_a_model_that_failed_to_load_again_comes_back_by_itself(tmp_path, monkeypatch):
    monkeypatch.setattr("summkit.server.scheduling.RETRY_SECONDS", 0)
    with serving(light_app(["puppet"], plugin=PUPPET, workers=1)) as url:
        (tmp_path / "out_of_order").touch()
        assert post(url, document=f"Crash now\n\n{DOC}").status == 500
        assert post(url, document=DOC).status == call(url, "/health").status == 503
        (tmp_path / "out_of_order").unlink()
        wait_until(lambda: call(url, "/health").status == 200)
        assert post(url, document=DOC).status == 200


def test_a_replacement_does_not_load_a_model_that_has_changed(trained):
    shutil.copytree(trained.archive, "model")
    (worker,) = create_app("model", workers=1).state.models.queue(None).workers
    shutil.copy(trained.archive / "weights.safetensors", "model")
    with pytest.raises(SummkitError, match="have changed since the server started"):
        worker.build.open()
    with pytest.raises(SummkitError, match="given by name"):
        create_app({"mine": summkit.load()}, device="cuda")


def test_a_plugin_refuses_what_it_does_not_honour(url):
    assert call(url, "/models").json == [{"name": "puppet", "honours": [], "topics": []}]
    for fields in ({"document": DOC, "focus": "pumps"}, {"documents": [DOC, DOC]}):
        reply = post(url, **fields)
        assert reply.status == 422 and "This model can't" in reply.json["detail"]
