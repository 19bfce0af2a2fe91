import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest

import summkit
from tests.digests.reports import BRIDGE, OWN, REPORTS
from tests.helpers import parse_rows, write_rows
from tests.languages.samples import article

CASES = Path(__file__).parents[1] / "documents" / "cases"


@pytest.fixture
def folder():
    Path("news").mkdir()
    for name, report in zip("abcd", REPORTS, strict=True):
        Path(f"news/{name}.txt").write_text(report)
    return "news"


def test_together_names_each_sentences_file(cli, folder):
    expected = summkit.load().summarize_together(REPORTS)
    lines = [f"{each.text} [{Path('news', 'abcd'[each.source])}.txt]" for each in expected.sentences]
    assert cli("summarize", folder, "--together").out.splitlines() == lines


def test_a_row_has_its_sources_with_their_texts_and_pages(cli, folder):
    pdf = CASES / "running_head.pdf"
    options = "--together", "--sentences", 30, "--format", "jsonl", "--with-document"
    (row,) = parse_rows(cli("summarize", folder, pdf, *options).out)
    assert row["sources"][4] == str(pdf) and "Flood Wall Report" not in row["summary"]
    for each in row["sentences"]:
        assert row["documents"][each["source"]][each["start"] : each["end"]] == each["text"]
        assert ("page" in each) == (each["source"] == 4)
    assert {each["source"] for each in row["sentences"]} == set(range(5))


def test_a_broken_file_is_reported_and_the_rest_have_their_digest(cli, folder):
    Path("news/broken.txt").write_bytes(b"caf\xe9")
    result = cli("summarize", folder, "--together", "--sentences", 1, fails=True)
    assert "Harwick" in result.out and "1 of 5 files could not be read" in result.err


@pytest.mark.parametrize("write", [json.dumps, repr, " ||||| ".join, lambda texts: str(np.array(texts))])
def test_a_list_in_a_csv_cell_is_read_however_it_was_written(cli, write):
    texts = [*REPORTS[:3], REPORTS[3].replace("January", 'January\'s "quiet" weeks')]
    with Path("sets.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", "Articles"], ["007", write(texts)]])
    (row,) = parse_rows(cli("summarize", "sets.csv", "--sources-field", "articles", "--format", "jsonl").out)
    expected = summkit.load().summarize_together(texts)
    assert (row["id"], row["summary"], row["warnings"]) == ("007", expected.text, [])
    assert [each["source"] for each in row["sentences"]] == [each.source for each in expected.sentences]


def test_rows_that_are_no_lists_are_named(cli):
    write_rows(Path("sets.jsonl"), [{"all": REPORTS}, {"all": REPORTS[0]}, {"all": [1, 2]}, {"all": None}])
    result = cli("summarize", "sets.jsonl", "--sources-field", "all", fails=True)
    assert "2: Its sources are one text" in result.err and "4: The document is empty" in result.err
    assert "line 3: the sources must be a list of texts" in result.err and "[source " in result.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("summarize sets.jsonl --together --sources-field documents", "only one of --together"),
        ("summarize sets.jsonl --together --focus-field query", "has one focus"),
        ("summarize sets.jsonl --sources-field documents --document-field documents", "only one of --document-field"),
        ("evaluate lead sets.jsonl --sources-field documents --document-field documents", "only one of --document"),
        ("summarize sets.jsonl --sources-field texts", "Choose with --sources-field"),
        ("summarize news --sources-field documents", "Use --together"),
        ("evaluate lead sets.jsonl --together", "use --sources-field"),
    ],
)
def test_options_that_clash_are_refused(cli, folder, arguments, message):
    write_rows(Path("sets.jsonl"), [{"documents": REPORTS, "summary": BRIDGE[0]}])
    assert message in cli(*arguments.split(), fails=True).err


def test_evaluate_scores_each_rows_digest_and_suggests_the_option(cli):
    write_rows(Path("sets.jsonl"), [{"documents": REPORTS, "summary": BRIDGE, "query": "museum maps"}])
    options = "sets.jsonl", "--sources-field", "documents", "--sentences", 1, "--json"
    assert json.loads(cli("evaluate", "coverage", *options).out)["rouge1"] == 100
    assert json.loads(cli("evaluate", "oracle", *options).out)["rouge1"] == 100
    cli("evaluate", "coverage", *options, "--focus-field", "query", "--predictions", "out.jsonl")
    assert json.loads(Path("out.jsonl").read_text())["summary"] == OWN[3][0]
    assert "--sources-field" in cli("evaluate", "coverage", "sets.jsonl").err


def test_resuming_keeps_a_digest_until_its_sources_change(cli):
    rows = [{"id": n, "documents": REPORTS[n:]} for n in range(3)]
    command = "summarize", write_rows(Path("sets.jsonl"), rows), "--sources-field", "documents", "-o", "out.jsonl"
    cli(*command)
    write_rows(Path("sets.jsonl"), [*rows[:2], {"id": 2, "documents": REPORTS[:2]}])
    assert "Kept 2 finished row(s), and summarized 1." in cli(*command, "--resume").err


def test_the_page_has_the_sources_side_by_side_and_links_to_them(cli, folder):
    Path("news/<b>.txt").write_text(f"<script>alert(1)</script> is only text here. {BRIDGE[0]}")
    page = cli("summarize", folder, "--together", "--sentences", 5, "--format", "html").out
    assert page.count("<article") == 5 and "<script" not in page and "&lt;b&gt;.txt" in page
    links = re.findall(r'<a href="#(d1-in\d+at\d+)"[^>]*>([^<]+)</a>', page)
    assert len(links) == 5 and all(re.search(f'<mark id="{to}"[^>]*>{re.escape(text)}<', page) for to, text in links)


@pytest.mark.parametrize("code", ["ar", "ur", "he"])
def test_right_to_left_text_is_drawn_so_though_it_opens_with_a_latin_name(cli, code):
    Path("text.txt").write_text(f"BBC {article(code)}", encoding="utf-8")
    page = cli("summarize", "text.txt", "-m", "lead", "--format", "html").out
    assert f'<article dir="rtl" lang="{code}">' in page and f'<ol start="1" dir="rtl" lang="{code}">' in page
    assert 'dir="rtl">BBC ' in page


def test_resuming_notices_that_a_source_has_another_name(cli, folder):
    command = "summarize", folder, "--together", "-o", "out.jsonl", "--resume"
    cli(*command)
    assert "Kept 1 " in cli(*command).err
    Path("news/d.txt").rename("news/e.txt")
    assert "Kept 0 " in cli(*command).err and "e.txt" in Path("out.jsonl").read_text()


def test_a_focus_finds_a_speaker_in_any_source(cli):
    for name, speaker, own in (("a.vtt", "Alice", OWN[0]), ("b.vtt", "Bob", OWN[1])):
        Path(name).write_text(f"WEBVTT\n\n00:01.000 --> 00:04.000\n<v {speaker}>{own[0]}\n")
    for speaker, own in (("Alice", OWN[0]), ("Bob", OWN[1])):
        result = cli("summarize", "a.vtt", "b.vtt", "--together", "--focus", speaker, "--sentences", 1)
        assert result.out.startswith(f"{speaker}: {own[0]}") and "Warning" not in result.err
