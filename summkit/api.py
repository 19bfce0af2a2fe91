"""The Python interface. Each function imports what it needs when it is called."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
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
) -> Summarizer:
    """Load a run folder, an archive or a training-free method; by default the best such method.

    `overrides` are `--set`'s dotted keys, such as `{"model.max_sentences": 500}`.
    """
    from summkit.config.plugins import load_plugins
    from summkit.summarizer.loading import DEFAULT_METHOD, load_summarizer

    load_plugins(plugins)
    return load_summarizer(DEFAULT_METHOD if model is None else Path(model), overrides, device, precision)


def train(
    experiment: str | Path,
    *,
    data: str | Path | None = None,
    output: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    plugins: Sequence[str | Path] = (),
    start_from: str | PathLike[str] | None = None,
    resume: bool = False,
) -> Run:
    """Train an experiment, as `summkit train` does, into `output` (default: `runs/<experiment>`)."""
    from summkit.training.experiment import load_experiment
    from summkit.training.train import train as run_experiment

    overrides = dict(overrides or {}) | ({"start_from": str(Path(start_from))} if start_from else {})
    spec = load_experiment(experiment, data, overrides, plugins)
    return run_experiment(spec, Path(output or Path("runs") / Path(experiment).stem).expanduser(), resume)
