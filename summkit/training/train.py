"""A whole run, from a checked experiment to its results."""

from collections.abc import Callable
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
from summkit.runtime.devices.hardware import Hardware, keep_freed_memory
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import write_json
from summkit.runtime.processes import Map
from summkit.summarizer.models.loading import load_summarizer
from summkit.topics.description import TopicReport
from summkit.training import statistics
from summkit.training.checkpoints import last_position
from summkit.training.experiment import Experiment
from summkit.training.group import Group
from summkit.training.loop import Loop
from summkit.training.monitor import Monitor
from summkit.training.results import cautions
from summkit.training.results.final_scores import FinalScoring, StoredModel
from summkit.training.run_folder import DETAILS_FILE, RESULTS_FILE, Run, code_of, occupy, portable_config
from summkit.training.setup import Setup, prepare_corpus


def set_up(spec: Spec[Experiment], map_function: Map = map, endpoint: str | None = None) -> Setup:
    """Read the data and build the model, and say what will be left out."""
    experiment = spec.build()
    setup = Setup.build(experiment, prepare_corpus(experiment, map_function, endpoint))
    statistics.describe_data(setup)
    return setup


def fit(
    setup: Setup, run: Path, monitor: Monitor | None = None, group: Group = Group(), device: str | None = None
) -> None:
    """Run the loop in this process."""
    keep_freed_memory()
    setup.model.place(Hardware.choose(device or setup.experiment.device, setup.experiment.precision))
    Loop(setup, run, group, monitor or Monitor()).run()


def train(
    spec: Spec[Experiment],
    setup: Setup,
    run: Path,
    resume: bool,
    launch: Callable[[Setup, Path], None] = fit,
    workers: Map | None = None,
) -> Run:
    """Train and score a run. `launch` runs the loop, here or on workers. `workers` maps over those, for the scoring."""
    sizes = (f"{totals['documents']:,} {split}" for split, totals in setup.corpus.totals.items())
    console.note("\n".join([f"Documents: {', '.join(sizes)}.", *statistics.plan(setup)]))
    setup.prepare()
    with occupy(run, spec, setup.corpus, resume):
        try:
            launch(setup, run)
        except KeyboardInterrupt:
            console.note(f"Interrupted. Add {option('resume', True)} to continue {run} from its last checkpoint.")
            raise
        except OSError as error:
            advice = f"Once that is fixed, add {option('resume', True)} to continue."
            raise SummkitError(f"Training stopped: {error}. {advice}") from error
        write_results(setup, spec, run, run, workers)
    return Run(run)


def write_results(
    setup: Setup, spec: Spec[Experiment], folder: Path, run: Path, workers: Map | None = None, **more: Any
) -> None:
    """Score the archive in `folder` as `evaluate` would. `run` has its checkpoints: for a search, the best trial."""
    experiment, position = setup.experiment, last_position(run)
    assert position is not None
    best = {key: position.best[0][key] for key in ("stage", "step", "metrics")} if position.best else None
    results: dict[str, Any] = {"format_version": FORMAT_VERSION, "hardware": position.hardware}
    results |= {"training_seconds": position.seconds, "best": best, "split": None, "scores": {}, "warnings": [], **more}
    if teacher := setup.teacher_of("validation"):
        results["validation_teacher"] = teacher
    model, details = None, dict[str, Any]()
    if best and experiment.final_split:
        split = results["split"] = setup.corpus.held_out_split(experiment.final_split)
        stored = StoredModel(folder.absolute(), experiment.device, experiment.precision)
        with FinalScoring(setup, split, workers) as scorer:
            budget, model = scorer.budget(), stored.load()
            scored = scorer.compare(stored, budget)
            others = [
                scorer.score(replace(stored, checkpoint=file)) for file in position.best_files(run.absolute())[1:]
            ]
        scores, details = scored.scores, scored.details()
        scores["model"].warn()
        config = portable_config(spec) | {"corpus": setup.corpus.digest, "rows": setup.corpus.rows} | code_of(spec)
        trained: dict[str, Any] = {"seed": experiment.seed, "config": config, "defaults": sorted(default_keys(spec))}
        for name, each in scores.items():
            each.teacher = setup.teacher_of(split)
            results["scores"][name] = each.report()
            replace(each.file(), **trained if name == "model" else {}).save(folder / RUN_SCORES / f"{name}.json")
        results["scores"]["default_method_words"]["settings"]["words"] = budget
        results["warnings"] = [
            *cautions.of_references(setup.corpus.totals, split, scores["model"].teacher),
            *cautions.of_gain(scores, budget),
            *cautions.of_queries(model, setup.documents("validation"), setup.tokenizer("validation")),
        ]
        if others:
            kept = [results["scores"]["model"], *(each.report() for each in others)]
            results["checkpoints"] = [
                {"stage": entry["stage"], "step": entry["step"], "scores": scores}
                for entry, scores in zip(position.best, kept, strict=True)
            ]
            results["checkpoint_mean"] = {key: fmean(each[key] for each in kept) for key in (*MEASURES, "words")}
    if setup.model.topic_model:
        details["topics"] = TopicReport(model or load_summarizer(folder, device="cpu"), str(folder)).top_words()
    write_json(folder / DETAILS_FILE, {"format_version": FORMAT_VERSION, **details})
    write_json(folder / RESULTS_FILE, results)
    for warning in results["warnings"]:
        console.warn(warning)
