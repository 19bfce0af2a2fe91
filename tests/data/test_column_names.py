"""Finding columns by descriptive names, and by the names that an archive remembers."""

import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import summkit
from summkit import SummkitError
from summkit.data.sources import Given, open_source
from summkit.documents.tables.fields import Fields
from summkit.documents.tables.reading import read_rows
from summkit.documents.uploads import read_uploads
from tests.helpers import DOC, SENTENCES, parse_rows

STORED = Path(__file__).parents[1] / "compatibility" / "stored" / "1" / "run" / "model"
OTHER = "The library closes early on Friday."
TICKETS = [["Ticket ID", "Conversation", "Agent Summary"], ["007", DOC, SENTENCES[0]]]


def write(name, rows):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return Path(name)


@pytest.mark.parametrize(
    "names",
    [
        "Conversation,Agent Summary,Ticket ID",
        "Transcript,Summary (agent),Ticket #",
        "Chat Log,Summary of call,case_id",
        "Email Body,summary_text,Case No.",
        "Case Notes,Call Summary,Conversation ID",
        "customerMessage,agentSummary,ticketId",
        "CHATLOG,CALLSUMMARY,TICKETID",
    ],
)
def test_descriptive_names_are_found_among_facts_about_the_texts(names):
    others = "Summary Date,Text Length,Agent ID,Email,Has Transcript,Number of messages,Transcript (URL),Context"
    found = Fields().match([*others.split(","), *names.split(",")], "a.csv")
    assert found == dict(zip(["document", "summary", "id"], names.split(","), strict=True))


@pytest.mark.parametrize(
    ("fields", "names", "found"),
    [
        (Fields(), "Ticket ID,Case ID,text,Notes,summary,Call Summary", ["text", "summary"]),
        (Fields("Chat", "Gist"), "Ticket ID,Agent ID,Chat,Gist", ["Chat", "Gist"]),
        (Fields().sparing_summaries(), "Ticket ID,text,Agent Summary", ["text"]),
        (Fields(), "Ticket ID,text,Agent Summary", ["text", "Agent Summary"]),
    ],
)
def test_a_table_that_the_usual_names_serve_gains_no_columns(fields, names, found):
    assert list(fields.match(names.split(","), "a.csv").values()) == found


def test_all_faults_come_in_one_message():
    with pytest.raises(SummkitError) as raised:
        Fields().match(["Ticket ID", "Case ID", "Transcript", "Case Notes", "Summary Date"], "a.csv")
    assert str(raised.value).startswith(
        "a.csv: the document could be 'Transcript' or 'Case Notes', and no column looks like the summary, "
        "and the id could be 'Ticket ID' or 'Case ID'."
    )
    assert "document_field= and summary_field= and id_field=" in str(raised.value)
    with pytest.raises(SummkitError, match="could be 'Source' or 'Conversation'"):
        Fields().match(["Source", *TICKETS[0]], "a.csv")


def test_every_format_finds_them():
    frame = pd.DataFrame(TICKETS[1:], columns=TICKETS[0])
    frame.to_json("a.json"), frame.to_parquet("a.parquet"), frame.to_json("a.jsonl", orient="records", lines=True)
    write("a.csv", [["Chat Log"], [], *TICKETS])
    workbook = openpyxl.Workbook()
    workbook.active.append(["Owner", "Month"])
    sheet = workbook.create_sheet()
    for row in [["Call Summary"], *TICKETS]:
        sheet.append(row)
    workbook.save("a.xlsx")
    for suffix in ("json", "parquet", "jsonl", "csv", "xlsx"):
        (row,) = read_rows([Path(f"a.{suffix}")], Fields())
        assert row.values == {"id": "007", "document": DOC, "summary": SENTENCES[0]}


def test_another_field_does_not_stand_in_for_a_missing_text(cli):
    Path("a.jsonl").write_text(json.dumps({"text": DOC, "message": OTHER}) + "\n" + json.dumps({"message": OTHER}))
    assert "line 2: there is no column 'text'" in cli("summarize", "a.jsonl", fails=True).err


def test_a_reader_tells_its_columns():
    wanted = {"id": "Ticket ID", "document": "Conversation", "summary": "Agent Summary"}
    assert (
        open_source(write("a.csv", TICKETS), {"document_field": "conversation", "id_field": "ticket_id"}).columns()
        == wanted
    )
    spilled = Given([dict(zip(*TICKETS, strict=True)) | {"Query": "why"}]).spilled(Path("cache"), Fields.of_examples())
    assert open_source(spilled["train"]).columns() == wanted
    assert open_source("a.csv", {"sources_field": "Conversation"}).columns() == {"summary": "Agent Summary"}


@pytest.fixture
def archive():
    shutil.copytree(STORED, "model")
    columns = {"document": "Gespräch", "summary": "Fazit", "id": "Nr"}
    Path("model/columns.json").write_text(json.dumps(columns))
    return "model"


def test_an_archive_prefers_its_columns(cli, archive):
    def row(*arguments):
        return parse_rows(cli("summarize", *arguments, "-m", archive, "--format", "jsonl").out)[0]

    table = write("a.csv", [["Nr", "text", "Gespräch", "Fazit", "summary"], ["007", DOC, OTHER, OTHER, "No."]])
    assert (row(table)["id"], row(table)["summary"]) == ("007", OTHER)
    assert OTHER not in row(table, "--document-field", "text")["summary"]
    assert row(write("b.csv", TICKETS))["id"] == "007"
    summarizer = summkit.load(archive)
    for data in (table, pd.read_csv(table)):
        assert [each.text for each in summarizer.summarize_many(data)] == [OTHER]
        assert summkit.evaluate(summarizer, data).rouge1 == 100
    assert read_uploads([("a.csv", table.read_bytes())], "utf-8", False, 60, "page", summarizer.columns).text == OTHER


@pytest.mark.parametrize("content", ["{", "[]", '{"document": 3}'])
def test_damaged_columns_are_named(archive, content):
    Path("model/columns.json").write_text(content)
    with pytest.raises(SummkitError, match=r"columns\.json is .*damaged"):
        summkit.load(archive)
