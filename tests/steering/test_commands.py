"""The flags, and what each format shows of them."""

import json
from pathlib import Path

import pytest
from lxml import html

from tests.helpers import parse_rows, with_close_scores, write_rows
from tests.report.test_summary_page import MARKUP
from tests.steering.test_focus import REPORT, SUBJECTS
from tests.steering.test_topics import mixed, theme_of

ROWS = [{"document": REPORT, "query": subject, "summary": " ".join(each)} for subject, each in SUBJECTS.items()]
TWO_THEMES = f"{mixed(['harbour'], each=6)} {mixed(['orchard'])}"


def test_each_row_has_its_own_focus(cli):
    flat = REPORT.replace("\n", " ")
    Path("in.csv").write_text(f"Text;My Question\n{flat};otters\n{flat}; \n{flat};funding\n")
    out = cli("summarize", "in.csv", "--focus-field", "my question", "--sentences", 1, "--format", "jsonl").out
    first, empty, last = parse_rows(out)
    assert first["summary"] in SUBJECTS["otters"] and last["summary"] in SUBJECTS["funding"]
    assert [first["focus"], last["focus"]] == ["otters", "funding"] and "focus" not in empty
    assert "focus is empty" in empty["warnings"][0]


def test_a_query_column_counts_only_when_it_is_named(cli):
    def scores(rows, *options):
        return json.loads(cli("evaluate", "coverage", write_rows(Path("in.jsonl"), rows), "--json", *options).out)

    plain = scores([{key: value for key, value in row.items() if key != "query"} for row in ROWS])
    assert scores(ROWS) == plain == scores([row | {"query": {"sql": 1}} for row in ROWS])
    focused = scores(ROWS, "--focus-field", "query")
    assert focused["rouge2"] > plain["rouge2"] + 30 and focused["settings"]["focus_field"] == "query"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["in.jsonl", "--focus", ""], "The focus is empty. Name a subject"),
        (["in.jsonl", "--focus", "a", "--focus-field", "query"], "only one of"),
        (["in.jsonl", "--focus-field", "quest"], "there is no column 'quest'"),
        (["in.jsonl", "--focus-field", ""], "Name the column"),
        (["in.txt", "--focus-field", "query"], "is no table. Use --focus"),
        (["in.txt", "--topic", 1], "train the experiment 'steered'"),
        (["in.txt", "--by-topic", 2], "has no topics"),
    ],
)
def test_a_mistake_says_what_to_do(cli, options, said):
    write_rows(Path("in.jsonl"), ROWS)
    Path("in.txt").write_text(REPORT)
    assert said in cli("summarize", *options, "-o", "out.jsonl", fails=True).err
    assert not list(Path().glob("out.*"))


def test_every_format_heads_each_summary_with_its_topic(cli, steered):
    listed = json.loads(cli("topics", steered, "--json", "--limit", 2).out)["topics"]
    command = ["summarize", write_rows(Path("in.jsonl"), [{"document": TWO_THEMES}] * 2), "-m", steered]
    rows = parse_rows(cli(*command, "--by-topic", 2, "--format", "jsonl").out)
    assert [(row["id"], theme_of(row["summary"].split())) for row in rows] == [
        (id, theme) for id in "12" for theme in ("harbour", "orchard")
    ]
    assert all(row["topic_words"] == listed[row["topic"]][:6] for row in rows)
    alone = parse_rows(cli(*command, "--topic", rows[1]["topic"], "--sentences", 2, "--format", "jsonl").out)
    assert alone == with_close_scores(rows[1::2])

    headings = [f"Topic {row['topic']}: {', '.join(row['topic_words'])}" for row in rows[:2]]
    both = "\n".join(f"{heading}\n{row['summary']}\n" for heading, row in zip(headings, rows, strict=False))
    assert cli(*command, "--by-topic", 2).out == f"== 1 ==\n{both}\n== 2 ==\n{both}"

    first, _ = html.fromstring(cli(*command, "--by-topic", 2, "--format", "html").out).xpath("//section")
    assert first.xpath(".//h2/text()")[:2] == headings
    assert [each.text for each in first.xpath(".//ol//a")] == [s["text"] for row in rows[:2] for s in row["sentences"]]
    for link in first.xpath(".//ol//a"):
        (source,) = first.xpath(".//mark[@id=$id]", id=link.get("href")[1:])
        assert source.text == link.text and source.getprevious()[0].get("href") == f"#{link.getparent().get('id')}"


def test_the_page_shows_a_focus_as_text(cli):
    page = html.fromstring(cli("summarize", "--focus", MARKUP, "--format", "html", stdin=REPORT.encode()).out)
    assert page.xpath("string(//h2)") == f"Focus: {MARKUP}" and not page.xpath("//script | //img")


def test_evaluate_scores_a_documents_topics_together(cli, steered):
    keys = " ".join(f"{each}." for each in TWO_THEMES.split(". ") if each.startswith("Notably"))
    data = write_rows(Path("in.jsonl"), [{"document": TWO_THEMES, "summary": keys}])
    report = json.loads(cli("evaluate", steered, data, "--by-topic", 2, "--json", "--predictions", "out.jsonl").out)
    (row,) = parse_rows(Path("out.jsonl").read_text())
    assert len(row["sentences"]) == 4 and report["rouge1"] == pytest.approx(100 * 8 / 9, abs=0.01)


def test_resuming_keeps_only_rows_of_the_same_request(cli, steered):
    command = ["summarize", write_rows(Path("in.jsonl"), ROWS), "-o", "out.jsonl", "--resume"]
    cli(*command, "--focus-field", "query")
    write_rows(Path("in.jsonl"), [*ROWS[:2], ROWS[2] | {"query": "taxes"}])
    assert "Kept 2 finished row(s), and summarized 1" in cli(*command, "--focus-field", "query").err
    assert "Kept 0" in cli(*command).err
    write_rows(Path("in.jsonl"), [{"document": TWO_THEMES}])
    cli(*command, "-m", steered, "--by-topic", 2)
    assert "Kept 2 finished row(s), and summarized 0" in cli(*command, "-m", steered, "--by-topic", 2).err
