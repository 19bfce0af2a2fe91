"""What one server wrote never stands for what another would, although their models have one name."""

from pathlib import Path

import pytest

from summkit.training.reading import load_experiment
from summkit.training.setup import prepare_corpus
from tests.chat.conftest import completion
from tests.helpers import DOC, SENTENCES, parse_rows, write_rows


@pytest.fixture
def data():
    return write_rows(Path("in.jsonl"), [{"document": f"Ferry {number} left. {DOC}"} for number in range(3)])


def test_resuming_asks_another_server_again(cli, server, data):
    for url, reply, requests in ((server.url, 0, 3), (f"{server.url}/", 0, 3), (f"{server.url}/other", 1, 6)):
        server.usual = completion(SENTENCES[reply])
        cli("summarize", data, "-m", "chat:small", "--endpoint", url, "-o", "out.jsonl", "--resume")
        assert {row["summary"] for row in parse_rows(Path("out.jsonl").read_text())} == {SENTENCES[reply]}
        assert len(server.requests) == requests


def test_a_teachers_summaries_are_those_of_the_server_that_was_named_last(server, data, experiment):
    built = load_experiment(experiment, data, {"teacher.model": "chat:small", "cache": "cache"}).build()
    for url, reply, requests in ((server.url, 0, 3), (f"{server.url}/other", 1, 6), (None, 1, 6), (server.url, 0, 6)):
        server.usual = completion(SENTENCES[reply])
        corpus = prepare_corpus(built, endpoint=url)
        assert {each.references[0] for each in corpus.documents("train")} == {SENTENCES[reply]}
        assert len(server.requests) == requests
