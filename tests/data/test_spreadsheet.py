import json
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

import summkit
from summkit.documents.tables.fields import Fields
from summkit.documents.tables.reading import read_rows
from tests.helpers import DOC, parse_rows


def write(path, **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)


def test_a_workbook_as_people_keep_one_equals_its_csv(capsys):
    rows = [
        ["Harbour texts"],
        [],
        [None, " ID", "Article", "Highlights"],
        [None, 7, "One.\nTwo.", 1999],
        [],
        [None, "007", DOC],
    ]
    write("a.xlsx", Notes=[["Made in March"]], Texts=rows, Older=rows)
    Path("a.csv").write_text(f'id,document,summary\n7,"One.\nTwo.",1999\n007,{DOC},\n')
    found, wanted = ([row.example() for row in read_rows([Path(name)], Fields())] for name in ("a.xlsx", "a.csv"))
    assert found == wanted
    assert "only the sheet 'Texts' is read. Save 'Older'" in capsys.readouterr().err


def test_missing_columns_are_named_with_their_sheet(cli):
    write("a.xlsx", Costs=[["pump", "valve"], [1, 2]])
    assert "sheet 'Costs', row 1: no column looks like the document" in cli("summarize", "a.xlsx", fails=True).err


def test_a_folder_of_workbooks_trains_as_the_same_rows_do(experiment, planted):
    Path("data").mkdir()
    for source in planted.glob("*.jsonl"):
        rows = [(row["document"], row["summary"]) for row in parse_rows(source.read_text())]
        write(f"data/{source.stem}.xlsx", Rows=[("document", "summary"), *rows])
    runs = [summkit.train(experiment, data=data, output=f"run{n}") for n, data in enumerate(("data", planted))]
    assert runs[0].results["best"]["metrics"]["loss"] == runs[1].results["best"]["metrics"]["loss"]


@pytest.mark.parametrize("name", ["csv", "json", "xlsx", "parquet"])
def test_a_table_can_be_piped_in(cli, name):
    write("a.xlsx", Rows=[["text"], [DOC], [DOC]])
    pyarrow.parquet.write_table(pyarrow.table({"text": [DOC, DOC]}), "a.parquet")
    Path("a.csv").write_text(f"text\n{DOC}\n{DOC}\n")
    Path("a.json").write_text(2 * f"{json.dumps({'text': DOC})}\n")
    piped = cli("summarize", "--input-format", name, stdin=Path(f"a.{name}").read_bytes()).out
    assert piped == cli("summarize", "a.csv").out and "== 2 ==" in piped
