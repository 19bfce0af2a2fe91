"""The command serves a user's own ranker, writer and file format."""

from pathlib import Path

import pytest

from tests.helpers import DOC, SENTENCES
from tests.server.serving import call, command_serving, post, upload

WALL = "Councillors voted on Tuesday for a new and much higher flood wall."


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    flags = ["-m", "longest", "-m", "reporter", "--plugin", Path(__file__).with_name("plugin.py")]
    with command_serving(tmp_path_factory.mktemp("server"), *flags) as (_, url):
        yield url


def test_a_ranker_and_a_writer_follow_a_focus_and_take_several_documents(url):
    assert [each["honours"] for each in call(url, "/models").json] == [["focus", "sources"]] * 2
    text = f"{DOC}\n\n{WALL}"
    assert post(url, document=text, sentences=1).json["summary"] == WALL
    assert post(url, document=text, sentences=1, focus="ferry").json["summary"] == SENTENCES[0]
    digest = post(url, documents=[DOC, WALL], sentences=2).json["sentences"]
    assert {(each["text"], each["source"]) for each in digest} == {(SENTENCES[2], 0), (WALL, 1)}

    written = post(url, document=text, model="reporter", sentences=1, focus="flood wall").json
    assert written["summary"] == f"On flood wall we hear: {WALL}"
    digest = post(url, documents=[DOC, WALL], model="reporter").json
    assert "On all this we hear" in digest["summary"] and {each["source"] for each in digest["sentences"]} == {0, 1}


def test_an_upload_is_read_by_a_plugins_format(url):
    log = f"!08:00|{WALL}\n09:00|{SENTENCES[0]}".encode()
    assert upload(url, [("document", "ferry.logbook", log)]).json["summary"] == SENTENCES[0]


def test_messages_name_json_fields_and_never_flags(url):
    assert '"focus": "TEXT"' in post(url, document=DOC, topic=1).json["detail"]
    assert '"encoding": "utf-16"' in upload(url, [("document", "empty.logbook", b"")]).json["detail"]
    assert "--" not in call(url, "/health", headers={"Host": "other.example"}).json["detail"]
