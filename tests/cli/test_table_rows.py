"""Every row of a table comes out, whole and under an id of its own, or an error names the cause."""

import json
from pathlib import Path

import openpyxl
import pytest

from summkit.documents.formats.base import DOCUMENT_SUFFIXES
from tests.helpers import SENTENCES, parse_rows, write_rows


def summaries(cli, name, *options, fails=False):
    done = cli("summarize", name, "--format", "jsonl", *options, fails=fails)
    summaries.err = done.err
    return [(row["id"], row["summary"]) for row in parse_rows(done.out)]


def save(name, rows):
    if name.endswith(".csv"):
        Path(name).write_text("".join(",".join(row) + "\n" for row in rows))
        return
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(name)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("title", [[], [["Report"], []]])
@pytest.mark.parametrize("notes", [SENTENCES, ["Pump", "Ferry", "Crew", "Dock"]])
@pytest.mark.parametrize("columns", [slice(3), slice(1, 3)])
def test_a_cell_that_reads_like_a_columns_name_is_no_header(cli, name, title, notes, columns):
    rows = [("id", "notes", "kind"), *zip("abcd", notes, ["note", "report", "memo", "letter"], strict=True)]
    save(name, [*title, *(row[columns] for row in rows)])
    assert summaries(cli, name, fails=True) == [] and "'notes', 'kind'" in summaries.err
    assert [text for _, text in summaries(cli, name, "--document-field", "notes")] == notes


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("title", [["Report"], ["Report", ""], ["Ferry logs", "2026"], ["Survey export", "March"]])
def test_a_title_that_reads_like_a_columns_name_is_no_header(cli, name, title):
    save(name, [title, ["kind", "text"], ["memo", SENTENCES[0]]])
    assert summaries(cli, name) == [("1", SENTENCES[0])]


@pytest.mark.parametrize(
    "row",
    [
        "1,The pump failed, and two people were hurt.,",
        "1,The pump failed, and two people were hurt.",
        "1,The repair cost 1,200 pounds.,",
        "1,The repair cost 1,200 pounds.",
        "1,The pump failed, and two people were hurt",
    ],
)
def test_a_comma_outside_quotes_cuts_no_text(cli, row):
    Path("a.csv").write_text(f"id,text,kind\n{row}\n2,{SENTENCES[0]},memo\n")
    assert summaries(cli, "a.csv", fails=True) == [("2", SENTENCES[0])]
    assert "line 2" in summaries.err and "double quotes" in summaries.err


@pytest.mark.parametrize("rows", ["1,Yes.,memo,\n2,No.,note,\n", "1, Yes., memo\n2, No., note\n", "1,Yes.,a,\n2,No.\n"])
def test_spare_separators_and_spaces_are_harmless(cli, rows):
    Path("a.csv").write_text(f"id,text,kind\n{rows}")
    assert summaries(cli, "a.csv") == [("1", "Yes."), ("2", "No.")]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('text\n"Yes.\nNo."\n"Go.\nStop."\n', ["Yes.\nNo.", "Go.\nStop."]),
        (
            "text\nGreat ferry, poor food\nSlow crossing, good price\n",
            ["Great ferry, poor food", "Slow crossing, good price"],
        ),
        ("Incidents\ndescription\nThe pump failed.\n", ["The pump failed."]),
    ],
)
def test_a_table_of_one_column(cli, content, texts):
    Path("a.tsv").write_text(content)
    assert [
        row["document"] for row in parse_rows(cli("summarize", "a.tsv", "--format=jsonl", "--with-document").out)
    ] == texts


def test_quotation_marks_join_no_rows_of_one_column_unseen(cli):
    Path("a.tsv").write_text('text\n"We are sorry, he said.\nThe pump failed.\nThe pipe is 12"\nYes.\n')
    assert summaries(cli, "a.tsv", fails=True) == [("2", "Yes.")]
    assert "line 2 to 4: these could be one text in double quotes, or a row each" in summaries.err


@pytest.mark.parametrize("blank", [{"id": ""}, {"id": None}, {}])
def test_a_blank_id_is_no_other_rows(cli, blank):
    rows = [{"document": text, "summary": text} for text in SENTENCES[:3]]
    write_rows(Path("a.jsonl"), [rows[0] | {"id": "2"}, rows[1] | blank, rows[2] | {"id": "1"}])
    assert [id for id, _ in summaries(cli, "a.jsonl")] == ["2", "row 2", "1"]
    cli("summarize", "a.jsonl", "-o", "out.jsonl")
    assert json.loads(cli("score", "out.jsonl", "a.jsonl", "--json").out)["rouge1"] == 100


def test_a_plugins_format_may_take_a_tables_suffix(cli, monkeypatch):
    monkeypatch.setitem(DOCUMENT_SUFFIXES, ".json", "markdown")
    Path("a.json").write_text(SENTENCES[0])
    assert summaries(cli, "a.json") == [("a.json", SENTENCES[0])]


def test_an_id_that_an_earlier_row_got_as_its_number_is_refused(cli):
    write_rows(Path("a.jsonl"), [{"document": "Yes."}, {"document": "No.", "id": 1}])
    assert summaries(cli, "a.jsonl", fails=True) == [("1", "Yes.")] and "number of row 1" in summaries.err
