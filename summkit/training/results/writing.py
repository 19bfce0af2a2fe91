"""Writing a finished run's results, scores, predictions and details."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from summkit.config import Spec
from summkit.config.changes import default_keys
from summkit.config.migration import FORMAT_VERSION
from summkit.metrics.scoring.systems import RUN_SCORES
from summkit.runtime import console
from summkit.runtime.files import write_json
from summkit.runtime.processes import Map
from summkit.summarizer import Summarizer
from summkit.summarizer.models.locations import ARCHIVE_FOLDER, COLUMNS_FILE, NETWORK_FOLDER
from summkit.training.base import BaseSetup
from summkit.training.results import cautions
from summkit.training.results.choice import Choice
from summkit.training.results.final_scores import FinalScoring, StoredModel
from summkit.training.results.predictions import predictions_path, write_predictions
from summkit.training.run_folder import DETAILS_FILE, RESULTS_FILE, code_of, portable_config


class Results:
    """Collects the `figures` of results.json and the `details` of a report, for the run in `folder`."""

    def __init__(self, setup: BaseSetup, folder: Path, choice: Choice | None, **figures: Any) -> None:
        self.setup, self.folder, self.choice = setup, folder, choice
        self.model: Summarizer | None = None  # The archive's, once scoring has loaded it.
        self.details: dict[str, Any] = {"format_version": FORMAT_VERSION}
        self.figures: dict[str, Any] = {**self.details, **figures, "split": None, "scores": {}, "warnings": []}
        if choice:
            self.figures["choice"] = choice.report()
        if teacher := setup.teacher_of("validation"):
            self.figures["validation_teacher"] = teacher

    def score(
        self, spec: Spec[Any], device: str, workers: Map | None = None, checkpoints: Sequence[Path] = ()
    ) -> list[dict[str, Any]]:
        """Score the archive as `evaluate` would, beside the baselines. Returns the scores of the other checkpoints."""
        setup, choice, corpus = self.setup, self.choice, self.setup.corpus
        if not (split := setup.final_split):
            return []
        stored = StoredModel(self.folder.absolute(), device, setup.experiment.precision)
        with FinalScoring(setup, split, workers) as scorer:
            budget = choice.limit if choice else scorer.budget()
            model = self.model = stored.load()
            scored = scorer.compare(stored, budget)
            others = [scorer.score(replace(stored, checkpoint=file)).report() for file in checkpoints]
        scores, reports = scored.scores, self.figures["scores"]
        scores["model"].warn()
        config = portable_config(spec) | {"corpus": corpus.digest, "rows": corpus.rows} | code_of(spec)
        trained = {"seed": setup.experiment.seed, "config": config, "defaults": sorted(default_keys(spec))}
        ids, teacher = corpus.ids(split), setup.teacher_of(split)
        if teacher:
            for row, references in zip(scored.predictions["model"], corpus.references(split), strict=True):
                row["references"] = references
        for name, each in scores.items():
            write_predictions(predictions_path(self.folder, name), ids, scored.predictions[name])
            each.teacher = teacher
            reports[name] = each.report()
            own: dict[str, Any] = trained if name == "model" else {}
            replace(each.file(), **own).save(self.folder / RUN_SCORES / f"{name}.json")
        reports["default_method_words"]["settings"]["words"] = budget
        # A choice has weighed more documents than a small validation split has.
        is_settled = choice and (choice.kept == "default" or split == "validation")
        is_network = not choice or choice.kept == "network"
        self.figures["split"] = split
        self.figures["warnings"] = [
            *cautions.of_references(corpus.totals, split, teacher),
            *(() if is_settled else cautions.of_gain(scores, budget)),
            *(cautions.of_extracts(setup.documents("train"), setup.tokenizer("train")) if choice else ()),
            *(
                cautions.of_queries(model, setup.documents("validation"), setup.tokenizer("validation"))
                if is_network
                else ()
            ),
        ]
        self.details |= scored.details()
        return others

    def write(self, **more: Any) -> None:
        if columns := self.setup.columns:
            for archive in filter(Path.is_dir, (self.folder / ARCHIVE_FOLDER, self.folder / NETWORK_FOLDER)):
                write_json(archive / COLUMNS_FILE, columns)
        write_json(self.folder / DETAILS_FILE, self.details)
        write_json(self.folder / RESULTS_FILE, self.figures | more)
        for warning in self.figures["warnings"]:
            console.warn(warning)
