"""Starting a run or a dry run of either kind. Only a network's loads torch."""

from pathlib import Path
from typing import Any

from summkit.config import Spec
from summkit.runtime.errors import SummkitError, option
from summkit.training.light.run import LightExperiment, LightSetup, train_light
from summkit.training.reading import resolve_experiment
from summkit.training.run_folder import Run, continuing, earlier_config
from summkit.training.statistics import Preview


def check_experiment(config: dict[str, Any], overrides: dict[str, Any], resumed: Path | None = None) -> Spec[Any]:
    return continuing(earlier_config(resumed), resolve_experiment(config, overrides), overrides)


def launch(
    spec: Spec[Any], folder: Path, resume: bool, workers: int | None, address: str | None, endpoint: str | None
) -> Run:
    if _is_light(spec, workers, address):
        return train_light(spec, folder, resume, endpoint)
    from summkit.api.jobs.run import launch_training

    return launch_training(spec, folder, resume, workers, address, endpoint)


def preview(spec: Spec[Any], workers: int | None, address: str | None, endpoint: str | None, fill: bool) -> Preview:
    """Describe a run. With `fill`, first put all that it needs into the cache."""
    if _is_light(spec, workers, address):
        if not fill and spec.options["teacher"]:
            return Preview({}, None, ["The configuration is sound. A dry run does not set the teacher to work."])
        return Preview.of(LightSetup.read(spec.build(), endpoint))
    from summkit.api.jobs.dry_run import preview_training
    from summkit.api.jobs.run import launch_preparation

    if fill:
        return Preview.of(launch_preparation(spec, workers, address, endpoint))
    return preview_training(spec, workers, address, endpoint)


def _is_light(spec: Spec[Any], workers: int | None, address: str | None) -> bool:
    if spec.cls is LightExperiment and (address or workers not in (None, 1)):
        raise SummkitError(
            f"The light model trains without Ray. Leave out {option('address' if address else 'workers')}."
        )
    return spec.cls is LightExperiment
