"""`summarize` into CSV, TSV and XLSX, read back with the csv module and openpyxl."""

import csv
import json
from datetime import UTC, datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from openpyxl.utils.escape import unescape

import summkit
from summkit.documents.tables import writing
from tests.data.test_column_names import STORED
from tests.helpers import DOC, SENTENCES

LEAD = ("-m", "lead", "--sentences", 1)
ROWS = [
    ["Chats of März"],
    [],
    ["Ticket ID", "Conversation", "", "Tag", "Tag"],
    ["007", DOC, " x ", "=1+1", 'a "b"; c,\r\nd'],
    ["007", "", "", "空", "#N/A"],
    [],
    ["9", "=SUM(A1) is what broke. It was mended.", "1.50", "", "_x0041_\x0b"],
]


def save(name, rows, separator=","):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return name


def load(name, separator=","):
    if name.endswith(".xlsx"):
        rows = [[unescape(cell or "") for cell in row] for row in openpyxl.load_workbook(name).active.values]
        return [row if any(row[1:]) else list(filter(None, row)) for row in rows]
    with Path(name).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file, delimiter=separator))


@pytest.mark.parametrize(
    ("source", "given", "output", "written"),
    [
        ("in.csv", ",", "out.csv", ","),
        ("in.csv", ";", "out.CSV", ";"),
        ("in.csv", ";", "out.tsv", "\t"),
        ("in.tsv", "\t", "out.csv", ","),
        ("in.csv", ",", "out.xlsx", ""),
    ],
)
def test_rows_and_cells_are_kept(cli, source, given, output, written):
    done = cli("summarize", save(source, ROWS, given), "-o", output, *LEAD)
    added = {2: ["summary"], 3: [SENTENCES[0]], 4: [""], 6: ["'" * bool(written) + "=SUM(A1) is what broke."]}
    assert load(output, written) == [row + added.get(number, []) for number, row in enumerate(ROWS)]
    assert f"{source}, line 6: " in done.err and "empty" in done.err
    if written:
        assert Path(output).read_bytes().startswith(b"\xef\xbb\xbf")
    else:
        assert {cell.data_type for row in openpyxl.load_workbook(output).active for cell in row if cell.value} == {"s"}


def test_a_workbook_keeps_its_numbers_and_dates(cli):
    row = [7, DOC, datetime(2026, 3, 2), 0.25, True, "=A1", "007"]
    workbook = openpyxl.Workbook()
    workbook.active.append(["Made by hand"])
    sheet = workbook.create_sheet("Chats")
    sheet.append(["Case #", "Transcript", "Day", "Share", "Open", "Typed", "Code"]), sheet.append(row)
    sheet["A2"].number_format, sheet["C2"].number_format, sheet["F2"].data_type = "000", "dd/mm/yyyy", "s"
    workbook.save("in.xlsx")
    assert "only 'Chats' is copied" in cli("summarize", "in.xlsx", "-o", "out.xlsx", *LEAD).err
    cells = openpyxl.load_workbook("out.xlsx")["Chats"][2]
    assert [cell.value for cell in cells] == [*row, SENTENCES[0]]
    assert (cells[0].number_format, cells[2].number_format, cells[5].data_type) == ("000", "dd/mm/yyyy", "s")
    assert "formula" in cli("summarize", "in.xlsx", "-o", "out.csv", *LEAD).err
    assert load("out.csv")[1] == ["007", DOC, "2026-03-02", "0.25", "True", "=A1", "007", SENTENCES[0]]


def test_records_give_all_their_columns():
    rows = [{"text": DOC, "n": 2**60, "tags": ["é"]}, {"text": "Yes.", "share": 0.1 + 0.2}]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    summkit.summarize("in.jsonl", output="out.xlsx", model="lead", sentences=1)
    assert list(openpyxl.load_workbook("out.xlsx").active.values) == [
        ("text", "n", "tags", "share", "summary"),
        (DOC, str(2**60), '["é"]', None, SENTENCES[0]),
        ("Yes.", None, None, 0.1 + 0.2, "Yes."),
    ]
    frame = pd.DataFrame({"code": ["007"], "text": ["Yes."]})
    frame.to_json("in.json"), frame.assign(at=datetime(2026, 3, 2, tzinfo=UTC)).to_parquet("in.parquet")
    for name, more in (("in.json", []), ("in.parquet", ["2026-03-02 00:00:00+00:00"])):
        summkit.summarize(name, output="out.xlsx")
        assert load("out.xlsx")[1] == ["007", "Yes.", *more, "Yes."]


@pytest.mark.parametrize(
    ("taken", "name"), [(["SUMMARY"], "summkit_summary"), (["Summary ", "Summkit_Summary"], "summkit_summary_2")]
)
def test_no_column_is_replaced(cli, taken, name):
    cli("summarize", save("in.csv", [["text", *taken], ["Yes.", *taken]]), "-o", "out.csv")
    assert load("out.csv") == [["text", *taken, name], ["Yes.", *taken, "Yes."]]


def test_a_table_on_standard_input(cli):
    cli("summarize", "--input-format", "tsv", "-o", "out.csv", stdin=b'id\ttext\n1\t "No," she said.\n')
    assert load("out.csv")[1] == ["1", ' "No," she said.', '"No," she said.']


def test_each_topic_has_its_heading(cli):
    cli("summarize", save("in.csv", [["text"], [DOC]]), "-o", "out.csv", "-m", STORED, "--by-topic", 2)
    assert load("out.csv")[1][1].count("Topic ") == 2


def test_a_row_without_a_summary_stays_and_spoils_no_earlier_output(cli):
    rows = [["id", "text"], ["1", "Yes."], ["2", "Cut", "at a comma."]]
    assert "line 3" in cli("summarize", save("in.csv", rows), "-o", "out.csv", fails=True).err
    assert load("out.csv") == [["id", "text", "", "summary"], ["1", "Yes.", "", "Yes."], [*rows[2], ""]]
    Path("out.xlsx").write_bytes(b"\xff earlier")
    cli("summarize", "in.csv", "-o", "out.xlsx", fails=True)
    assert Path("out.xlsx").read_bytes() == b"\xff earlier" and load("out.incomplete.xlsx") == load("out.csv")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.csv -o in.csv", "is an input"),
        ("in.csv -o out.csv --resume", "needs --output FILE.jsonl"),
        ("in.csv -o out.csv --together", "For --together"),
        ("in.csv -o out.csv --overview", "For --overview"),
        ("in.csv --format csv", "end the output's name in .csv"),
        ("in.csv long.csv -o out.csv", "there are 2 files"),
        ("in.txt -o out.csv", "in.txt is no table"),
        ("broken.csv -o out.csv", "line 3: broken quoting"),
        ("long.csv -o out.xlsx", "line 2: column 2 takes 32,768 characters"),
        ("in.csv -o out.xlsx", "at most 3 rows"),
    ],
)
def test_what_a_table_cannot_hold_is_refused(cli, monkeypatch, arguments, message):
    monkeypatch.setattr(writing, "_MOST_ROWS", 3)
    save("in.csv", ROWS), save("in.txt", [[DOC]]), save("long.csv", [["text", "more"], [DOC, "😀" * 16_384]])
    Path("broken.csv").write_text('id,text\n1,Yes.\n2,"No.\n')
    assert message in cli("summarize", *arguments.split(), fails=True).err
    assert not list(Path().glob("*out*")) and load("in.csv") == ROWS
