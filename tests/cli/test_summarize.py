import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from summkit.runtime.errors import SummkitError
from tests.helpers import DOC, SENTENCES, parse_rows, write_rows


def test_standard_input_to_text(cli):
    wrapped = "\ufeff" + DOC.replace("stopped on", "stopped\r\non")
    assert cli("summarize", "-m", "lead", "--sentences", 2, stdin=wrapped.encode()).out.splitlines() == SENTENCES[:2]


def test_twelve_rows_in_and_twelve_out(cli, trained):
    documents = ["" if n == 5 else " ".join(SENTENCES[: n % 4 + 1] * (n + 1)) for n in range(12)]
    path = write_rows(Path("in.jsonl"), [{"id": f"00{n}", "text": text} for n, text in enumerate(documents)])
    rows = parse_rows(cli("summarize", path, "-m", trained.folder, "--format", "jsonl").out)
    assert [row["id"] for row in rows] == [f"00{n}" for n in range(12)]
    assert list(rows[0]) == ["id", "summary", "sentences", "warnings"]
    for document, row in zip(documents, rows, strict=True):
        assert bool(row["summary"]) == bool(document) == (not row["warnings"])
        assert all(document[each["start"] : each["end"]] == each["text"] for each in row["sentences"])


def test_offsets_refer_to_the_document_as_read(cli):
    path = write_rows(Path("in.jsonl"), [{"id": 7, "document": ["One. Two.", "Three"]}])
    cli("summarize", path, "--with-document", "-o", "out.jsonl")
    row = json.loads(Path("out.jsonl").read_text())
    assert (row["id"], row["document"]) == (7, "One. Two.\nThree")
    assert [(each["start"], each["end"]) for each in row["sentences"]] == [(0, 9), (10, 15)]


def test_an_empty_cell_of_a_single_column_is_a_row(cli):
    Path("in.csv").write_text('document\nYes.\n""\n\nNo.\n')
    assert [row["summary"] for row in parse_rows(cli("summarize", "in.csv", "--format", "jsonl").out)] == [
        "Yes.",
        "",
        "No.",
    ]


@pytest.mark.parametrize("format", ["text", "jsonl"])
def test_text_cannot_drive_the_terminal(cli, format):
    rows = [
        {"id": "[red]\x1b[2J", "document": "A \x1b]0;title\x07 [bold]b[/oops] \x9b1m :smile:"},
        {"id": "[/x]\x1b", "document": ""},
    ]
    result = cli("summarize", write_rows(Path("in.jsonl"), rows), "--format", format)
    assert not set(result.out + result.err) & set("\x1b\x07\x9b")
    assert "[bold]b[/oops]" in result.out
    assert "[/x]" in result.out + result.err


def test_a_failure_leaves_the_output_file_alone(cli):
    Path("in.jsonl").write_text("\n{broken")
    Path("out.txt").write_text("earlier work")
    assert "in.jsonl, line 2" in cli("summarize", "in.jsonl", "-o", "out.txt", fails=True).err
    assert "is an input" in cli("summarize", "out.txt", "-o", "./out.txt", fails=True).err
    assert Path("out.txt").read_text() == "earlier work"
    assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", "out.txt"]


def test_rows_of_several_tables_are_told_apart(cli):
    paths = [write_rows(Path(name), [{"document": DOC}]) for name in ("a.jsonl", "b.jsonl")]
    rows = parse_rows(cli("summarize", *paths, "--format", "jsonl").out)
    assert [row["id"] for row in rows] == ["a.jsonl:1", "b.jsonl:1"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "out.parquet"], "writes no .parquet"),
        (["--with-document"], "--format jsonl"),
        (["--device", "cuda:99"], "usable GPU"),
        (["--precision", "fp64"], "'fp64' is not a precision"),
        (["--resume"], "needs --output FILE.jsonl"),
        (["--resume", "-o", "out.txt"], "needs --output FILE.jsonl"),
        (["header.csv"], "header.csv has no rows"),
    ],
)
def test_mistakes_do_not_pass_in_silence(cli, arguments, message):
    Path("header.csv").write_text("id,document\n")
    assert message in cli("summarize", *arguments, stdin=DOC.encode(), fails=True).err


def test_another_encoding(cli):
    assert "--encoding" in cli("summarize", stdin="Café.".encode("cp1252"), fails=True).err
    assert cli("summarize", "--encoding", "cp1252", stdin="Café.".encode("cp1252")).out == "Café.\n"


def test_the_size_limit(cli):
    assert "limit of 10,000,000 characters" in cli("summarize", stdin=b"a" * 10_000_001, fails=True).err


def test_debug_shows_the_traceback(cli):
    assert "absent.txt does not exist" in cli("summarize", "absent.txt", fails=True).err
    with pytest.raises(SummkitError):
        cli("summarize", "absent.txt", "--debug")


def test_output_is_utf8_in_any_locale():
    text, command = "The café sells 茶.\n".encode(), [sys.executable, "-m", "summkit", "summarize"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert subprocess.run(command, input=text, env=environment, capture_output=True, check=True).stdout == text


def test_a_list_of_whole_articles_is_named(cli):
    rows = [{"document": [DOC, DOC]}, {"document": SENTENCES}, {"document": [*SENTENCES, "It ran. It still does."]}]
    out = cli("summarize", write_rows(Path("in.jsonl"), rows), "--sentences", 1, "--format", "jsonl").out
    (warning,), *others = (row["warnings"] for row in parse_rows(out))
    assert "these are whole articles" in warning and others == [[], []]


def test_the_page_of_a_text_without_stops_links_each_piece(cli):
    page = cli("summarize", "--format", "html", stdin=" ".join(f"w{n % 700}" for n in range(3000)).encode()).out
    links = re.findall(r'href="#([^"]+)"', page)
    assert len(links) >= 3 and all(f'id="{link}"' in page for link in links)
