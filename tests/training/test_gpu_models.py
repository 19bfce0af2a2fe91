"""The other models on a GPU, each beside the CPU. All are tiny, and start from random weights."""

import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, permutations
from pathlib import Path

import pytest
import torch

import summkit
from summkit.metrics import Case
from summkit.metrics.bertscore import BertScore
from summkit.metrics.entailment import Entailment, load_entailment
from summkit.runtime.devices.hardware import Hardware
from summkit.testing import check_model, tiny_experiment, write_planted_corpus, write_tiny_backbone
from summkit.testing.planted import THEMES
from tests.abstractive.models import abstractor, random_rows, write_lively_backbone
from tests.abstractive.test_lora import LORA
from tests.chat.test_local import SHORT, TEXTS, write_chat_model
from tests.extractive.test_bertsum import bertsum, write_encoder
from tests.extractive.test_pretrained_encoder import bert, choosing  # noqa: F401 (a fixture)
from tests.faithfulness.conftest import classifier  # noqa: F401 (a fixture)
from tests.helpers import DOC, metrics, parse_rows
from tests.steering.test_topics import mixed, theme_of, topics_by_theme

pytestmark = [pytest.mark.gpu, pytest.mark.filterwarnings("error:RNN module weights")]

DEVICES = ("cpu", "cuda")


def train(data, overrides, backbone=None):
    Path("tiny.json").write_text(json.dumps(tiny_experiment(data, backbone)))
    return summkit.train("tiny.json", overrides={"device": "cuda", "precision": "auto"} | overrides)


def texts_on_each(model, texts, **options):
    loaded = (summkit.load(model, device=device, precision="fp32", **options) for device in DEVICES)
    return [[summary.text for summary in each.summarize_many(texts)] for each in loaded]


def documents(planted):
    return [row["document"] for row in parse_rows((planted / "test.jsonl").read_text())]


@pytest.mark.parametrize("family", ["bart", "t5"])
def test_adapters_get_the_cpus_gradients(family, tmp_path):
    backbone, results = write_lively_backbone(tmp_path, family), []
    for device in DEVICES:
        model = abstractor(backbone, lora={"rank": 3})
        model.begin_training()
        adapters = {name: each for name, each in model.named_parameters() if "lora_" in name}
        for each in adapters.values():
            torch.nn.init.normal_(each, std=0.1)
        model.place(Hardware.choose(device, "fp32"))
        model.eval().supervised_terms(random_rows(3), 0)["task"].total.backward()
        results.append(torch.cat([each.grad.flatten().cpu() for each in adapters.values()]))
    assert (results[1] - results[0]).norm() < 1e-2 * results[0].norm()


def test_adapters_learn_and_are_merged_for_a_cpu(planted, tmp_path):
    stage = {"stages.supervised": {"epochs": 10, "optimizer.lr": 0.003}, "stages.supervised.validate_every": 10}
    plain = {"model.topic_model": None, "stages.topics": None}
    plain |= {f"model.{side}_fusion.type": "none" for side in ("encoder", "decoder")}  # Only adapters can learn.
    run = train(planted, LORA | stage | plain, write_lively_backbone(tmp_path / "backbone", "bart"))
    losses = [row["loss"] for row in metrics(run.folder, split="validation")]
    assert losses[-1] < losses[0] - 0.05
    on_cpu, on_gpu = texts_on_each(run, documents(planted))
    assert on_cpu == on_gpu


def test_a_chat_model_agrees_and_answers_in_bf16(tmp_path):
    folder = write_chat_model(tmp_path / "chat")
    on_cpu, on_gpu = texts_on_each(folder, TEXTS, overrides=SHORT)
    assert on_cpu == on_gpu and all(on_gpu)
    model = summkit.load(folder, overrides=SHORT, device="cuda", precision="bf16")
    assert (model.network.device.type, model.network.dtype) == ("cuda", torch.bfloat16)
    assert all(summary.usage.completion_tokens for summary in model.summarize_many(TEXTS))


def test_entailment_agrees(classifier):  # noqa: F811
    pairs = [(DOC, "The pump failed."), ("A ferry.", "Crews stopped on Monday."), ("The pump.", "A new one.")]
    on_cpu, on_gpu = (Entailment(classifier, device)(pairs) for device in DEVICES)
    assert on_gpu == pytest.approx(on_cpu, abs=1e-4)


