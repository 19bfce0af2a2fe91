"""No command destroys a user's file, or takes its own output for a document."""

import multiprocessing
import os
import stat
import sys
from pathlib import Path

import pytest

import summkit
from summkit.extractive.methods.lead import Lead
from summkit.runtime.processes import can_fork
from tests.helpers import DOC, SENTENCES, parse_rows, write_rows

ROWS = [{"id": "a", "document": DOC, "summary": SENTENCES[0]}]
OTHER = "The council voted for a flood wall. Work starts in April."


def exit_code(function, *arguments):
    """Call the function in another process."""
    process = multiprocessing.get_context("fork" if can_fork() else "spawn").Process(target=function, args=arguments)
    process.start()
    process.join()
    return process.exitcode


@pytest.mark.parametrize(
    "command",
    [
        "score s.jsonl ds --scores ds/test/part.jsonl",
        "score s.jsonl ds --scores ds/train/part.jsonl",
        "score s.jsonl ds --scores s.jsonl",
        "score s.jsonl ds --scores link.json",
        "evaluate lead ds --predictions ds/train/part.jsonl",
        "evaluate lead ds --scores ds/about.json",
        "summarize ds -o ds/test/part.jsonl",
    ],
)
def test_an_input_is_not_replaced(cli, command):
    for name in ("s.jsonl", "ds/test/part.jsonl", "ds/train/part.jsonl", "ds/about.json"):
        write_rows(Path(name), ROWS)
    Path("link.json").symlink_to("ds/test/part.jsonl")
    before = Path(command.split()[-1]).read_bytes()
    assert "is an input" in cli(*command.split(), fails=True).err
    assert Path(command.split()[-1]).read_bytes() == before


def test_a_models_files_are_not_replaced(cli, trained):
    for name in ("model/archive.json", "metrics.jsonl"):
        done = cli(
            "summarize", "-m", trained, "--format", "text", "-o", trained.folder / name, stdin=b"Yes.", fails=True
        )
        assert "is an input" in done.err


def test_earlier_scores_beside_the_data_are_replaced(cli):
    write_rows(Path("ds/test.jsonl"), ROWS)
    for sentences, score in ((2, "71.429"), (1, "100.0")):
        cli("evaluate", "lead", "ds", "--sentences", sentences, "--scores", "ds/lead.json")
        assert f'"rouge1":[{score}]' in Path("ds/lead.json").read_text()


def test_the_file_behind_standard_input_is_not_replaced(monkeypatch):
    Path("q.txt").write_text(DOC)
    with Path("q.txt").open() as file, pytest.raises(summkit.SummkitError, match="is an input"):
        monkeypatch.setattr(sys, "stdin", file)
        summkit.summarize("-", output="q.txt")
    assert Path("q.txt").read_text() == DOC


@pytest.mark.parametrize("name", ["out.txt", "out.jsonl"])
def test_an_output_keeps_its_permissions(cli, name):
    Path(name).touch(0o600)
    cli("summarize", "-o", name, stdin=DOC.encode())
    assert stat.S_IMODE(Path(name).stat().st_mode) == 0o600
    Path(name).chmod(0o444)
    assert "read-only" in cli("summarize", "-o", name, stdin=OTHER.encode(), fails=True).err
    assert SENTENCES[0] in Path(name).read_text()


@pytest.mark.parametrize("name", ["out.txt", "out.jsonl"])
def test_a_second_job_on_one_output_is_refused(cli, monkeypatch, name):
    Path("other.txt").write_text(OTHER)
    rank, second = Lead.rank, []

    def interrupted(self, documents, length):
        with pytest.raises(summkit.SummkitError) as refused:
            summkit.summarize("other.txt", output=name)
        second.append(str(refused.value))
        return rank(self, documents, length)

    monkeypatch.setattr(Lead, "rank", interrupted)
    cli("summarize", "-m", "lead", "-o", name, stdin=DOC.encode())
    assert "Another job is writing" in second[0]
    assert SENTENCES[0] in Path(name).read_text() and sorted(os.listdir()) == ["other.txt", name]  # noqa: PTH208


def die_in_the_third_batch():
    calls, rank = [], Lead.rank
    Lead.window = 16
    Lead.rank = lambda *arguments: os._exit(9) if calls.append(1) or len(calls) > 2 else rank(*arguments)
    summkit.summarize("in.jsonl", model="lead", output="out.html")


def test_a_killed_job_leaves_no_hidden_text():
    write_rows(Path("in.jsonl"), ROWS * 50)
    assert exit_code(die_in_the_third_batch) == 9
    assert [path.name for path in Path().iterdir() if path.stat().st_size] == ["in.jsonl"]


@pytest.fixture
def folder():
    Path("docs").mkdir()
    Path("docs/a.txt").write_text(DOC)
    Path("docs/b.md").write_text(OTHER)


def ids(cli, *arguments, **options):
    return [row["id"] for row in parse_rows(cli("summarize", *arguments, "--format", "jsonl", **options).out)]


@pytest.mark.parametrize("output", ["out.txt", "out.txt --together", "out.html", "out.jsonl --with-document"])
@pytest.mark.parametrize("table", [False, True])
def test_the_last_output_is_no_source(cli, folder, output, table):
    if table:
        write_rows(Path("docs/0.jsonl"), ROWS)
    command = f"summarize docs -o docs/{output}".split()
    cli(*command)
    first = Path(command[3]).read_text()
    assert not cli(*command).err and Path(command[3]).read_text() == first
    assert ids(cli, "docs") == ["a"] * table + ["docs/a.txt", "docs/b.md"]
    assert "written by summkit" in cli("summarize", "docs").err


def test_a_text_that_only_looks_like_an_output_is_a_source(cli, folder):
    Path("docs/c.txt").write_text(f"== History ==\n{DOC}\n")
    Path("docs/d.txt").write_text(f"{DOC} [README.md]\n{OTHER} [a.txt]\n")
    write_rows(Path("docs/e.jsonl"), ROWS)
    assert len(ids(cli, "docs")) == 5


def test_linked_subfolders_are_read_once(cli, folder):
    Path("elsewhere").mkdir()
    Path("elsewhere/c.txt").write_text(DOC)
    Path("docs/linked").symlink_to("../elsewhere")
    Path("elsewhere/back").symlink_to("../docs")
    assert ids(cli, "docs") == ["docs/a.txt", "docs/b.md", "docs/linked/c.txt"]


def test_a_subfolder_that_cannot_be_read_fails_the_job(cli, folder, monkeypatch):
    Path("docs/shut").mkdir()
    scandir = os.scandir

    def denying(path):  # No mode keeps root out.
        if Path(path).name == "shut":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", denying)
        done = cli("summarize", "docs", fails=True)
    assert "docs/shut can't be read" in done.err and done.out.count("== docs/") == 2
