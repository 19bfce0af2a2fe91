"""The table with which a run ends."""

from pathlib import Path
from typing import Any

from summkit.evaluation.baselines import compare_with_baselines
from summkit.files import write_json
from summkit.summarizer.hardware import Hardware
from summkit.summarizer.loading import load_summarizer
from summkit.training.checkpoints import last_position
from summkit.training.run_folder import FORMAT_VERSION, RESULTS_FILE
from summkit.training.setup import Setup


def write_results(setup: Setup, run: Path) -> None:
    """Score the archive as it loads from disk, so that the table is what `evaluate` would give."""
    experiment, position = setup.experiment, last_position(run)
    assert position is not None
    best = {key: position.best[0][key] for key in ("stage", "step", "metrics")} if position.best else None
    results: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "hardware": str(Hardware.choose(experiment.device, experiment.precision)),
        "training_seconds": position.seconds,
        "best": best,
        "split": None,
        "scores": {},
    }
    if best and (split := experiment.final_split):
        results["split"] = split if setup.corpus.totals.get(split, {}).get("documents") else "validation"
        model = load_summarizer(run, device=experiment.device, precision=experiment.precision)
        documents = setup.corpus.documents(results["split"])
        results["scores"] = compare_with_baselines(model, documents, experiment.rouge_tokenizer)
    write_json(run / RESULTS_FILE, results)
