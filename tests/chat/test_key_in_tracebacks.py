"""The library's errors may quote the key, so no traceback may include one."""

import traceback
from unittest import mock

import pytest

from summkit.abstractive.chat.client import Client
from tests.chat.conftest import completion, refusal

KEY = "sk-a-secret-that-must-not-show"


@pytest.mark.parametrize("cause", [{}, {"code": "unsupported_value", "param": "temperature"}])
def test_an_interruption_while_asking_again_after_a_refusal_shows_no_key(server, monkeypatch, cause):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.script = [refusal(400, f"Refused for {KEY}.", **cause), completion("Yes.")]
    client = Client("small", server.url, concurrency=1, timeout=10, retries=0)
    with mock.patch.object(client, "_read", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt) as caught:
        client.ask([{"role": "user", "content": "Summarize."}], max_tokens=8, temperature=0.0)
    assert len(server.requests) == 2
    assert KEY not in "".join(traceback.format_exception(caught.value))
