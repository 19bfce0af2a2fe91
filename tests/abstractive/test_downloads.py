"""Fetching a checkpoint, from a stand-in for the Hub."""

import hashlib
import json
import shutil
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
import safetensors.torch
import torch
import transformers

import summkit
from summkit.runtime import fetching
from tests.abstractive.models import write_lively_backbone
from tests.servers import serving, use_as_hub

COMMIT = "1" * 40


@pytest.fixture
def hub(monkeypatch):
    """It has one checkpoint, with its weights in a .bin file alone."""
    folder = write_lively_backbone(Path("published").absolute(), "bart")
    torch.save(safetensors.torch.load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    state = SimpleNamespace(asked=[], refusal=None, up=threading.Event())
    state.up.set()

    def answer(request):
        state.asked.append((request.command, request.path))
        state.up.wait()
        if state.refusal:
            return 401, b"", {"X-Error-Code": state.refusal}
        if request.path.startswith("/api/"):
            about = [] if "/tree/" in request.path else {"id": "owner/model", "sha": COMMIT}
            return 200, json.dumps(about).encode(), {}
        if not (path := folder / request.path.rpartition("/")[2]).exists():
            return 404, b"", {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": COMMIT}
        return 200, path.read_bytes(), {"ETag": hashlib.sha1(path.read_bytes()).hexdigest(), "X-Repo-Commit": COMMIT}

    with serving(answer) as url:
        use_as_hub(url, monkeypatch)
        monkeypatch.setattr(
            transformers.modeling_utils, "auto_conversion", lambda *_, **__: state.asked.append("converter")
        )
        monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
        fetching._reachable.cache_clear()
        yield state
        state.up.set()


def test_a_bin_file_is_fetched_once_and_then_needs_no_hub(hub, monkeypatch, capsys):
    before = summkit.load("owner/model").summarize("The ferry tide.").text
    assert "converter" not in hub.asked
    assert [path.rpartition("/")[2] for method, path in hub.asked if method == "GET"].count("pytorch_model.bin") == 1

    # As if another program had downloaded it, which looked for other files.
    shutil.rmtree(Path("hub/models--owner--model/.no_exist"))
    hub.asked.clear()
    hub.up.clear()
    monkeypatch.setattr(fetching, "_PATIENCE_SECONDS", 0.2)
    fetching._reachable.cache_clear()
    assert summkit.load("owner/model").summarize("The ferry tide.").text == before
    assert len(hub.asked) == 1
    assert "Using the downloaded copy" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("refusal", "advice"), [("GatedRepo", "Accept its terms"), ("RepoNotFound", "none of that name")]
)
def test_a_closed_checkpoint_says_to_log_in(hub, refusal, advice):
    hub.refusal = refusal
    with pytest.raises(summkit.SummkitError, match=f"{advice}.*hf auth login") as caught:
        summkit.load("owner/model")
    assert "OFFLINE" not in str(caught.value)
