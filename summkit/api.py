"""The Python interface. Each function imports what it needs when it is called."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from summkit.summarizer import Summarizer
    from summkit.training.run_folder import Run


def load(
    model: str | PathLike[str] | None = None,
    *,
    overrides: Mapping[str, Any] | None = None,
    plugins: Sequence[str | Path] = (),
    device: str = "auto",
    precision: str = "auto",
    endpoint: str | None = None,
) -> Summarizer:
    """Load a run folder, an archive, a checkpoint or a training-free method; by default the best method.

    `overrides` are `--set`'s dotted keys, such as `{"model.max_sentences": 500}`. The model "chat:NAME" is one
    on the OpenAI-style server at `endpoint`.
    """
    from summkit.config.plugins import load_plugins
    from summkit.summarizer.loading import load_summarizer
    from summkit.summarizer.method import DEFAULT_METHOD

    load_plugins(plugins)
    return load_summarizer(DEFAULT_METHOD if model is None else fspath(model), overrides, device, precision, endpoint)


def train(
    experiment: str | Path,
    *,
    data: str | Path | None = None,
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
) -> Run:
    """Train an experiment, as `summkit train` does, into `output` (default: `runs/<experiment>`).

    `teacher` is any model that `load` takes. It writes the summaries that the data lacks.
    """
    from summkit.training.experiment import load_experiment
    from summkit.workflows.run import launch_training

    spec = load_experiment(
        experiment,
        data,
        _with(overrides, {"start_from": start_from, "teacher.model": teacher, "language": language}),
        plugins,
    )
    return launch_training(spec, _folder(experiment, output), resume, workers, address, endpoint)


def tune(
    experiment: str | Path,
    *,
    data: str | Path | None = None,
    output: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    plugins: Sequence[str | Path] = (),
    start_from: str | PathLike[str] | None = None,
    trials: int | None = None,
    resume: bool = False,
    workers: int = 1,
    address: str | None = None,
    language: str | None = None,
) -> Run:
    """Run the experiment's search, as `summkit tune` does. `workers` is for each trial."""
    from summkit.training.experiment import read_unchecked
    from summkit.workflows.search import Tuning

    overrides = _with(overrides, {"start_from": start_from, "search.trials": trials, "language": language})
    tuning = Tuning(*read_unchecked(experiment, data, overrides, plugins))
    return tuning.run(_folder(experiment, output), resume, workers, address)


def _with(overrides: Mapping[str, Any] | None, settings: Mapping[str, Any]) -> dict[str, Any]:
    given = {key: value for key, value in settings.items() if value is not None}
    return dict(overrides or {}) | {key: fspath(v) if isinstance(v, PathLike) else v for key, v in given.items()}


def _folder(experiment: str | Path, output: str | Path | None) -> Path:
    return Path(output or Path("runs") / Path(experiment).stem).expanduser()