@pytest.mark.parametrize("option", ["verify", "grounded"])
def test_checking_agrees(classifier, option, tmp_path):  # noqa: F811
    folder, short = write_lively_backbone(tmp_path / "bart", "bart"), {"model.generation.max_tokens": 8}
    models = (summkit.load(folder, overrides=short, device=device, precision="fp32") for device in DEVICES)
    on_cpu, on_gpu = (each.summarize(TEXTS[1] + DOC, verifier=classifier, **{option: True}) for each in models)
    assert on_gpu.text == on_cpu.text != ""
    supports = [[sentence.support for sentence in each.sentences] for each in (on_cpu, on_gpu)]
    assert supports[1] == pytest.approx(supports[0], abs=1e-4)
    assert option == "grounded" or min(supports[1]) < 1
    assert load_entailment(classifier, "cuda").network.device.type == "cuda"


def test_bertscore_agrees(classifier):  # noqa: F811
    case = Case("A new pump failed on Monday", ["Crews stopped.", "The pump failed."])
    on_cpu, on_gpu = (BertScore(model=classifier, device=device)(case) for device in DEVICES)
    assert on_gpu == pytest.approx(on_cpu, abs=1e-2)


@pytest.mark.parametrize("fine_tune", [False, True])
def test_a_pretrained_encoder_learns(bert, planted, fine_tune):  # noqa: F811
    check_model({"device": "cuda"} | choosing(bert, fine_tune=fine_tune))
    stages = {"stages.supervised": {"epochs": 40, "optimizer.lr": 0.02}, "stages.actor_critic": None}
    run = train(planted, choosing(bert, fine_tune=fine_tune) | stages)
    assert run.results["scores"]["model"]["rouge2"] > 90
    on_cpu, on_gpu = texts_on_each(run, documents(planted))
    assert on_cpu == on_gpu


@pytest.mark.parametrize("family", ["bert", "deberta-v2", "modernbert"])
def test_bertsum_learns(planted, tmp_path, family):
    encoder = bertsum(write_encoder(tmp_path / family, family), rate_scale=1, dropout=False)
    stage = {"epochs": 40, "optimizer.lr": 0.005, "validate_every": 40}
    run = train(planted, encoder | {"stages.supervised": stage, "stages.actor_critic": None})
    assert run.results["scores"]["model"]["rouge2"] > 70
    on_cpu, on_gpu = texts_on_each(run, documents(planted))
    assert on_cpu == on_gpu


@pytest.mark.parametrize("backbone", [None, "t5"])
def test_the_harness_on_a_steered_model(backbone):
    check_model({"device": "cuda", "model.steered_share": 0.5}, backbone)


@pytest.mark.parametrize("writes", [False, True])
def test_a_model_learns_to_follow_a_topic(writes, tmp_path):
    stage = {"epochs": 16, "optimizer.lr": 0.01, "validate_every": 1000}
    overrides = {"model.steered_share": 0.7, "stages.topics.epochs": 10, "stages.supervised": stage}
    overrides |= {"final_split": None} | ({} if writes else {"stages.actor_critic": None})
    backbone = write_tiny_backbone(tmp_path / "bart") if writes else None
    run = train(write_planted_corpus(tmp_path / "themed", train=192), overrides, backbone)
    model = summkit.load(run, device="cuda")
    model.narrow = lambda candidates, length: candidates  # It reads both themes, so only what it learned can choose.
    topics = topics_by_theme(model)
    for pair in permutations(THEMES, 2):
        summaries = [model.summarize(mixed(pair, each=2), topic=topics[theme]) for theme in pair]
        assert tuple(theme_of(each.text.split()) for each in summaries) == pair


@pytest.mark.parametrize("kind", ["extractor", "abstractor", "checkpoint"])
def test_two_threads_get_what_one_does(kind, planted, tmp_path):
    backbone = None if kind == "extractor" else write_lively_backbone(tmp_path / "bart", "bart")
    if kind == "checkpoint":
        model = summkit.load(backbone, overrides={"model.generation.max_tokens": 20}, device="cuda", precision="bf16")
    else:
        run = train(planted, {"final_split": None}, backbone)
        model = summkit.load(run, device="cuda", precision="bf16" if backbone else "auto")
    generator, words = random.Random(0), list(chain(*THEMES.values()))

    def text():
        return " ".join(f"The {' '.join(generator.sample(words, 4))}." for _ in range(generator.randint(3, 9)))

    shares = [[[text() for _ in range(size)] for size in (1, 7, 2, 16) * 3] for _ in range(2)]
    together = threading.Barrier(2, timeout=60)

    def summaries(batches, wait=lambda: None):
        return [(wait(), list(model.summarize_many(batch)))[1] for batch in batches]

    alone = list(map(summaries, shares))
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(summaries, shares, [together.wait] * 2)) == alone
    assert len({summary.text for batch in alone[0] for summary in batch}) > 10
