import json
import re
import threading

import pytest

from tests.servers import serving

JSON = {"Content-Type": "application/json"}


def completion(text, finish_reason="stop", prompt_tokens=10):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": text}}
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 3, "total_tokens": prompt_tokens + 3}
    return 200, json.dumps({"object": "chat.completion", "choices": [choice], "usage": usage}).encode(), JSON


def refusal(status, message, **more):
    return status, json.dumps({"error": {"message": message, **more}}).encode(), JSON | {"retry-after-ms": 1}


def document_in(request):
    return re.search(r"<document>\n(.*)\n</document>", request["messages"][-1]["content"], re.DOTALL)[1]


def first_sentence(request):
    return completion(document_in(request).partition(".")[0] + ".")


class StandIn:
    """Gives the answers in `script` in turn, and after them what `usual` says."""

    def __init__(self):
        self.script, self.usual = [], first_sentence
        self.requests, self.keys = [], []
        self.running = self.most_running = 0
        self.lock = threading.Lock()

    def __call__(self, http):
        request = json.loads(http.body)
        with self.lock:
            self.requests.append(request)
            self.keys.append(http.headers["Authorization"])
            self.running += 1
            self.most_running = max(self.most_running, self.running)
            answer = self.script.pop(0) if self.script else self.usual
        try:
            return answer(request) if callable(answer) else answer
        finally:
            with self.lock:
                self.running -= 1


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setattr("ssl.SSLContext.load_verify_locations", lambda *_, **__: None)  # Slow, and this is plain HTTP.
    stand_in = StandIn()
    with serving(stand_in) as url:
        stand_in.url = f"{url}/v1"
        stand_in.flags = ["-m", "chat:small", "--endpoint", stand_in.url]
        yield stand_in
