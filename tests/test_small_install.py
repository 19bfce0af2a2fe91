"""The small distribution's wheel, run with nothing but the packages that it asks for."""

import json
import os
import pkgutil
import shlex
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from summkit.documents import formats
from summkit.runtime.packages import EXTRAS
from tests.distributed.commands import fork_server
from tests.documents.test_formats import write
from tests.helpers import DOC, SENTENCES, write_rows
from tests.languages.samples import SAMPLES, article
from tests.test_packaging import ROOT, install

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
STORED_RUN = ROOT / "tests" / "compatibility" / "stored" / "1" / "run"
CASES = ROOT / "tests" / "documents" / "cases"


def brought_by(lines, extras=(), found=None):
    """What pip would install for these requirements, of the versions that are here."""
    found = {} if found is None else found
    for each in map(Requirement, lines or ()):
        wanted = not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in ("", *extras))
        if wanted and (key := (canonicalize_name(each.name), *sorted(each.extras))) not in found:
            found[key] = metadata.distribution(each.name)
            brought_by(found[key].requires, each.extras, found)
    return {key[0]: distribution for key, distribution in found.items()}


class Small:
    """A folder with the wheel's files and links to its dependencies, which is all that `python -S` is shown."""

    def __init__(self, folder):
        install(ROOT / "small", folder)
        (self.distribution,) = metadata.distributions(path=[str(folder)])
        self.packages = brought_by(self.distribution.requires)
        for package in self.packages.values():
            for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
                (folder / top).symlink_to(package.locate_file(top))
        path = os.pathsep.join([str(folder), str(ROOT / "tests" / "startup")])
        self.environment = {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": ""}

    def python(self, *arguments):
        command = [sys.executable, "-S", *map(str, arguments)]
        environment = os.environ | self.environment
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=120)

    def __call__(self, *arguments, fails=False, fresh=False):
        start = ["-m"] if fresh else ["-c", "import fork_server, sys; fork_server.run_there(sys.argv[1:])"]
        done = self.python(*start, "summkit", *arguments)
        assert done.returncode == fails and "Traceback" not in done.stderr, done.stderr
        return done

    def requirements(self, extra=None):
        lines = (line.partition("; ") for line in self.distribution.requires)
        return parsed(line for line, _, marker in lines if marker == (f"extra == '{extra}'" if extra else ""))


def parsed(lines):
    return set(map(Requirement, lines))


