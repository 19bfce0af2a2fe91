"""An experiment: the whole configuration of a run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, Field

from summkit.config import Configurable, Count, Spec
from summkit.config.experiment_files import describe_experiment, find_experiment, read_experiment, to_jsonnet
from summkit.config.migration import without_retired
from summkit.config.options import Location
from summkit.config.overrides import Overrides, apply_overrides, flatten
from summkit.config.validation import resolve
from summkit.data.identity import open_reader
from summkit.data.readers import Reader
from summkit.data.sources import Given, source_config
from summkit.documents.tables.fields import Fields
from summkit.metrics.tokenizers import TokenizerName
from summkit.runtime.devices.choices import Device, Precision
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import check_format_version, default_cache, read_json
from summkit.runtime.plugins import load_plugins, several
from summkit.summarizer import Summarizer
from summkit.summarizer.models.archive import Archive
from summkit.summarizer.models.locations import locate_part, require_archive
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.text.languages.base import checked_language
from summkit.topics.base import COUNT_FILE
from summkit.training.search.settings import Search
from summkit.training.stages.base import Metric, Stage
from summkit.training.teacher import Teacher

FORMAT_VERSION = 1


def _known_language(code: str) -> str:
    try:
        return checked_language(code)
    except SummkitError as error:
        raise ValueError(str(error).rstrip(".")) from None


@dataclass(kw_only=True)
class Experiment(Configurable):
    """The top level of an experiment file."""

    format_version: Literal[1] = 1
    data: Spec[Reader]
    model: Spec[Summarizer]
    stages: dict[str, Spec[Stage] | None]
    teacher: Spec[Teacher] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 1
    plugins: tuple[str, ...] = ()
    start_from: Location | None = None
    topics_from: Location | None = None
    language: Annotated[str, AfterValidator(_known_language)] | None = "auto"
    metric: Metric = "rouge"
    rouge_tokenizer: TokenizerName = "english"
    keep_best: Count = 1
    validation_limit: Count | None = 2000
    rouge_limit: Count | None = None
    final_split: Literal["test", "validation"] | None = "test"
    device: Device = "auto"
    precision: Precision = "auto"
    cache: Location | None = None
    search: Spec[Search] | None = None
    finds_parts: ClassVar[bool] = True

    @property
    def cache_folder(self) -> Path:
        return self.cache or default_cache()

    @property
    def ordered_stages(self) -> dict[str, Spec[Stage]]:
        chosen = [(name, stage) for name, stage in self.stages.items() if stage]
        return dict(sorted(chosen, key=lambda pair: pair[1].options["order"]))

    def folders(self) -> list[Path]:
        """Return what every worker must see: the cache, and the models on disk that the run starts from."""
        named = [self.start_from, self.topics_from, *dict(flatten(self.model.config())).values()]
        paths = (Path(name) for name in named if isinstance(name, str | Path))
        return [self.cache_folder, *(path for path in paths if path.is_absolute() and path.is_dir())]

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        if "data" in options and options["data"].valid:
            reader = open_reader(options["data"], options.get("teacher", True) is not None)
            absent = [split for split in ("train", "validation") if split not in reader.splits()]
            yield from (f"data: {reader.missing(split)}" for split in absent[:1])
        for key, find in (("start_from", require_archive), ("topics_from", _stored_topic_model)):
            try:
                if options.get(key):
                    find(options[key])
            except SummkitError as error:
                yield f"{key}: {error}"
        model = options["model"]
        if not issubclass(model.cls, TrainableSummarizer):
            yield f"model.type: '{model.type}' has nothing to train. Use it directly in summarize or evaluate."
            return
        # The archive that a run starts from may have copies of them.
        for key in model.cls.part_options if cls.finds_parts and not options.get("start_from") else ():
            try:
                if model.options.get(key):
                    locate_part(model.options[key])
            except SummkitError as error:
                yield f"model.{key}: {error}"
        if options.get("topics_from") and model.options["topic_model"] is None:
            yield "topics_from: this experiment's model has no topic_model to take them."
        if not any(options["stages"].values()):
            yield "stages: there is no stage to run, such as {supervised: {type: 'supervised'}}."
        orders = [stage.options.get("order") for stage in options["stages"].values() if stage]
        if any(order is not None and orders.count(order) > 1 for order in orders):
            yield "stages: two stages have the same 'order', which is what decides which runs first."
        for name, stage in options["stages"].items():
            problems = stage.cls.check_model(model, stage.options) if stage else ()
            yield from (f"stages.{name}: {problem}" for problem in problems)


class _Draft(Experiment):
    """An experiment that is only written out, so the models that it uses may not be trained yet."""

    finds_parts = False


def written_out(experiment: str | Path) -> str:
    """Return an experiment as Jsonnet, with every setting that it leaves to a default."""
    config, overrides = read_unchecked(experiment, None, None, ())
    # The source is copied as it stands, and another is checked in its place: its files may not be here yet.
    resolved = resolve(_Draft, config | {"data": source_config("cnndm")}, overrides).config()
    about = f"// {describe_experiment(find_experiment(experiment))}\n"
    hint = "// `summkit list` describes the components and their options.\n"
    return f"{about}{hint}{to_jsonnet(resolved | {'data': config.get('data')})}\n"


def _stored_topic_model(model: str | Path) -> dict[str, Any]:
    """Return the `topic_model` block of a trained model."""
    folder = require_archive(model)
    block = Archive(folder).about["model"].get("topic_model")
    if not block:
        raise SummkitError(f"{model} has no topic model.")
    return block | {"topics": read_json(folder / COUNT_FILE)} if block.get("topics") == "auto" else block


def load_experiment(
    experiment: str | Path,
    data: str | Path | Given | None = None,
    overrides: Overrides | None = None,
    plugins: Sequence[str | Path] = (),
) -> Spec[Experiment]:
    """Read, change and check an experiment, without reading any data."""
    return resolve(Experiment, *read_unchecked(experiment, data, overrides, plugins))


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
        with suppress(SummkitError):  # The check reports it, together with any other mistake.
            config["model"]["topic_model"] = _stored_topic_model(edited["topics_from"])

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
