"""Summarizing a table in which a row is broken, or whose job is interrupted."""

import gzip
import json
from pathlib import Path

import pytest

from summkit.methods.lead import Lead
from tests.helpers import DOC, parse_rows, write_rows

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
    monkeypatch.setattr("summkit.data.lines.MAX_ROW_CHARACTERS", 1000)
    Path(name).write_bytes(TABLES[name])
    first, last = cli("summarize", name, "-o", "out.jsonl", fails=True).err.splitlines()
    rows = parse_rows(Path("out.jsonl").read_text())
    assert [(row["id"], row["summary"]) for row in rows] == [("1", "Yes."), ("3", "Yes.")]
    assert first.startswith(f"Error: {name}, ") and "1 row(s) could not be read" in last


def test_a_broken_first_row_and_a_file_that_breaks_off(cli):
    Path("in.jsonl.gz").write_bytes(gzip.compress(b"{\n" + GOOD * 3000) + gzip.compress(GOOD * 9)[:-9])
    errors = cli("summarize", "in.jsonl.gz", "-o", "out.txt", fails=True).err
    assert "line 1: broken JSON" in errors and "not to the end" in errors
    assert Path("out.txt").read_text().count("Yes.") >= 3000


def test_rows_before_an_endless_one_are_kept(cli, monkeypatch):
    monkeypatch.setattr("summkit.data.lines.MAX_ROW_CHARACTERS", 1000)
    Path("in.csv").write_text(f"document\nYes.\n{'No ' * 500}\n")
    done = cli("summarize", "in.csv", fails=True)
    assert "Yes." in done.out and "line 3: a row passes the limit" in done.err


def test_a_wrong_column_is_said_once(cli):
    write_rows(Path("in.jsonl"), [{"words": DOC}] * 3000)
    assert cli("summarize", "in.jsonl", "-o", "out.jsonl", fails=True).err.count("Error") == 1
    assert [path.name for path in Path().iterdir()] == ["in.jsonl"]


@pytest.fixture
def job(cli, monkeypatch):
    """Runs Lead on 300 rows, and gives the numbers of the documents that it was asked for."""
    rank = Lead.rank
    write_rows(Path("in.jsonl"), [{"id": n, "document": f"{n} went by. {DOC}"} for n in range(300)])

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
    job("--with-document", stop_at=290)
    assert "--resume" in job.err and not Path("out.jsonl").exists()
    journal = Path("out.jsonl.partial")
    journal.write_bytes(journal.read_bytes()[:-20])  # As a kill would leave it.
    job("--with-document", stop_at=1)  # Forgetting --resume loses nothing.
    edit(7, json.dumps({"id": 7, "document": f"7 came. {DOC}"}))
    assert job("--with-document", "--resume") == [7, *range(255, 300)]
    assert_as_unbroken(job, "--with-document")


@pytest.mark.parametrize("stop_at", [290, None])
def test_rows_of_other_settings_are_not_kept(job, stop_at):
    job("--sentences", 1, stop_at=stop_at)
    assert set(job("--resume")) == set(range(300))
    assert_as_unbroken(job)


def test_an_earlier_row_past_todays_limit_is_not_kept(job):
    edit(200, json.dumps({"id": 200, "document": f"200 went by {'and by ' * 20}again. {DOC}"}))
    job()
    assert job("--words", 14, "--resume") == [*range(8), 200]
    assert_as_unbroken(job, "--words", 14)


def test_a_mended_row_is_added_to_the_output(job):
    edit(40, "{")
    job(fails=True)
    edit(40, json.dumps({"id": 40, "document": f"40 is mended. {DOC}"}))
    edit(50, json.dumps({"id": 50, "document": f"50 has changed. {DOC}"}))
    assert job("--resume") == [*range(8), 40, 50]  # The first few show that the settings are the same.
    assert_as_unbroken(job)


def test_another_file_of_the_journals_name_is_left_alone(job):
    Path("out.jsonl.partial").write_text("notes")
    job(fails=True)
    assert "another file" in job.err and Path("out.jsonl.partial").read_text() == "notes"
