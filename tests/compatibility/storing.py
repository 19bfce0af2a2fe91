"""Trains tiny models on docs/sample.txt, and stores them as this version of summkit does.

    python -m tests.compatibility.storing VERSION

Run it once for each new format version. What is in stored/ is never written again.
"""

import json
import os
import re
import shutil
import sys
import tempfile
from contextlib import chdir, suppress
from pathlib import Path
from unittest import mock

import transformers

import summkit
from summkit.cli.main import main
from summkit.data.readers import Example
from summkit.testing import tiny_experiment, write_planted_corpus, write_tiny_backbone
from summkit.topics.description import TopicReport
from summkit.training.monitor import Monitor
from tests.helpers import write_rows

STORED = Path(__file__).with_name("stored")
SAMPLE = Path(__file__).parents[2] / "docs/sample.txt"

TOPICS = {"topics": 2, "vocabulary_size": 30}
NEURAL_TOPICS = TOPICS | {"hidden_size": 4, "embedding_size": 4}
SMALL = {
    "embedding_size": 4,
    "sentence_encoder": {"type": "cnn_mean", "filters": 2, "mean_size": 4, "output_size": 4},
    "document_encoder.hidden_size": 3,
}
TAE = {
    "model": SMALL | {"topic_model": NEURAL_TOPICS, "extractor.hidden_size": 4},
    "stages.supervised": {"epochs": 20, "validate_every": 10, "optimizer.lr": 0.02},
    "stages.actor_critic.critic_size": 4,
}
# Long enough to learn the summaries by heart, so that no rounding can change what is written.
WRITER = {
    "model": {"topic_model": NEURAL_TOPICS, "generation.max_tokens": 40},
    "stages.supervised": {"epochs": 300, "validate_every": 300, "optimizer.lr": 0.01},
}
NO_TOPICS = {"model": {"topic_model": None, "encoder_fusion": "none", "decoder_fusion": "none"}, "stages.topics": None}


def outputs(model, documents):
    """What a stored model must go on giving."""
    found = {}
    if getattr(model, "writes_summaries", True):
        summaries = list(model.summarize_many(documents))
        found["summaries"] = [summary.text for summary in summaries]
        found["numbers"] = [each.score for summary in summaries for each in summary.sentences]
    if getattr(model, "topic_model", None):
        mixtures = TopicReport(model, "").mixtures(Example("", document) for document in documents)
        found["mixtures"] = [share for each in mixtures for share in each["mixture"]]
    return found


def write_backbone(family):
    """A tiny checkpoint whose words are the sample's."""
    words = sorted({f"▁{word}" for word in re.findall(r"(?<!\S)[^\s.]+", SAMPLE.read_text())})
    tokens = ["<s>", "<pad>", "</s>", "<unk>", ".", *words]
    layers = {"num_layers": 1} if family == "t5" else {"decoder_layers": 1}
    folder = write_tiny_backbone(Path(family), "bart" if family == "bert" else family, vocab_size=len(tokens), **layers)
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    tokenizer["model"]["vocab"] = {token: number for number, token in enumerate(tokens)}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    if family == "bert":
        sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 4}
        transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder)
    return folder


def tiny(backbone=None):
    path = Path(f"{backbone or 'extractor'}.json")
    path.write_text(json.dumps(tiny_experiment(Path("data"), backbone and write_backbone(backbone))))
    return path


def archives():
    """Between them, every built-in component that has weights. Each is a name, an experiment and its changes."""
    yield "recommended", "recommended", {"model": SMALL | {"reranker.hidden_size": 4}, "fall_back": False}
    encoder = {"type": "pretrained", "checkpoint": str(write_backbone("bert")), "words": {"type": "cnn", "filters": 2}}
    parts = {
        "model": {key: value for key, value in TAE["model"].items() if key != "sentence_encoder"},
        "model.sentence_encoder": encoder,
        "model.features": ["topics"],
        "model.document_encoder": {"type": "transformer", "hidden_size": 4, "layers": 1},
        "model.extractor.type": "overlap_pointer",
        "model.fusion": {"type": "twd", "embedding_size": 4},
    }
    yield "newer_parts", tiny(), TAE | parts
    yield "abstractor", tiny("bart"), WRITER
    concat = {"model.topic_model.type": "vae", "model.encoder_fusion.type": "concat"}
    yield "hybrid", tiny("t5"), WRITER | concat | {"model.type": "hybrid", "model.extractor": "run"}
    rewriter = {"stages.supervised": WRITER["stages.supervised"], "model.generation.max_tokens": 40}
    yield "rewriter", tiny("pegasus"), NO_TOPICS | rewriter | {"model.type": "rewriter", "model.extractor": "lead"}
    yield "extract_rewrite", tiny(), TAE | {"model.type": "extract_rewrite", "model.rewriter": "archives/rewriter"}
    kinds = {name: {"type": name, **TOPICS} for name in ("lda", "lsa", "pfa")}
    kinds |= {
        name: {"type": "flow", "flow": name, "steps": 1, **NEURAL_TOPICS} for name in ("radial", "autoregressive")
    }
    for name, block in (kinds | {"prodlda": {"type": "prodlda", "hidden_size": 4, **TOPICS}}).items():
        yield name, "topics_cnndm", {"model.topic_model": block}


def interrupt(self, label, *_):
    if label.startswith("supervised"):
        raise KeyboardInterrupt


def store_light():
    """It needs more pairs than the others do."""
    with tempfile.TemporaryDirectory() as scratch:
        run = summkit.train("light", data=write_planted_corpus(Path(scratch, "data")), output=Path(scratch, "run"))
        shutil.copytree(run.archive, "archives/light")


def store():
    paragraphs = SAMPLE.read_text().strip().split("\n\n")[1:]
    rows = [{"document": each, "summary": each.partition(". ")[0] + "."} for each in paragraphs]
    for split in ("train", "validation", "test"):
        write_rows(Path(f"data/{split}.jsonl"), rows)
    summkit.train(tiny(), output="run", overrides=TAE)
    with mock.patch.object(Monitor, "validated", interrupt), suppress(KeyboardInterrupt):
        summkit.train(tiny(), output="interrupted", overrides=TAE)
    for name, experiment, overrides in archives():
        run = summkit.train(experiment, data="data", overrides=overrides, output=f"runs/{name}")
        shutil.copytree(run.archive, f"archives/{name}")
    store_light()
    summkit.tune(tiny(), output="search", overrides=TAE | {"search.space.seed.grid": [2]}, trials=1)
    for name in ("recommended", "tune_tae", "flow_bart_small", "hybrid_pubmed"):
        with suppress(SystemExit):
            main(["init", name, "-o", f"experiments/{name}.jsonnet"])
    models = ["run", "interrupted", "search", *sorted(map(str, Path("archives").iterdir()))]
    lines = (f'"{name}": {json.dumps(outputs(summkit.load(name, precision="fp32"), paragraphs))}' for name in models)
    Path("expected/outputs.json").parent.mkdir()
    Path("expected/outputs.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    target = STORED / sys.argv[1]
    target.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["SUMMKIT_CACHE"] = f"{scratch}/cache"
        store()
        for name in ("data", "run", "interrupted", "search", "archives", "experiments", "expected"):
            # TensorBoard's files are named after the host, and summkit never reads them.
            shutil.copytree(name, target / name, ignore=shutil.ignore_patterns("tensorboard", ".lock"))
