"""Summarizing a table in which a row is broken, or whose job is interrupted."""

import gzip
import json
from pathlib import Path

import pytest

from summkit.cli.main import main
from summkit.extractive.methods.lead import Lead
from tests.cli.test_outputs import exit_code
from tests.helpers import DOC, SENTENCES, parse_rows, write_rows

GOOD = b'{"document": "Yes."}\n'
TABLES = {
    "cut.jsonl": GOOD + b'{"document": "No\n' + GOOD,
    "number.jsonl": GOOD + b'{"document": 5}\n' + GOOD,
    "column.jsonl": GOOD + b'{"other": "No."}\n' + GOOD,
    "byte.jsonl": GOOD + b'{"document": "Caf\xe9."}\n' + GOOD,
    "half.jsonl": GOOD + b'{"document": "\\ud83d"}\n' + GOOD,
    "long.jsonl": GOOD + b'{"document": "' + b"No " * 500 + b'"}\n' + GOOD,
    "item.json": b'[{"document": "Yes."}, 5, {"document": "Yes."}]',
    "cells.csv": b"document,page\nYes.,1\nNo, no,2\nYes.,3\n",
    "unclosed.csv": b'document,page\nYes.,1\n"No,2\nYes.,3\n',
    "quotes.csv": b'document,page\nYes.,1\n"No" he said,2\n"Yes.",3\n',
    "lines.csv": b'page,document\n1,Yes.\n2,"A "big" ship.\n"So," he said, no.\n\nLater, it sank."\n3,"Yes."\n',
    "byte.tsv": b'document\tpage\nYes.\t1\n"Caf\xe9\nshut."\t2\nYes.\t3\n',
}


@pytest.mark.parametrize("name", TABLES)
def test_a_broken_row_costs_no_other(cli, name, monkeypatch):
    monkeypatch.setattr("summkit.documents.tables.lines.MAX_ROW_CHARACTERS", 1000)
    Path(name).write_bytes(TABLES[name])
    first, last = cli("summarize", name, "-o", "out.jsonl", fails=True).err.splitlines()
    rows = parse_rows(Path("out.jsonl").read_text())
    assert [(row["id"], row["summary"]) for row in rows] == [("1", "Yes."), ("3", "Yes.")]
    assert first.startswith(f"Error: {name}, ") and "1 row(s) could not be read" in last


def test_a_broken_first_row_and_a_file_that_breaks_off(cli):
    padded = GOOD[:-1] + b" " * 2000 + b"\n"  # So that few rows fill several buffers.
    Path("in.jsonl.gz").write_bytes(gzip.compress(b"{\n" + padded * 40) + gzip.compress(GOOD * 9)[:-9])
    errors = cli("summarize", "in.jsonl.gz", "-o", "out.txt", fails=True).err
    assert "line 1: broken JSON" in errors and "not to the end" in errors
    assert Path("out.txt").read_text().count("Yes.") >= 40


def test_rows_before_an_endless_one_are_kept(cli, monkeypatch):
    monkeypatch.setattr("summkit.documents.tables.lines.MAX_ROW_CHARACTERS", 1000)
    Path("in.csv").write_text(f"document\nYes.\n{'No ' * 500}\n")
    done = cli("summarize", "in.csv", fails=True)
    assert "Yes." in done.out and "line 3: a row passes the limit" in done.err


def test_a_wrong_column_is_said_once(cli):
    write_rows(Path("in.jsonl"), [{"words": DOC}] * 1100)
    assert cli("summarize", "in.jsonl", "-o", "out.jsonl", fails=True).err.count("Error") == 1
    assert [path.name for path in Path().iterdir()] == ["in.jsonl"]


@pytest.fixture
def job(cli, monkeypatch):
    """Runs Lead on 20 rows in batches of 8, and gives the numbers of the documents that it was asked for."""
    rank = Lead.rank
    monkeypatch.setattr(Lead, "window", 8)
    write_rows(Path("in.jsonl"), [{"id": n, "document": f"{n} went by. {DOC}"} for n in range(20)])

    def run(*options, stop_at=None, output="out.jsonl", fails=False):
        seen = []

        def watched(self, documents, length):
            seen.extend(int(document.text.split()[0]) for document in documents)
            if stop_at in seen:
                raise KeyboardInterrupt
            return rank(self, documents, length)

        monkeypatch.setattr(Lead, "rank", watched)
        run.err = cli("summarize", "in.jsonl", "-m", "lead", "-o", output, *options, fails=fails or bool(stop_at)).err
        return seen

    return run


