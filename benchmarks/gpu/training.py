"""A short, real training of one family on all the cards, which must lower its validation loss and then summarize."""

import argparse
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch

from benchmarks.experiments import bundled
from benchmarks.gpu.cards import on_workers
from benchmarks.gpu.rows import show
from summkit.config import Spec
from summkit.data.corpus import Corpus
from summkit.runtime.processes import local_map
from summkit.testing import write_tiny_backbone
from summkit.training.experiment import Experiment
from summkit.training.group import Group
from summkit.training.reading import load_experiment
from summkit.training.run_folder import METRICS_FILE
from summkit.training.setup import Setup, prepare_corpus
from summkit.training.train import fit, set_up, train

FAMILIES = {
    "tae": "tae_tr_cnndm",
    "recommended": "recommended",
    "abstractor": "flow_bart_small",
    "hybrid": "flow_bart_small",
}
_BART_BASE = {
    "d_model": 768,
    "vocab_size": 50_265,
    "dropout": 0.1,
    **{
        f"{side}_{name}": size
        for side in ("encoder", "decoder")
        for name, size in (("layers", 6), ("attention_heads", 12), ("ffn_dim", 3072))
    },
}
_STEPS, _QUICK_STEPS = 120, 6


def write_backbone(folder: Path, corpus: Corpus, quick: bool) -> None:
    """Random weights of bart-base's size, with a tokenizer that knows the corpus's words."""
    sizes = {"vocab_size": 2000} if quick else _BART_BASE
    write_tiny_backbone(folder, max_position_embeddings=1024, **sizes)
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    known = tokenizer["model"]["vocab"]
    for word in corpus.word_counts.words[: int(sizes["vocab_size"]) - len(known)]:
        known.setdefault(f"▁{word}", len(known))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer), encoding="utf-8")


def parser_of(description: str | None, families: Iterable[str] = ()) -> argparse.ArgumentParser:
    """Return a parser of the arguments that every part takes."""
    parser = argparse.ArgumentParser(description=description)
    if families:
        parser.add_argument("family", choices=list(families))
    parser.add_argument("--news", type=Path, required=True)
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--quick", action="store_true")
    return parser


def experiment(
    family: str,
    options: argparse.Namespace,
    workers: int,
    stage: dict[str, Any] | None = None,
    more: dict[str, Any] | None = None,
) -> Spec[Experiment]:
    """Return a short experiment of the family. `stage` overrides each stage's options, and `more` the others."""

    def load(name: str, overrides: dict[str, Any]) -> Spec[Experiment]:
        return load_experiment(bundled(name), options.news, overrides | {"device": options.device})

    steps = _QUICK_STEPS if options.quick else _STEPS
    overrides: dict[str, Any] = {"model.word2vec": None}
    if FAMILIES[family] == "flow_bart_small":
        if not (backbone := options.folder.parent / "backbone").exists():
            write_backbone(backbone, prepare_corpus(load("recommended", overrides).build()), options.quick)
        overrides = {"model.backbone": str(backbone), "model.max_source_tokens": 512}
        overrides |= {"model.type": "hybrid", "model.extractor": "coverage"} if family == "hybrid" else {}
    for name in load(FAMILIES[family], overrides).build().ordered_stages:
        plan = {"epochs": 100, "max_steps": steps, "validate_every": steps // 3, "patience": None}
        overrides[f"stages.{name}"] = plan | {"batch_size": (4 if options.quick else 32) * workers} | (stage or {})
    return load(FAMILIES[family], overrides | (more or {}))


def fit_share(group: Group, device: str, spec: Spec[Experiment], corpus: Path, run: Path) -> None:
    setup = Setup.build(spec.build(), Corpus(corpus))
    setup.prepare(quiet=True)
    fit(setup, run, None, group, device)
    sums = group.gather([float(each.detach().double().sum()) for each in setup.model.parameters()])
    if any(each != sums[0] for each in sums):
        raise RuntimeError("The workers' weights have drifted apart.")


def main() -> None:
    options = parser_of(__doc__, FAMILIES).parse_args()
    workers = torch.cuda.device_count() if options.device == "cuda" else 2
    spec = experiment(options.family, options, workers)

    def launch(setup: Setup, folder: Path) -> None:
        on_workers(fit_share, workers, options.device, spec, setup.corpus.folder, folder)

    setup = set_up(spec, local_map)
    run = train(spec, setup, options.folder / "run", False, launch)
    rows = [json.loads(line) for line in (run.folder / METRICS_FILE).read_text().splitlines()]
    losses = [row["loss"] for row in rows if (row["stage"], row["split"]) == ("supervised", "validation")]
    trained = f"{_QUICK_STEPS if options.quick else _STEPS} steps of each stage, on {workers} worker(s)"
    show(f"{options.family}, {trained}", f"the validation loss goes from {losses[0]:.2f} to {losses[-1]:.2f}")
    ours, lead = (run.results["scores"][name] for name in ("model", "lead_3"))
    print(f"Test ROUGE-1 is {ours['rouge1']:.1f}, in {ours['words']:.0f} words. Lead-3 has {lead['rouge1']:.1f}.")
    if not (options.quick or losses[-1] < losses[0]):
        sys.exit("The validation loss did not fall.")


if __name__ == "__main__":
    main()
