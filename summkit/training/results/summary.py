"""The table with which a run ends."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from summkit.config import Spec
from summkit.config.changes import default_keys
from summkit.config.migration import FORMAT_VERSION
from summkit.metrics.rouge import MEASURES
from summkit.metrics.scoring.systems import RUN_SCORES
from summkit.runtime import console
from summkit.runtime.files import write_json
from summkit.runtime.processes import Map
from summkit.summarizer.models.loading import load_summarizer
from summkit.topics.description import TopicReport
from summkit.training.checkpoints import Checkpoints, Position
from summkit.training.results import cautions
from summkit.training.results.final_scores import Closing, StoredModel
from summkit.training.run_folder import DETAILS_FILE, RESULTS_FILE, code_of, portable_config
from summkit.training.setup import Setup


def write_results(
    setup: Setup,
    spec: Spec[Any],
    run: Path,
    position: Position,
    checkpoints: Checkpoints,
    workers: Map | None = None,
    **more: Any,
) -> None:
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
        "warnings": [],
        **more,
    }
    if teacher := setup.teacher_of("validation"):
        results["validation_teacher"] = teacher
    model: Any = None
    details: dict[str, Any] = {}
    if best and (split := experiment.final_split):
        results["split"] = setup.corpus.held_out_split(split)
        stored = StoredModel(run.absolute(), experiment.device, experiment.precision)
        with Closing(setup, results["split"], workers) as closing:
            budget, model, totals = closing.budget(), stored.load(), setup.corpus.totals
            comparison = closing.compare(stored, budget)
            files = (checkpoints.folder.absolute() / entry["file"] for entry in position.best[1:])
            others = [closing.score(replace(stored, checkpoint=file)).report() for file in files]
        scores, details = comparison.scores, comparison.details()
        scores["model"].warn()
        for each in scores.values():
            each.teacher = setup.teacher_of(results["split"])
        results["scores"] = {name: each.report() for name, each in scores.items()}
        results["scores"]["default_method_words"]["settings"]["words"] = budget
        results["warnings"] = [
            *cautions.of_teacher(totals, results["split"], scores["model"].teacher),
            *cautions.of_copies(totals),
            *cautions.of_split(totals, results["split"]),
            *cautions.of_gain(scores, budget),
            *cautions.of_queries(model, setup.documents("validation"), setup.tokenizer("validation")),
        ]
        config = portable_config(spec) | {"corpus": setup.corpus.digest, "rows": setup.corpus.rows} | code_of(spec)
        trained: dict[str, Any] = {"seed": experiment.seed, "config": config, "defaults": sorted(default_keys(spec))}
        for name, each in scores.items():
            replace(each.file(), **trained if name == "model" else {}).save(run / RUN_SCORES / f"{name}.json")
        if others:
            kept = [results["scores"]["model"], *others]
            results["checkpoints"] = [
                {"stage": entry["stage"], "step": entry["step"], "scores": scores}
                for entry, scores in zip(position.best, kept, strict=True)
            ]
            results["checkpoint_mean"] = {key: fmean(each[key] for each in kept) for key in (*MEASURES, "words")}
    if setup.model.topic_model:
        details["topics"] = TopicReport(model or load_summarizer(run, device="cpu"), str(run)).top_words()
    write_json(run / DETAILS_FILE, {"format_version": FORMAT_VERSION, **details})
    write_json(run / RESULTS_FILE, results)
    for warning in results["warnings"]:
        console.warn(warning)
