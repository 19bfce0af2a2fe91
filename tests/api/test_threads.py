"""The documented calls give from a thread pool what they give one by one."""

import json
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import pytest
import torch

import summkit
from summkit.runtime.locks import global_state
from summkit.runtime.processes import can_fork
from summkit.testing import write_tiny_backbone
from tests.helpers import DOC, SENTENCES

CASES = Path(__file__).parents[1] / "documents" / "cases"
TEXTS = [
    DOC,
    "Die Fähre blieb am Montag im Hafen. Eine Pumpe war ausgefallen. Die Arbeiter bauten über Nacht eine neue ein.",
    "渡轮周一停航了。一台水泵发生了故障。工人们连夜换上了新的水泵。",
]


def check(calls):
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda call: call(), calls))
    assert together == [call() for call in calls]


def test_reading():
    files = {path.suffix: path for path in sorted(CASES.iterdir()) if path.suffix != ".xlsx"}
    check([partial(summkit.read, path) for path in [*CASES.glob("*.pdf")] * 3 + [*files.values()]])


def test_summarizing_and_scoring(trained):
    calls = [partial(summkit.load().summarize_together, [text, text[30:]]) for text in TEXTS]
    calls += [partial(model.summarize, text) for model in (summkit.load(), trained.load()) for text in TEXTS * 2]
    rows = [{"document": DOC, "summary": each} for each in SENTENCES]
    check([*calls, lambda: summkit.evaluate("lead", rows).rouge1, lambda: summkit.score(TEXTS, TEXTS[::-1]).rouge1])


def test_training_beside_loading(experiment):
    few_steps = {name: {"max_steps": 3} for name in json.loads(experiment.read_text())["stages"]}

    def weights(seed):
        run = summkit.train(experiment, output=mkdtemp(dir="."), overrides={"seed": seed, "stages": few_steps})
        return (run.archive / "weights.safetensors").read_bytes()

    def abstract(precision):
        return summkit.load("bart", precision=precision, overrides={"model.generation.max_tokens": 6}).summarize(DOC)

    write_tiny_backbone(Path("bart"))
    check([partial(weights, 1), partial(weights, 2), *(partial(abstract, each) for each in ("bf16", "fp32") * 2)])
    assert torch.get_default_dtype() == torch.float32


@pytest.mark.skipif(not can_fork(), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_fork_is_not_held_by_its_parents_threads():
    path, held, done = next(CASES.glob("*.pdf")), threading.Event(), threading.Event()
    text = summkit.read(path)

    @global_state
    def hold():
        held.set()
        done.wait()

    @global_state
    def read():
        assert summkit.read(path) == text

    threading.Thread(target=hold, daemon=True).start()
    held.wait()
    (fork := multiprocessing.get_context("fork").Process(target=read, daemon=True)).start()
    done.set()
    fork.join(60)
    assert fork.exitcode == 0 and summkit.read(path) == text
