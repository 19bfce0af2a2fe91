from pathlib import Path

import pytest
from lxml import html

import summkit
from summkit.api.report.summary_page import render
from summkit.api.report.summary_text import as_text
from summkit.documents.example import Example
from summkit.summarizer import Summary
from summkit.testing import write_tiny_backbone
from summkit.text import Request
from tests.helpers import DOC, parse_rows, write_rows

MARKUP = '<script>alert(1)</script> is "text" & {{ 7 * 7 }}. </article><img src=x onerror=alert(2)> &lt; <!-- too.'


def page(cli, rows, *options):
    cli("summarize", write_rows(Path("in.jsonl"), rows), "-o", "out.html", *options)
    return html.fromstring(Path("out.html").read_text(encoding="utf-8"))


def text_of(article):
    return "".join(article.xpath(".//text()[not(ancestor::sup)]"))


def test_text_stays_text(cli):
    found = page(cli, [{"id": MARKUP, "document": MARKUP}, {"id": "empty", "document": ""}])
    assert found.xpath("//h1/bdi/text()") == [MARKUP, "empty"]
    assert list(map(text_of, found.xpath("//article"))) == [MARKUP, ""]
    assert not found.xpath("//script | //link | //*[@src] | //a[not(starts-with(@href, '#'))]")
    assert found.xpath("//p[@class='warning']/text()") == ["The document is empty."]


@pytest.mark.parametrize("limit", [["--sentences", 2], ["--words", 2]])
def test_sentences_link_to_their_sources_and_back(cli, limit):
    found = page(cli, [{"document": DOC}, {"document": f"Rain fell all day on the dock.\n\n{DOC}"}], *limit)
    links = found.xpath("//ol//a")
    assert len(links) == len(found.xpath("//mark")) >= 2
    for link in links:
        (source,) = found.xpath("//mark[@id=$id]", id=link.get("href")[1:])
        assert source.text.startswith(link.text)
        assert source.getprevious()[0].get("href") == f"#{link.getparent().get('id')}"


def test_shades_follow_scores(cli):
    found = page(cli, [{"document": DOC}], "-m", "lead", "--sentences", 1)
    assert found.xpath("//article/span/@class") == ["s3", "s1", "s0"]


def test_topics_are_the_documents_own(cli, trained, planted):
    rows = parse_rows((planted / "test.jsonl").read_text())[:1]
    Path("one.txt").write_text(rows[0]["document"])
    largest = page(cli, rows, "-m", trained.folder).xpath("//*[@data-topic]")[0]
    printed = parse_rows(cli("topics", trained.folder, "--document", "one.txt", "--json").out.replace("\n", ""))[0]
    number, share = max(enumerate(printed["mixtures"][0]["mixture"]), key=lambda pair: pair[1])
    words = ", ".join(printed["topics"][number][:6])
    assert largest.get("data-topic") == str(number)
    assert largest.text_content().split() == f"{share:.0%} Topic {number}: {words}".split()


def test_the_topic_that_was_followed_is_listed_however_small(cli, trained, planted, monkeypatch):
    monkeypatch.setattr("summkit.api.report.summary_page.TOPICS_SHOWN", 1)
    rows = parse_rows((planted / "test.jsonl").read_text())[:1]
    (largest,) = page(cli, rows, "-m", trained.folder).xpath("//@data-topic")
    other = "1" if largest == "0" else "0"
    found = page(cli, rows, "-m", trained.folder, "--topic", other)
    assert found.xpath("//@data-topic") == [largest, other]
    assert found.xpath("//*[@class='topic followed']/@data-topic") == [other]


def test_an_abstract_links_to_its_support(cli):
    backbone, text = write_tiny_backbone(Path("backbone")), "The ferry dock. The apple cider."
    found = page(cli, [{"document": text}], "-m", backbone)
    summary = summkit.load(backbone).summarize(text)
    assert set(found.xpath("//mark/text()")) == {text[each.start : each.end] for each in summary.sentences}
    assert text_of(found.xpath("//article")[0]) == text


def test_text_and_page_say_that_a_focus_has_no_answer_and_how_it_was_ranked(capsys):
    rows = [Example(name, "The pump failed.", request=Request("Who <b>paid</b>?")) for name in ("a", "b")]
    declined = Summary([], focus=rows[0].request.focus, answered=False, ranked_by="meaning and words")
    answers = [(row, [declined]) for row in rows]
    said = "The document doesn't answer this: Who <b>paid</b>?\n"
    assert "".join(as_text(answers, with_ids=True, by_topic=False)) == f"== a ==\n{said}\n== b ==\n{said}"
    assert capsys.readouterr().err == "Ranked by meaning and words.\n"
    page = html.fromstring("".join(render(summkit.load(), "coverage", answers[:1])))
    shown = [page.find_class(name)[0].text_content() for name in ("about", "ranking", "unanswered")]
    assert shown == ["Focus: Who <b>paid</b>?", "Ranked by meaning and words", "The document doesn't answer this."]
