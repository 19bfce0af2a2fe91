"""The table with which a run ends."""

from pathlib import Path
from typing import Any

import torch

from summkit.evaluation.baselines import compare_with_baselines
from summkit.files import write_json
from summkit.summarizer.loading import load_summarizer
from summkit.training.checkpoints import Position
from summkit.training.run_folder import FORMAT_VERSION, RESULTS_FILE
from summkit.training.setup import Setup


def write_results(setup: Setup, run: Path, position: Position, **more: Any) -> None:
    """Score the archive as it loads from disk, so that the table is what `evaluate` would give."""
    experiment = setup.experiment
    best = {key: position.best[0][key] for key in ("stage", "step", "metrics")} if position.best else None
    results: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "hardware": position.hardware,
        "training_seconds": position.seconds,
        "best": best,
        "split": None,
        "scores": {},
        **more,
    }
    if best and (split := experiment.final_split):
        results["split"] = split if setup.corpus.totals.get(split, {}).get("documents") else "validation"
        # A run on a cluster's GPUs may be driven from a machine without one.
        device = experiment.device if torch.cuda.is_available() else "cpu"
        model = load_summarizer(run, device=device, precision=experiment.precision)
        documents = setup.corpus.documents(results["split"])
        results["scores"] = compare_with_baselines(model, documents, experiment.rouge_tokenizer)
    write_json(run / RESULTS_FILE, results)
