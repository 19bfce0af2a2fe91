"""The public interface, as facts that a program may rely on.

python -m tests.compatibility.surface    # adds what is new to interface.json, and removes nothing
"""

import dataclasses
import importlib
import inspect
import json
import pkgutil
import tempfile
from contextlib import chdir, redirect_stdout, suppress
from io import StringIO
from pathlib import Path

import typer

import summkit
from summkit.cli.main import app, main
from summkit.config import Spec
from summkit.config.builtins import KINDS
from summkit.config.experiment_files import bundled_experiments
from summkit.config.options import REQUIRED, options_of
from summkit.config.registry import base_class
from summkit.config.spec import to_json
from summkit.data.sources import BENCHMARKS
from summkit.server import create_app
from summkit.training.experiment import Experiment
from summkit.training.run_folder import Run

RECORD = Path(__file__).with_name("interface.json")
STORED = Path(__file__).with_name("stored") / "1"
PACKAGES = "config data.readers fusion metrics server summarizer testing text topics training.stages".split()
# What plugins import from outside those packages. A class may move, as long as this path still leads to it.
PATHS = """
data.featurizer.Features data.featurizer.Featurizer data.shard.Sentences data.shard.Shard
extractive.document_encoders.DocumentEncoder extractive.encoded.Encoded extractive.extractor.Extractor
extractive.extractor.Policy extractive.labels.Labels extractive.reranker.Reranker extractive.reranker.RerankerInputs
extractive.rewards.Reward extractive.sentence_batch.SentenceBatch extractive.sentence_encoders.SentenceEncoder
extractive.sentence_features.FeatureInputs extractive.sentence_features.SentenceFeature summarizer.ranking.Ranking
summarizer.ranking.RankingSummarizer summarizer.terms.Term summarizer.terms.Terms topics.flows.Flow
training.optimizers.Optimizer training.schedules.Schedule
""".split()
COMMANDS = {
    "summarize": [
        "data/test.jsonl",
        "-m",
        "run",
        "--format",
        "jsonl",
        "--with-document",
        "--topic=0",
        "--focus=a",
        "--verify",
    ],
    "summarize --together": ["data/test.jsonl", "--together", "--language=de", "--format=jsonl", "--with-document"],
    "evaluate": ["run", "data", "--json"],
    "score": ["data/test.jsonl", "data", "--json"],
    "compare": ["run", "run/scores/lead_3.json", "--json"],
    "topics": ["run", "data", "--json", "--document", "data/test.jsonl"],
}


def surface():
    """For each command, function, class, component and JSON document, its facts."""
    facts = {"experiments": bundled_experiments(), "benchmarks": BENCHMARKS}
    for part in (commands, python_names, components, json_fields, http):
        facts |= dict(part())
    return {owner: sorted(set(each)) for owner, each in facts.items()}


def commands():
    for name, command in typer.main.get_command(app).commands.items():
        yield f"command {name}", [flag for each in command.params for flag in each.opts if flag.startswith("-")]


def public_objects():
    """Each by the path from which a program imports it, wherever it is defined."""
    paths = [f"summkit.{path}" for path in PATHS]
    paths += [f"{package.__name__}.{name}" for package in packages() for name in package.__all__]
    return {path: pkgutil.resolve_name(":".join(path.rsplit(".", 1))) for path in paths}


def packages():
    return map(importlib.import_module, ["summkit", *(f"summkit.{name}" for name in PACKAGES)])


def python_names():
    yield from ((package.__name__, package.__all__) for package in packages())
    yield "import paths", PATHS
    for path, thing in public_objects().items():
        yield from described(path, thing)
    yield "a run", [name for name in ("folder", "archive", "results", "load") if hasattr(Run(STORED / "run"), name)]


