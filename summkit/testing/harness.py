"""One harness for every trainable model."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import torch

from summkit.config.overrides import Overrides
from summkit.config.validation import resolve
from summkit.extractive.extractor import Extractor, Policy
from summkit.summarizer import Summarizer, Summary
from summkit.summarizer.models.archive import Archive
from summkit.summarizer.models.loading import load_summarizer
from summkit.testing.planted import write_planted_corpus, write_tiny_backbone
from summkit.training.experiment import Experiment
from summkit.training.group import Group
from summkit.training.setup import Setup
from summkit.training.stages import Step
from summkit.training.train import fit, set_up

_MODEL_KINDS = "splitter sentence_encoder document_encoder topic_model fusion extractor reranker labels".split()
_KEYS = {kind: f"model.{kind}" for kind in _MODEL_KINDS} | {
    "sentence_feature": "model.features",
    "flow": "model.topic_model.flow",
    "reward": "stages.actor_critic.reward",
    "optimizer": "stages.supervised.optimizer",
    "schedule": "stages.supervised.schedule",
}
_ABSTRACTOR_KEYS = {"topic_model": ["topic_model"], "fusion": ["encoder_fusion", "decoder_fusion"]}
_WORDLESS_TEXTS = ["", " ", "* * *"]
_ODD_TEXTS = ["Yes", "Yes.", "The and of it.", "Words never seen before appear here. So do these.", "* * *\n\nYes"]


def tiny_experiment(data: Path, backbone: Path | None = None) -> dict[str, Any]:
    """Return the configuration of an extractor, or of an abstractor on `backbone`, that trains in under a second."""
    topics = {"topics": 3, "hidden_size": 16, "embedding_size": 8}
    stage = {"epochs": 1, "batch_size": 16, "validate_every": 100}
    stages = {name: {"type": name, **stage} for name in ("topics", "supervised")}
    common = {"stages": stages, "device": "cpu", "data": {"type": "files", "path": str(data)}, "precision": "fp32"}
    if backbone:
        abstractor = {
            "type": "abstractive",
            "backbone": str(backbone),
            "max_source_tokens": 48,
            "topic_model": {"type": "flow", **topics},
            "encoder_fusion": {"type": "gated"},
            "decoder_fusion": {"type": "gated"},
            "generation": {"beams": 2, "max_tokens": 20},
        }
        return {"model": abstractor, "metric": "loss", **common}
    stages["actor_critic"] = {"type": "actor_critic", "critic_size": 16, **stage}
    extractor = {
        "embedding_size": 16,
        "word2vec": None,
        "sentence_encoder": {"type": "cnn_mean", "filters": 8, "mean_size": 8, "output_size": 16},
        "document_encoder": {"type": "bilstm", "hidden_size": 12},
        "topic_model": {"type": "gsm", **topics},
        "fusion": {"type": "tr"},
        "extractor": {"type": "pointer", "hidden_size": 16, "max_picks": 4},
    }
    return {"model": extractor, **common}


def check_component(kind: str, name: str, **options: Any) -> None:
    """Run `check_model` with a component in each summarizer that takes it.

    Args:
        kind: The kind of component, as `summkit list` names it.
        name: The name under which it is registered.
        **options: Its options.

    Examples:
        >>> check_component("sentence_encoder", "cnn", filters=4)
    """
    if kind not in _KEYS:
        raise ValueError(f"The harness takes one of {', '.join(_KEYS)}, not '{kind}'.")
    block = {"type": name, **options}
    overrides: dict[str, Any] = {"model.topic_model.type": "flow"} if kind == "flow" else {}
    if kind == "extractor" and not issubclass(Extractor.by_name(name), Policy):
        overrides["stages.actor_critic"] = None
    check_model(overrides | {_KEYS[kind]: [block] if kind == "sentence_feature" else block})
    if kind in _ABSTRACTOR_KEYS:
        check_model({f"model.{key}": block for key in _ABSTRACTOR_KEYS[kind]}, backbone="bart")


def check_model(overrides: Overrides | None = None, backbone: str | None = None) -> None:
    """Train a tiny model, and raise `AssertionError` unless it passes every check.

    Training changes it, every parameter gets a gradient, a batch gives what its documents give alone, and the
    archive gives the same summaries after it is moved. Some documents are empty, wordless or of one word.

    Args:
        overrides: Changes to `tiny_experiment`.
        backbone: "bart", "pegasus" or "t5", to check an abstractor and not an extractor.

    Examples:
        >>> check_model({"model.dropout": 0.2})
    """
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        data = write_planted_corpus(folder / "data", train=46, test=6)
        for split in ("train", "validation"):
            with (data / f"{split}.jsonl").open("a", encoding="utf-8") as file:
                file.writelines(json.dumps({"document": text, "summary": "Yes."}) + "\n" for text in ("* * *", "Yes"))
        config = tiny_experiment(data, write_tiny_backbone(folder / "backbone", backbone) if backbone else None)
        if backbone:
            config["model"]["generation"]["max_tokens"] = 10
        setup = set_up(resolve(Experiment, config | {"cache": str(folder / "cache")}, overrides))
        setup.prepare()
        before = {name: weights.detach().clone() for name, weights in setup.model.named_parameters()}
        (folder / "run").mkdir()
        fit(setup, folder / "run")
        if all(torch.equal(before[name], weights.cpu()) for name, weights in setup.model.named_parameters()):
            raise AssertionError("Training changed no weight.")

        setup.model.load_state_dict(Archive(folder / "run" / "model").weights())
        # After training, because a part that starts as the identity hides the gradients behind it at first.
        _check_gradients(setup)
        texts = [document.text for document in setup.corpus.documents("test")] + _ODD_TEXTS + _WORDLESS_TEXTS
        batched = list(setup.model.summarize_many(texts))
        if any(summary.sentences or not summary.warnings for summary in batched[-len(_WORDLESS_TEXTS) :]):
            raise AssertionError("A document without words must give an empty summary and a warning.")
        _check_same(batched, [setup.model.summarize(text) for text in texts], "in a batch and alone")
        if "sources" in setup.model.honours:
            _check_digest(setup.model, texts[:3])
        _check_batched_loss(setup)
        shutil.rmtree(folder / "backbone", ignore_errors=True)
        loaded = load_summarizer((folder / "run" / "model").rename(folder / "moved"), device="cpu", precision="fp32")
        _check_same(batched, list(loaded.summarize_many(texts)), "before saving and after loading")


def _check_gradients(setup: Setup) -> None:
    buffers = {name: buffer.clone() for name, buffer in setup.model.named_buffers()}
    reached, expected = set[str](), set[str]()
    for stage in setup.stages.values():
        dataset = setup.corpus.dataset("train", stage.featurizers())
        stage.zero_grad()
        terms = stage.terms([dataset[row] for row in range(16)], Step(Group(), progress=1.0))
        loss = torch.stack([term.weight * torch.as_tensor(term.total) for term in terms.values() if term.weight]).sum()
        if loss.requires_grad:
            loss.backward()
        expected |= {name for name, each in stage.named_parameters() if each.requires_grad}
        reached |= {name for name, each in stage.named_parameters() if each.grad is not None and each.grad.any()}
    setup.model.load_state_dict(buffers, strict=False)  # These passes must not move running statistics.
    if missed := sorted(expected - reached):
        raise AssertionError(f"No stage gives a gradient to: {', '.join(missed)}.")


def _check_digest(model: Summarizer, texts: list[str]) -> None:
    digest = model.summarize_together(texts)
    _check_same([digest], [model.summarize_together(texts[::-1])], "with the order of their sources")
    if not all(each.source is not None and texts[each.source][each.start : each.end] for each in digest.sentences):
        raise AssertionError(f"A digest's sentences must point into their sources: {digest.sentences}.")


def _check_batched_loss(setup: Setup) -> None:
    dataset = setup.corpus.dataset("validation", setup.model.featurizers())
    rows = [dataset[row] for row in range(len(dataset))]
    with setup.model.inference():
        together = float(setup.model.supervised_terms(rows, 0)["task"].total)
        apart = sum(float(setup.model.supervised_terms([row], 0)["task"].total) for row in rows)
    if not abs(together - apart) <= 1e-5 * abs(apart):
        raise AssertionError(f"The loss is {together} for a batch, but {apart} for its documents alone.")


def _check_same(first: list[Summary], second: list[Summary], when: str) -> None:
    for one, other in zip(first, second, strict=True):
        gaps = [abs(a.score - b.score) for a, b in zip(one.sentences, other.sentences, strict=False)]
        if one.text != other.text or not all(gap < 1e-4 for gap in gaps):
            raise AssertionError(f"Summaries differ {when}: {one.sentences} and {other.sentences}.")
