"""Training: a run, a search or a study over seeds, the experiments that they read, and the cache that they fill."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from summkit.api.results import Comparison
from summkit.runtime.errors import SummkitError, option, suggest
from summkit.runtime.locks import global_state
from summkit.runtime.packages import naming_missing_packages

if TYPE_CHECKING:
    from summkit.config.describe import Description
    from summkit.data.cache import CacheEntry
    from summkit.data.sources import Data
    from summkit.training.run_folder import Run
    from summkit.training.statistics import Preview


@dataclass(frozen=True, kw_only=True)
class ExperimentOptions:
    """The keywords with which `train`, `tune`, `study` and `prepare` change an experiment.

    Attributes:
        data: A path, a benchmark's name, a DataFrame, a `datasets.Dataset`, a list of dicts, or a dict of such splits.
        overrides: Settings by their dotted keys, such as `{"model.dropout": 0.1}`.
        plugins: Modules or `.py` files to import first.
        start_from: A model whose weights and vocabularies to start from.
        teacher: Any model that `load` takes. It writes the summaries that the data lacks.
        trackers: The names of the trackers to use in place of the experiment's, such as `["tensorboard", "wandb"]`.
        document_field: The data's column of documents. The other fields, and `encoding`, are the data's too.
    """

    data: Data | None = None
    overrides: Mapping[str, Any] | None = None
    plugins: Sequence[str | Path] = ()
    start_from: str | PathLike[str] | None = None
    teacher: str | PathLike[str] | None = None
    trackers: Sequence[str] | None = None
    language: str | None = None
    device: str | None = None
    precision: str | None = None
    encoding: str | None = None
    document_field: str | None = None
    summary_field: str | None = None
    id_field: str | None = None
    focus_field: str | None = None
    sources_field: str | None = None

    def read(self, experiment: str | Path, trials: int | None = None) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the experiment's configuration, and the overrides that are still to apply."""
        from summkit.data.sources import reader_options, source_of
        from summkit.runtime.plugins import several
        from summkit.training.reading import read_unchecked

        source = reader_options(self.encoding, **{k: v for k, v in vars(self).items() if k.endswith("_field")})
        start, teacher = (each and fspath(each) for each in (self.start_from, self.teacher))
        short = {f"data.{name}": value for name, value in source.items()} | {"search.trials": trials}
        short |= {"language": self.language, "device": self.device, "precision": self.precision}
        short |= {"start_from": start, "teacher.model": teacher}
        # The trackers come first, so that the overrides can set their options.
        first = {} if self.trackers is None else {"trackers": several(self.trackers)}
        overrides = (
            first | dict(self.overrides or {}) | {key: value for key, value in short.items() if value is not None}
        )
        return read_unchecked(experiment, source_of(self.data), overrides, self.plugins)


@naming_missing_packages("Training")
@global_state
def train(
    experiment: str | Path,
    *,
    output: str | Path | None = None,
    resume: bool = False,
    dry_run: bool = False,
    workers: int | None = None,
    address: str | None = None,
    endpoint: str | None = None,
    **options: Any,
) -> Run | Preview:
    """Train a summarizer, and score it beside Lead, the default method and the oracle.

    Args:
        experiment: A Jsonnet file, or a bundled experiment's name.
        output: The run's folder. The default is `runs/<experiment>`.
        resume: Continue from the folder's last checkpoint.
        dry_run: Only check the experiment and describe its data.
        workers: Train on this many Ray workers.
        address: Join the Ray cluster at this `HOST:PORT`, or `"auto"`.
        endpoint: The URL of the server of a teacher `chat:NAME`.
        **options: The fields of `ExperimentOptions`, such as `data` and `overrides`.

    Returns:
        The `Run` or, with `dry_run`, a `Preview`.

    Examples:
        >>> summarizer = summkit.train("recommended", data="my.csv", output="runs/mine").load()  # doctest: +SKIP
    """
    from summkit.api.jobs.launching import check_experiment, launch, preview

    folder = _folder(experiment, output)
    spec = check_experiment(*ExperimentOptions(**options).read(experiment), folder if resume else None)
    if dry_run:
        return preview(spec, workers, address, endpoint, fill=False)
    return launch(spec, folder, resume, workers, address, endpoint)


@naming_missing_packages("Tuning")
@global_state
def tune(
    experiment: str | Path,
    *,
    trials: int | None = None,
    output: str | Path | None = None,
    resume: bool = False,
    dry_run: bool = False,
    workers: int = 1,
    address: str | None = None,
    **options: Any,
) -> Run | Preview:
    """Run an experiment's `search` block, and keep the best model. The other arguments are those of `train`.

    Args:
        trials: How many settings to try, in place of the block's number.
        workers: The Ray workers of each trial.

    Returns:
        A `Run` with the best model or, with `dry_run`, a `Preview` whose plan lists the trials.

    Examples:
        >>> best = summkit.tune("tune_tae", data="my.csv", trials=4).results["trials"][0]  # doctest: +SKIP
    """
    from summkit.api.jobs.search import Tuning

    folder = _folder(experiment, output)
    tuning = Tuning(*ExperimentOptions(**options).read(experiment, trials), folder if resume else None)
    return tuning.preview() if dry_run else tuning.run(folder, resume, workers, address)


