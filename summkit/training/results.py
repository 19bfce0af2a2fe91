"""The table with which a run ends."""

from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from summkit.evaluation.baselines import compare_with_baselines, score_model
from summkit.files import write_json
from summkit.metrics.rouge import MEASURES
from summkit.summarizer.loading import load_summarizer
from summkit.training.checkpoints import Checkpoints, Position
from summkit.training.run_folder import FORMAT_VERSION, RESULTS_FILE
from summkit.training.setup import Setup


def write_results(setup: Setup, run: Path, position: Position, checkpoints: Checkpoints, **more: Any) -> None:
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
        results["split"] = setup.corpus.held_out_split(split)
        # A run on a cluster's GPUs may be driven from a machine without one.
        device = experiment.device if torch.cuda.is_available() else "cpu"
        model: Any = load_summarizer(run, device=device, precision=experiment.precision)
        documents = setup.corpus.documents(results["split"])
        results["scores"] = compare_with_baselines(model, documents, experiment.rouge_tokenizer)
        if len(position.best) > 1:
            kept = [results["scores"]["model"]]
            for rank in range(1, len(position.best)):
                model.load_state_dict(checkpoints.best_weights(position, rank))
                kept.append(score_model(model, setup.corpus.documents(results["split"]), experiment.rouge_tokenizer))
            results["checkpoints"] = [
                {"stage": entry["stage"], "step": entry["step"], "scores": scores}
                for entry, scores in zip(position.best, kept, strict=True)
            ]
            results["checkpoint_mean"] = {key: fmean(each[key] for each in kept) for key in (*MEASURES, "words")}
    write_json(run / RESULTS_FILE, results)
