"""Bringing the scores of a study's runs into its folder, and adding metrics to them from the runs' predictions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from summkit.config import Spec
from summkit.metrics.scoring.score_file import ScoreFile
from summkit.metrics.scoring.scores import Scores
from summkit.metrics.scoring.study_folder import STUDY_RUNS, equal_lead_path
from summkit.metrics.scoring.systems import BASELINES, EQUAL_LEAD, RUN_SCORES
from summkit.metrics.tokenizers import Tokenizer
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.training.results.final_scores import drivers_device
from summkit.training.results.predictions import KeptPredictions, predictions_path
from summkit.training.run_folder import RESULTS_FILE, Run
from summkit.training.run_tables import baseline_name


class RunScores:
    """The scores of one of a study's runs. `label` is the name of its folder, and `name` that of its experiment."""

    def __init__(self, study: Path, label: str, name: str) -> None:
        self.folder, self.name = study / STUDY_RUNS / label, name
        self.own = {"model": (model := study / f"{label}.json"), EQUAL_LEAD: equal_lead_path(model)}
        # The model is last, since its file shows that the run has finished.
        self.places = {key: self.own.get(key, study / f"{key}.json") for key in (*BASELINES, "model")}

    def store(self, is_first: bool) -> None:
        """Copy a run that has just ended. The baselines that all runs share are those of the study's first."""
        for key, file in self._read():
            if is_first or key in self.own or not self.places[key].exists():
                file.save(self.places[key])

    def complete(self, metrics: Sequence[str], spec: Spec[Any]) -> None:
        """Give the study the baselines and the metrics that it lacks. `spec` tells where the data is."""
        files, stored = dict(self._read()), ScoreFile.read(self.own["model"])
        if "model" not in files or not files["model"].agrees_with(stored):  # It was trained elsewhere.
            files = {}
        for key, file in files.items():
            if not self.places[key].exists():
                file.save(self.places[key])
        if files and predictions_path(self.folder).is_file():
            self._add_metrics(files, metrics, spec)
        elif missing := [each for each in metrics if each not in stored.metrics]:
            console.warn(
                f"{self.folder.name} gets no {' or '.join(missing)}, as {self.folder} has no predictions of it. Delete "
                f"{self.own['model']} and repeat the command, to score it again or, without that folder, to train it."
            )

    def _read(self) -> Iterator[tuple[str, ScoreFile]]:
        reports = Run(self.folder).results["scores"] if (self.folder / RESULTS_FILE).is_file() else {}
        own = {"model": self.name, EQUAL_LEAD: f"{BASELINES[EQUAL_LEAD]} to {self.name}"}
        for key in filter(reports.__contains__, self.places):
            system = own.get(key) or baseline_name(key, reports[key])
            yield key, replace(ScoreFile.read(self.folder / RUN_SCORES / f"{key}.json"), system=system).brief()

    def _add_metrics(self, files: dict[str, ScoreFile], metrics: Sequence[str], spec: Spec[Any]) -> None:
        kept = KeptPredictions(self.folder)
        references = cache(lambda: kept.references(source=spec.options["data"]))
        tokenizer = Tokenizer.named(kept.config["rouge_tokenizer"], kept.config["language"])
        for key, file in files.items():
            stored, path = ScoreFile.read(self.places[key]), predictions_path(self.folder, key)
            missing = [each for each in metrics if each not in stored.metrics]
            if missing and path.is_file() and stored.agrees_with(file):
                console.note(f"Computing {' and '.join(missing)} of {path}.")
                scores = Scores(tokenizer, more=missing, documents=True, device=drivers_device(spec.options["device"]))
                if not (again := references().score(kept.read(key), scores).file()).agrees_with(stored):
                    raise SummkitError(f"{path} has changed: it no longer gives the ROUGE of {self.places[key]}.")
                stored.with_metrics_of(again).save(self.places[key])