def described(name, thing):
    if inspect.isfunction(thing):
        yield name, parameters(thing)
    elif inspect.isclass(thing):
        owners = [thing, *(base for base in thing.__bases__ if base.__name__.startswith("_"))]
        members = [key for owner in owners for key in vars(owner) if not key.startswith("_")]
        fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else []
        fields = [each for each in fields if not each.name.startswith("_")]
        # A new abstract method would break every plugin of the kind.
        abstract = f"abstract: {' '.join(sorted(getattr(thing, '__abstractmethods__', ())))}"
        yield name, [*members, *(each.name for each in fields), abstract]
        for key in filter(vars(thing).__contains__, [*members, "__init__", "__call__"]):
            method = getattr(vars(thing)[key], "__func__", vars(thing)[key])  # Of a class method or a static one.
            if inspect.isfunction(method):
                made = {each.name: each.default_factory() for each in fields if callable(each.default_factory)}
                yield f"{name}.{key}", parameters(method, made if key == "__init__" else {})


def parameters(function, made=()):
    """The order of the required ones, and the place and default of each other. `made` has factories' defaults."""
    found = [each for each in inspect.signature(function).parameters.values() if not each.name.startswith("_")]
    required = [each.name for each in found if each.default is each.empty and each.kind is not each.VAR_KEYWORD]
    yield f"required: {' '.join(required)}"
    for place, each in enumerate(found):
        if each.default is not each.empty:
            default = dict(made).get(each.name, each.default)
            shown = default.config() if isinstance(default, Spec) else default
            yield f"{'' if each.kind is each.KEYWORD_ONLY else f'{place}: '}{each.name}={shown!r}"


def components():
    classes = {"experiment": Experiment}
    classes |= {f"{kind} {name}": base_class(kind).by_name(name) for kind in KINDS for name in KINDS[kind].modules}
    waiting = list(classes.items())
    for name, cls in waiting:
        options = options_of(cls)
        defaults = {key: to_json(each.default) for key, each in options.items() if each.default is not REQUIRED}
        required = f"required: {' '.join(sorted(options.keys() - defaults.keys()))}"
        yield name, [required, *(f"{key}={json.dumps(value)}" for key, value in defaults.items())]
        waiting += [
            (f"block {block.__name__}", block) for each in options.values() for block in blocks(each.annotation)
        ]


def blocks(annotation):
    """The classes of nested options that no registry names, such as `generation`."""
    arguments = getattr(annotation, "__args__", ())
    if getattr(annotation, "__origin__", None) is Spec:
        return [each for each in arguments if not hasattr(each, "kind")]
    return [block for each in arguments for block in blocks(each)]


def json_fields():
    for name, arguments in COMMANDS.items():
        with chdir(STORED), redirect_stdout(StringIO()) as printed, suppress(SystemExit):
            main([name.split()[0], *arguments])
        yield f"JSON of {name}", list(paths(json.JSONDecoder().raw_decode(printed.getvalue())[0]))
    with tempfile.TemporaryDirectory() as folder:
        overrides = {"cache": f"{folder}/cache", "keep_best": 2}
        run = summkit.train(
            STORED / "run/config.json", data=STORED / "data", output=f"{folder}/run", overrides=overrides
        )
        yield "JSON of results", list(paths(run.results))
        yield "JSON of metrics", [key for row in (run.folder / "metrics.jsonl").open() for key in json.loads(row)]


def http():
    described = create_app().openapi()
    yield "HTTP", [f"{method} {path}" for path, methods in described["paths"].items() for method in methods]
    bodies = described["paths"]["/summarize"]["post"]["requestBody"]["content"]
    schemas = described["components"]["schemas"] | {kind: each["schema"] for kind, each in bodies.items()}
    yield from ((f"HTTP {name}", list(schema["properties"])) for name, schema in schemas.items())


def paths(value, prefix=""):
    """Each key, after that of its parent."""
    for item in value if isinstance(value, list) else ():
        yield from paths(item, prefix)
    for key, item in value.items() if isinstance(value, dict) and prefix != "metrics." else ():
        yield prefix + key
        yield from paths(item, f"{key}.")


if __name__ == "__main__":
    record = json.loads(RECORD.read_text()) if RECORD.exists() else {}
    record |= {owner: sorted({*facts, *record.get(owner, ())}) for owner, facts in surface().items()}
    lines = ",\n".join(f"{json.dumps(owner)}: {json.dumps(facts)}" for owner, facts in sorted(record.items()))
    RECORD.write_text(f"{{\n{lines}\n}}\n")
