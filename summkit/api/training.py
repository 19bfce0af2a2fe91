"""Training: a run, a search or a study over seeds, and the cache that they fill."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from summkit.api.results import Comparison
from summkit.runtime.errors import SummkitError
from summkit.runtime.locks import global_state
from summkit.runtime.packages import naming_missing_packages

if TYPE_CHECKING:
    from summkit.data.cache import CacheEntry
    from summkit.data.sources import Data
    from summkit.training.run_folder import Run


@naming_missing_packages("Training")
@global_state
def train(
    experiment: str | Path,
    *,
    data: Data | None = None,
    output: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    plugins: Sequence[str | Path] = (),
    start_from: str | PathLike[str] | None = None,
    resume: bool = False,
    workers: int | None = None,
    address: str | None = None,
    teacher: str | PathLike[str] | None = None,
    endpoint: str | None = None,
    language: str | None = None,
    device: str | None = None,
    precision: str | None = None,
    encoding: str | None = None,
    document_field: str | None = None,
    summary_field: str | None = None,
    id_field: str | None = None,
    focus_field: str | None = None,
    sources_field: str | None = None,
) -> Run:
    """Train an experiment, as `summkit train` does, into `output` (default: `runs/<experiment>`).

    `data` is a path, a benchmark's name, a DataFrame, a `datasets.Dataset`, a list of dicts, or a dict of such splits.
    `teacher` is any model that `load` takes. It writes the summaries that the data lacks.
    """
    from summkit.api.jobs.run import launch_training
    from summkit.data.sources import data_options, source_of
    from summkit.training.experiment import load_experiment

    source = data_options(encoding, document_field, summary_field, id_field, focus_field, sources_field)
    settings = {"start_from": start_from, "teacher.model": teacher}
    overrides = _with(overrides, source, language=language, device=device, precision=precision, **settings)
    spec = load_experiment(experiment, source_of(data), overrides, plugins)
    return launch_training(spec, _folder(experiment, output), resume, workers, address, endpoint)


@naming_missing_packages("Tuning")
@global_state
def tune(
    experiment: str | Path,
    *,
    data: Data | None = None,
    output: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    plugins: Sequence[str | Path] = (),
    start_from: str | PathLike[str] | None = None,
    trials: int | None = None,
    resume: bool = False,
    workers: int = 1,
    address: str | None = None,
    language: str | None = None,
    device: str | None = None,
    precision: str | None = None,
    encoding: str | None = None,
    document_field: str | None = None,
    summary_field: str | None = None,
    id_field: str | None = None,
    focus_field: str | None = None,
    sources_field: str | None = None,
) -> Run:
    """Run the experiment's search, as `summkit tune` does. `data` is as for `train`; `workers` is for each trial."""
    from summkit.api.jobs.search import Tuning
    from summkit.data.sources import data_options, source_of
    from summkit.training.experiment import read_unchecked

    source = data_options(encoding, document_field, summary_field, id_field, focus_field, sources_field)
    settings = {"start_from": start_from, "search.trials": trials}
    overrides = _with(overrides, source, language=language, device=device, precision=precision, **settings)
    tuning = Tuning(*read_unchecked(experiment, source_of(data), overrides, plugins))
    return tuning.run(_folder(experiment, output), resume, workers, address)


@naming_missing_packages("A study")
@global_state
def study(
    *experiments: str | Path,
    seeds: int = 3,
    data: Data | None = None,
    output: str | Path = "study",
    overrides: Mapping[str, Any] | None = None,
    plugins: Sequence[str | Path] = (),
    workers: int | None = None,
    address: str | None = None,
    baseline: str | None = None,
    language: str | None = None,
    device: str | None = None,
    precision: str | None = None,
    encoding: str | None = None,
    document_field: str | None = None,
    summary_field: str | None = None,
    id_field: str | None = None,
    focus_field: str | None = None,
    sources_field: str | None = None,
) -> Comparison:
    """Train each experiment with the seeds 1 to `seeds`, skipping what has finished, and compare them."""
    from summkit.api.jobs.study import Study
    from summkit.data.sources import data_options, source_of

    if not (experiments and all(isinstance(each, str | PathLike) for each in experiments) and seeds >= 1):
        raise SummkitError('A study needs a seed or more, and experiments: study("tae_tr_cnndm", "mine.jsonnet").')
    source = data_options(encoding, document_field, summary_field, id_field, focus_field, sources_field)
    overrides = _with(overrides, source, language=language, device=device, precision=precision)
    planned = Study(experiments, seeds, Path(output).expanduser(), source_of(data), overrides, plugins, baseline)
    planned.run(workers, address)
    return Comparison._of(planned.comparison())


def cache(*, clear: bool = False) -> list[CacheEntry]:
    """List what training has left in the cache, as `summkit cache` does. With `clear`, also delete it.

    Each entry has its `path`, its `kind` and its `size` in bytes.
    """
    from summkit.data.cache import cache_entries, delete_entries
    from summkit.runtime.files import default_cache

    entries = list(cache_entries(default_cache()))
    if clear:
        delete_entries(entries)
    return entries


def _with(overrides: Mapping[str, Any] | None, source: Mapping[str, Any], **settings: Any) -> dict[str, Any]:
    from summkit.config.overrides import with_flags

    return with_flags(
        overrides or {}, source, {k: fspath(v) if isinstance(v, PathLike) else v for k, v in settings.items()}
    )


def _folder(experiment: str | Path, output: str | Path | None) -> Path:
    return Path(output or Path("runs") / Path(experiment).stem).expanduser()
