"""Reading an experiment, and checking it as the kind that its model calls for."""

from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from summkit.config import Spec
from summkit.config.experiment_files import describe_experiment, find_experiment, read_experiment, to_jsonnet
from summkit.config.migration import without_retired
from summkit.config.overrides import Overrides, apply_overrides, flatten
from summkit.config.validation import resolve
from summkit.data.sources import Given, source_config
from summkit.documents.tables.fields import Fields
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import check_format_version, default_cache
from summkit.runtime.plugins import load_plugins, several
from summkit.training.base import FORMAT_VERSION
from summkit.training.light.run import LightExperiment


def resolve_experiment(config: dict[str, Any], overrides: Overrides, draft: bool = False) -> Spec[Any]:
    """Check an experiment. Only one that trains a network loads torch. A `draft` may name models that don't exist."""
    model = apply_overrides(config, overrides).config.get("model")
    if (model.get("type") if isinstance(model, dict) else model) == "light":
        if "start_from" in overrides:
            raise SummkitError(f"The light model learns anew each time. Leave out {option('start_from')}.")
        return resolve(LightExperiment, config, overrides)
    from summkit.training.experiment import Draft, Experiment

    return resolve(Draft if draft else Experiment, config, overrides)


def written_out(experiment: str | Path) -> str:
    """Return an experiment as Jsonnet, with every setting that it leaves to a default."""
    config, overrides = read_unchecked(experiment, None, None, ())
    # The source is copied as it stands, and another is checked in its place: its files may not be here yet.
    resolved = resolve_experiment(config | {"data": source_config("cnndm")}, overrides, draft=True).config()
    about = f"// {describe_experiment(find_experiment(experiment))}\n"
    hint = "// `summkit list` describes the components and their options.\n"
    return f"{about}{hint}{to_jsonnet(resolved | {'data': config.get('data')})}\n"


def load_experiment(
    experiment: str | Path,
    data: str | Path | Given | None = None,
    overrides: Overrides | None = None,
    plugins: Sequence[str | Path] = (),
) -> Spec[Any]:
    """Read, change and check an experiment, without reading any data."""
    return resolve_experiment(*read_unchecked(experiment, data, overrides, plugins))


def read_unchecked(
    experiment: str | Path, data: str | Path | Given | None, overrides: Overrides | None, plugins: Sequence[str | Path]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Import an experiment's plugins. Returns its configuration, and the overrides that are still to apply."""
    path = find_experiment(experiment)
    config = without_retired(read_experiment(path))
    check_format_version(config.get("format_version", FORMAT_VERSION), FORMAT_VERSION, str(path))
    overrides = dict(overrides or {})

    edited = apply_overrides(config, overrides).config
    if isinstance(edited.get("topics_from"), str | PathLike) and isinstance(config.get("model"), dict):
        from summkit.training.experiment import stored_topic_model

        with suppress(SummkitError):  # The check reports it, together with any other mistake.
            config["model"]["topic_model"] = stored_topic_model(edited["topics_from"])

    listed = edited.get("plugins", [])
    if not (isinstance(listed, list | tuple) and all(isinstance(plugin, str) for plugin in listed)):
        raise SummkitError(f'plugins: expected a list such as ["my_plugin.py"], but found {listed!r}.')
    beside = Path() if "plugins" in overrides else path.parent
    found = [_locate(each, beside) for each in listed] + [_locate(str(each), Path()) for each in several(plugins)]
    overrides["plugins"] = list(dict.fromkeys(found))
    load_plugins(overrides["plugins"])

    if isinstance(data, Given):
        cache = edited.get("cache")
        folder = Path(cache).expanduser() if isinstance(cache, str | Path) else default_cache()
        config["data"] = data.spilled(folder, _columns(overrides, bool(edited.get("teacher"))))
    elif data is not None:
        config["data"] = source_config(data)
    return config, overrides


def _columns(overrides: Overrides, taught: bool) -> Fields:
    """Return the columns that a run will read of data in memory, which takes the place of the experiment's source."""
    given = {key: value for key, value in flatten(overrides) if isinstance(value, str)}
    roles = ("document", "summary", "id", "focus", "sources")
    named = {f"{role}_field": given.get(f"data.{role}_field") for role in roles}
    return Fields.of_examples(**named).sparing_summaries() if taught else Fields.of_examples(**named)


def _locate(plugin: str, folder: Path) -> str:
    """Look for a plugin's file in `folder`, then in the working directory."""
    if not plugin.endswith(".py"):
        return plugin
    path = Path(plugin).expanduser()
    return str((folder / path if (folder / path).exists() else path).resolve())
