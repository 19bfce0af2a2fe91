"""Small model-written files that are easy to get wrong."""

import json
from pathlib import Path

import pytest

from tests.documents.reading import picked
from tests.helpers import parse_rows, summary_of

CASES = Path(__file__).with_name("cases")
APPROVED = "The council approved a new flood wall on Tuesday."
RUNS = "The wall will run for three kilometres along the river and should be finished in two years."
DAMAGED = "Last year's flood damaged four hundred homes in the old town."
WORRY = "Residents worry that the building work will block the harbour road."
MONEY = "The mayor said that the money for the wall is already in the budget."
ARTICLE = [APPROVED, RUNS, DAMAGED, WORRY, MONEY]
RIGHT = {
    "running_head.pdf": [
        "The council approved a new flood wall on Tuesday after a long debate.",
        "The wall will run for three kilometres along the river and it should be finished within two years.",
        "The last flood damaged four hundred homes in the old town, and the people who live there have asked the "
        "council for a flood wall ever since.",
        "The money is already in the budget.",
    ],
    "toc.pdf": ARTICLE,
    "columns_by_row.pdf": [
        "The council approved a new flood wall on Tuesday after a debate that lasted for most of the evening.",
        "Residents worry that the building work will block the harbour road for the whole of next summer.",
    ],
    "narrow_column.pdf": [
        "This report describes the plan for the new flood wall, what it will cost the town and when it will be built.",
        "It was written for the council by the works department, after a survey of the river bank in the spring.",
        "The council will repair the wall and install new Harbour Board pumps along the river bank.",
        "The Mayor said that the money is in the budget.",
    ],
    "talk.srt": [APPROVED, "The wall will run for three kilometres along the river.", DAMAGED],
    "reply.eml": [
        "We can’t approve the flood wall budget this month, because the survey of the river bank is not finished.",
        "Please send a new estimate by Friday.",
    ],
    "forwarded.eml": ["The plant closes on Friday and all staff move to Leeds."],
    "thai_charset.eml": ["สวัสดีครับ"],
    "mail_banner_disclaimer.eml": [
        "Your paper order will arrive on Friday instead of Wednesday because our lorry has broken down.",
        "We have taken ten percent off the invoice for the delay.",
        "Someone must be at the loading bay before nine to sign for the paper.",
    ],
    "outlook_reply_danish.eml": [
        "Reparationen af elevatoren er flyttet til torsdag, fordi den nye motor kom for sent.",
        "Elevatoren er ude af drift fra otte til seksten.",
        "Giv venligst beboerne på de øverste etager besked i dag.",
    ],
    "bus_delays.ipynb": [
        "This notebook studies delays on the town's twelve bus routes during one winter.",
        "Buses were late on one trip in five, and most delays began at the river bridge.",
        "Routes that avoid the bridge were late half as often as the other routes.",
        "A bus lane on the bridge would remove about a third of all delays.",
    ],
    "myst_admonitions.md": [
        "The archive is backed up every night to a second building, as the site plan shows.",
        "A backup of the archive is deleted after thirty days, so ask for a restore within a month.",
        "Restoring the whole archive from a backup takes about six hours.",
        "Staff can restore a single file themselves from the web page.",
    ],
    "sphinx_guide.rst": [
        "The LabelPrinter prints a shelf label for every product whose price has changed.",
        "Labels are printed overnight, as the schedule explains.",
        "A label is printed again if the printer runs out of paper.",
        "Staff can print a single label from the stock page at any time.",
    ],
    "paper.tex": ARTICLE,
    "code.md": ["Running wall plan --cheap will print only the cheapest plan for the flood wall."],
    "boiler.txt": ARTICLE,
    "cite.txt": [
        "The wall was approved in March.[1]",
        "It runs along the river.[2][3]",
        "Floods hit the town twice.4",
        "Work starts in autumn.",
    ],
}


@pytest.mark.parametrize("name", RIGHT)
def test_every_sentence_and_no_other(name):
    assert picked(CASES / name, sentences=99) == RIGHT[name]
    for length in ({"sentences": 1}, {"words": 30}, {}):
        assert set(picked(CASES / name, **length)) <= set(RIGHT[name])


@pytest.mark.parametrize("name", {Path(name).suffix: name for name in RIGHT}.values())
def test_standard_input_is_read_as_the_file_is(cli, name):
    piped = summary_of(cli, "--input-format", Path(name).suffix[1:].upper(), stdin=(CASES / name).read_bytes())
    assert piped == summary_of(cli, CASES / name) | {"id": "stdin"}


def test_a_format_must_be_known_and_is_only_for_standard_input(cli):
    assert "is not one of txt," in cli("summarize", "--input-format", "word", fails=True).err
    assert "for standard input" in cli("summarize", CASES / "cite.txt", "--input-format", "pdf", fails=True).err
    assert summary_of(cli, "--sentences", 9, stdin=(CASES / "toc.pdf").read_bytes())["summary"].startswith(APPROVED)
    assert "stdin.pdf is damaged" in cli("summarize", "--input-format", "pdf", stdin=b"Text.", fails=True).err


def test_pages_and_what_was_not_picked_are_shown(cli):
    row = summary_of(cli, CASES / "running_head.pdf", "--sentences", 9)
    assert [each["page"] for each in row["sentences"]] == [1, 1, 2, 3]
    assert row["document"].count("Flood Wall Report 2026") == 3
    page = cli("summarize", CASES / "running_head.pdf", "--sentences", 9, "--format", "html").out
    assert '<span class="place" dir="auto">page 3</span>' in page
    assert '<span class="aside" title="boilerplate">Page 2 of 3</span>' in page


def test_plain_text_has_no_places(cli):
    assert summary_of(cli, CASES / "cite.txt")["sentences"][0].keys() == {"text", "start", "end", "score"}


def test_a_workbook_is_a_table(cli):
    table = CASES / "table.xlsx"
    (row,) = parse_rows(cli("summarize", table, "--sentences", 1, "--format", "jsonl").out)
    assert (row["id"], row["summary"]) == ("a1", "The council approved a flood wall.")
    assert json.loads(cli("score", table, table, "--json").out)["rouge1"] == 100


@pytest.mark.parametrize("end", [b"\r", b"\r\n", b"  \n"])
@pytest.mark.parametrize("name", [name for name in RIGHT if not name.endswith((".pdf", "cite.txt", "code.md"))])
def test_other_line_ends_change_nothing(name, end):
    Path(name).write_bytes((CASES / name).read_bytes().replace(b"\r", b"").replace(b"\n", end))
    assert picked(name, sentences=99) == RIGHT[name]