@naming_missing_packages("A study")
@global_state
def study(
    *experiments: str | Path,
    seeds: int = 3,
    output: str | Path = "study",
    baseline: str | None = None,
    metrics: Sequence[str] = (),
    measures: Sequence[str] = (),
    dry_run: bool = False,
    workers: int | None = None,
    address: str | None = None,
    **options: Any,
) -> Comparison | list[str]:
    """Train experiments over several seeds, skipping what has finished. The other arguments are those of `train`.

    Args:
        seeds: Train each with the seeds from 1 to this.
        baseline: The name of the system to subtract from the others. The default is the first experiment.
        metrics: Metrics to add to the table, such as "bertscore". They are computed from the runs' kept predictions.
        measures: Show only these figures, such as "rouge2".

    Returns:
        A `Comparison` or, with `dry_run`, the names of the runs that are left.

    Examples:
        >>> summkit.study("tae_tr_cnndm", seeds=2, dry_run=True)
        ['tae_tr_cnndm.seed1', 'tae_tr_cnndm.seed2']
    """
    from summkit.api.jobs.study import Study
    from summkit.runtime.plugins import several

    if not (experiments and all(isinstance(each, str | PathLike) for each in experiments) and seeds >= 1):
        raise SummkitError('A study needs a seed or more, and experiments: study("tae_tr_cnndm", "mine.jsonnet").')
    planned = Study(experiments, ExperimentOptions(**options).read, seeds, Path(output).expanduser(), baseline)
    if dry_run:
        return list(planned.unfinished)
    finished = planned.run(workers, address, several(metrics))
    return Comparison.of(finished.compare(planned.baseline, several(measures)))


@naming_missing_packages("Preparing")
@global_state
def prepare(
    experiment: str | Path,
    *,
    workers: int | None = None,
    address: str | None = None,
    endpoint: str | None = None,
    **options: Any,
) -> Preview:
    """Fill the cache ahead of training, and return a `Preview` of the run. The arguments are those of `train`.

    Examples:
        >>> documents = summkit.prepare("recommended", data="my.csv").totals["train"]["documents"]  # doctest: +SKIP
    """
    from summkit.api.jobs.launching import check_experiment, preview

    spec = check_experiment(*ExperimentOptions(**options).read(experiment))
    return preview(spec, workers, address, endpoint, fill=True)


@naming_missing_packages()
def init(experiment: str | Path, output: str | Path | None = None) -> Path:
    """Copy an experiment to `output`, with every setting written out, and return the path of the copy.

    Examples:
        >>> summkit.init("recommended").name
        'recommended.jsonnet'
    """
    from summkit.api.jobs.output import open_output
    from summkit.training.reading import written_out

    target = Path(output or f"{Path(experiment).stem}.jsonnet")
    if target.exists():
        raise SummkitError(f"{target} already exists. Choose another name with {option('output')}.")
    with open_output(target, ()) as file:
        file.write(written_out(experiment))
    return target


def components(kind: str | None = None, *, plugins: Sequence[str | Path] = ()) -> dict[str, dict[str, Description]]:
    """Describe the components of each kind or of one `kind`, and the bundled experiments, as `summkit list` does.

    Examples:
        >>> summkit.components("optimizer")["optimizer"]["sgd"].options["lr"]
        'float = 0.1'
    """
    from summkit.config.builtins import KINDS
    from summkit.config.describe import describe_kind
    from summkit.runtime.plugins import load_plugins

    kinds, wanted = [*KINDS, "experiment"], (kind or "").lower().replace("-", "_").replace(" ", "_")
    chosen = [each for each in kinds if wanted in ("", each, f"{each}s")]
    if not chosen:
        raise SummkitError(f"'{kind}' is not a kind of component. {suggest(wanted.removesuffix('s'), kinds)}")
    load_plugins(plugins)
    return {each: describe_kind(each) for each in chosen}


def cache(*, clear: bool = False) -> list[CacheEntry]:
    """List what training has left in the cache, each with its `path`, `kind` and `size`. With `clear`, also delete it.

    Examples:
        >>> used_bytes = sum(entry.size for entry in summkit.cache())
    """
    from summkit.data.cache import cache_entries, delete_entries
    from summkit.runtime.files import default_cache

    entries = list(cache_entries(default_cache()))
    if clear:
        delete_entries(entries)
    return entries


def _folder(experiment: str | Path, output: str | Path | None) -> Path:
    return Path(output or Path("runs") / Path(experiment).stem).expanduser()