def assert_as_unbroken(job, *options):
    job(*options, output="unbroken.jsonl")
    assert Path("out.jsonl").read_bytes() == Path("unbroken.jsonl").read_bytes()
    assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", "out.jsonl", "unbroken.jsonl"]


def edit(number, line):
    lines = Path("in.jsonl").read_text().splitlines()
    lines[number] = line
    Path("in.jsonl").write_text("\n".join(lines))


def test_an_interrupted_job_does_only_what_is_left_or_has_changed(job):
    job("--with-document", stop_at=18)
    assert "--resume" in job.err and not Path("out.jsonl").exists()
    journal = Path("out.jsonl.partial")
    journal.write_bytes(journal.read_bytes()[:-20])  # As a kill would leave it.
    job("--with-document", stop_at=1)  # Forgetting --resume loses nothing.
    edit(7, json.dumps({"id": 7, "document": f"7 came. {DOC}"}))
    assert job("--with-document", "--resume") == [7, *range(15, 20)]
    assert_as_unbroken(job, "--with-document")


@pytest.mark.parametrize("stop_at", [18, None])
def test_rows_of_other_settings_are_not_kept(job, stop_at):
    job("--sentences", 1, stop_at=stop_at)
    assert set(job("--resume")) == set(range(20))
    assert_as_unbroken(job)


def test_a_mended_row_is_added_to_the_output(job):
    edit(4, "{")
    edit(5, "{")
    job(fails=True)
    edit(4, json.dumps({"id": 4, "document": f"4 is mended. {DOC}"}))
    assert job("--resume", fails=True) == [4] and len(parse_rows(Path("out.jsonl").read_text())) == 19
    edit(5, json.dumps({"id": 5, "document": f"5 is mended. {DOC}"}))
    edit(15, json.dumps({"id": 15, "document": f"15 went by. {DOC} This is past its summary."}))
    assert job("--resume") == [5, 15]
    assert_as_unbroken(job)


def test_another_setting_of_the_model_keeps_no_row_even_if_it_gives_the_same(job):
    job()
    assert job("--resume") == []
    assert len(job("--resume", "--set", "model.splitter.line_breaks=never")) == 20


@pytest.mark.parametrize("options", [["out.jsonl", "--resume"], ["out.jsonl"], ["out.txt"], ["out.html"]])
def test_an_input_that_breaks_off_costs_the_output_no_row(job, options):
    name, *flags = options
    job(output=name)
    whole = Path(name).read_bytes()
    Path("in.jsonl").write_bytes(Path("in.jsonl").read_bytes()[:800])
    job(*flags, output=name, fails=True)
    beside = Path(name).with_stem("out.incomplete")
    assert Path(name).read_bytes() == whole and str(beside) in job.err
    assert "4 went by" in beside.read_text() and "9 went by" not in beside.read_text()


def test_resuming_on_an_input_that_ends_early_costs_the_output_no_row(job):
    job()
    Path("in.jsonl").write_text("".join(Path("in.jsonl").read_text().splitlines(keepends=True)[:5]))
    job("--resume", fails=True)
    assert "ends after 5 of 20" in job.err and len(parse_rows(Path("out.jsonl").read_text())) == 20


def test_a_digest_of_a_damaged_input_replaces_no_other(cli):
    Path("in.jsonl").write_bytes(TABLES["cut.jsonl"])
    Path("out.txt").write_text("Yes. [1]\nNo. [2]\n")
    cli("summarize", "in.jsonl", "--together", "-o", "out.txt", fails=True)
    assert "No." in Path("out.txt").read_text() and "Yes." in Path("out.incomplete.txt").read_text()


def test_rows_of_a_plugin_that_has_been_edited_are_not_kept(monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    write_rows(Path("in.jsonl"), [{"document": DOC}])
    Path("mine.py").write_text(
        "from summkit.summarizer import Ranker\n"
        "@Ranker.register('mine')\n"
        "class Mine(Ranker):\n"
        "    def score(self, candidates):\n"
        "        from order import ORDER\n"
        "        return [-place for place in ORDER]\n"
    )
    command = "summarize in.jsonl -m mine --plugin mine.py --sentences 1 -o out.jsonl --resume".split()
    for order in ([0, 1, 2, 3], [3, 2, 1, 0]):
        Path("order.py").write_text(f"ORDER = {order}{' ' * order[0]}\n")
        assert exit_code(main, command) == 0
        assert parse_rows(Path("out.jsonl").read_text())[0]["summary"] == SENTENCES[order[0]]


def test_another_file_of_the_journals_name_is_left_alone(job):
    Path("out.jsonl.partial").write_text("notes")
    job(fails=True)
    assert "another file" in job.err and Path("out.jsonl.partial").read_text() == "notes"