def advised(message):
    """The requirements of its first command."""
    command = shlex.split(message.partition("run:\n")[2].splitlines()[0])
    return parsed(command[command.index("install") + 1 :])


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Its commands come from a fork server that sees no more than they do."""
    small = Small(tmp_path_factory.mktemp("small"))
    with fork_server(["summkit.cli.main", "summkit.api.summarizing"], ["-S"], small.environment) as forked:
        small.environment |= forked
        yield small


@pytest.fixture
def table():
    return write_rows(Path("data.jsonl"), [{"document": DOC, "summary": each} for each in SENTENCES])


def test_it_is_small(small):
    assert not {"torch", "ray"} & small.packages.keys()
    files = [file.locate() for package in small.packages.values() for file in package.files]
    # A new environment's own pip, compiled files and the rounding to disk blocks come on top.
    assert sum(file.stat().st_size for file in files if file.is_file()) < 450e6


def test_its_extra_full_makes_up_the_main_distribution(small):
    extras = PROJECT["optional-dependencies"]
    assert small.requirements() | small.requirements("full") == parsed(PROJECT["dependencies"] + extras["documents"])
    for extra in extras.keys() - {"dev"}:
        assert small.requirements(extra) == parsed(extras[extra])


def test_every_package_that_it_may_lack_is_known_by_its_extra(small):
    extras = small.distribution.metadata.get_all("Provides-Extra")
    declared = {extra: {each.name for each in small.requirements(extra)} for extra in extras}
    assert {extra: set(names.split()) for extra, names in EXTRAS.items()} == declared


def test_every_format_and_language_gives_what_the_full_install_gives(small, cli, table):
    files = [write(Path(f"page.{suffix}")) for suffix in ("html", "docx")]
    files += [table, *(CASES / name for name in "code.md paper.tex reply.eml table.xlsx talk.srt toc.pdf".split())]
    texts = [Path(f"{code}.txt") for code in SAMPLES]
    for path in texts:
        path.write_text(article(path.stem), encoding="utf-8")
    arguments = ["summarize", *files, *texts, "--format", "jsonl", "--verify"]
    assert small(*arguments, fresh=True).stdout == cli(*arguments).out
    for options in (["--together", "--focus", "pump"], ["--format", "html"], ["--overview"]):
        arguments = ["summarize", table, CASES / "code.md", *texts, *options]
        assert small(*arguments).stdout == cli(*arguments).out
    readers = [each.name for each in pkgutil.iter_modules(formats.__path__, f"{formats.__name__}.")]
    assert "summkit.documents.formats.odt" in readers
    assert not small.python("-c", f"import {', '.join(readers)}").stderr


def test_a_table_gets_its_column_of_summaries(small, cli, table):
    small("summarize", table, "-o", "out.xlsx")
    small("summarize", "out.xlsx", "-o", "small.csv")
    cli("summarize", "out.xlsx", "-o", "full.csv")
    assert Path("small.csv").read_bytes() == Path("full.csv").read_bytes()


def test_methods_are_scored_and_compared(small, cli, table):
    small("summarize", table, "-m", "lexrank", "--sentences", 1, "-o", "lexrank.jsonl")
    for command in (
        ["score", "lexrank.jsonl", table, "--scores", "lexrank.json"],
        ["evaluate", "oracle", table, "--scores", "oracle.json"],
        ["compare", "lexrank.json", "oracle.json"],
    ):
        assert json.loads(small(*command, "--json").stdout) == json.loads(cli(*command, "--json").out)


def test_the_light_model_is_trained_and_used(small, cli, planted):
    assert "kept the light model" in small("train", "light", "--data", planted, "-o", "small").stderr
    cli("train", "light", "--data", planted, "-o", "full")
    assert Path("small/model/light.json").read_bytes() == Path("full/model/light.json").read_bytes()
    arguments = ["summarize", planted / "test.jsonl", "-m", "small"]
    assert small(*arguments).stdout == cli(*arguments).out


def test_python_summarizes(small):
    code = f"import summkit; print(summkit.load('lead').summarize({DOC!r}, sentences=1).text)"
    assert small.python("-c", code).stdout.strip() == SENTENCES[0]


def test_list_describes_what_it_can_and_names_the_rest(small):
    done = small("list")
    assert "\n  lexrank: " in done.stdout and "\n  tr (needs more packages)" in done.stdout
    assert advised(done.stderr) == small.requirements("full")


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("train recommended --data data.jsonl", "full"),
        ("tune recommended --data data.jsonl", "full"),
        ("study recommended", "full"),
        ("prepare recommended --data data.jsonl", "full"),
        ("init recommended", "full"),
        ("report RUN", "full"),
        ("topics RUN", "full"),
        ("summarize data.jsonl -m RUN", "full"),
        ("summarize data.jsonl --workers 2", "full"),
        ("summarize data.jsonl --plugin plugin.py", "full"),
        ("score data.jsonl data.jsonl --metric bertscore", "full"),
        ("summarize data.jsonl -m chat:any --endpoint http://127.0.0.1:1/v1", "chat"),
        ("serve --port 0", "serve"),
    ],
)
def test_a_command_that_needs_more_says_what_to_install(small, table, command, extra):
    Path("plugin.py").write_text("import torch.nn")
    done = small(*(STORED_RUN if word == "RUN" else word for word in command.split()), fails=True)
    assert advised(done.stderr) == small.requirements(extra)
    assert ("whl/cpu" in done.stderr) == (extra == "full" and sys.platform == "linux")
    assert not done.stdout and set(Path().iterdir()) == {table, Path("plugin.py")}


@pytest.mark.parametrize("name", ["data.parquet", "page.txt.zst"])
def test_a_file_that_needs_pyarrow_asks_for_it_alone_and_stops_no_other(small, table, name):
    pyarrow.parquet.write_table(pyarrow.table({"document": [DOC]}), "data.parquet")
    Path("page.txt.zst").write_bytes(pyarrow.compress(DOC.encode(), "zstd", asbytes=True))
    done = small("summarize", name, table, "-m", "lead", fails=True)
    assert [each.name for each in advised(done.stderr)] == ["pyarrow"]
    assert SENTENCES[0] in done.stdout


def test_a_mistyped_method_is_not_taken_for_a_missing_package(small, table):
    assert (
        "method (coverage, lead, lexrank, light, oracle)"
        in small("summarize", table, "-m", "lexrnak", fails=True).stderr
    )
