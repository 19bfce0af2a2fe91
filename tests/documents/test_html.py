from pathlib import Path
from random import Random

import pytest

from tests.documents.reading import picked
from tests.helpers import DOC, SENTENCES, blocks

LONG = "The company said that passengers who had booked crossing {} could ask for their money back at the office."


def test_markup_gives_roles_and_footnote_links_go():
    Path("a.html").write_text(f"""<body class="has-toc"><nav>Home and away</nav><article><h1>Ferries</h1>
        <p>{DOC}<sup><a href="#n1">[1]</a></sup></p>
        <figure><figcaption>The ferry lies at the pier.</figcaption></figure>
        <pre>run<br>stop</pre><table><tr><td>Pump<td>It is new.</table><ul><li>Fares stay as they are.</ul>
        <div class="footnotes"><ol><li>At noon.</ol></div><p>{LONG.format(1)}</p></article></body>""")
    assert blocks("a.html") == [
        ("title", "Ferries"),
        ("body", DOC),
        ("caption", "The ferry lies at the pier."),
        ("code", "run\nstop"),
        ("table", "Pump"),
        ("table", "It is new."),
        ("item", "Fares stay as they are."),
        ("note", "At noon."),
        ("body", LONG.format(1)),
    ]


def test_a_table_that_lays_out_the_page_holds_its_body():
    paragraphs = [LONG.format(number) for number in range(3)]
    Path("a.html").write_text(f"<table><tr><td><a href=x>Home</a><td><p>{'<p>'.join(paragraphs)}</table>")
    assert blocks("a.html") == [("body", each) for each in paragraphs]


@pytest.mark.parametrize("count", [5, 24])
@pytest.mark.parametrize("shape", ["<div><img>{}", "<div><p>{}</p>", "<div>{}"])
def test_a_few_unclosed_tags_lose_no_paragraph(shape, count):
    paragraphs = [LONG.format(number) for number in range(count)]
    Path("a.html").write_text(f"<html><body>{''.join(map(shape.format, paragraphs))}")
    assert blocks("a.html") == [("body", each) for each in paragraphs]


@pytest.mark.parametrize("count", [2, 10, 190])
def test_text_after_unclosed_pictures_is_read(count):
    words = " ".join([DOC, LONG]).replace(".", "").lower().split()[:-9]
    paragraphs = [f"So {' '.join(Random(seed).choices(words, k=18))}." for seed in range(10)]
    marked = f"<p>{'</p><p>'.join(paragraphs[:5])}</p>{'<div><img src=a.png>' * count}{'<br><br>'.join(paragraphs[5:])}"
    Path("a.html").write_text(f"<html><body>{marked}</body></html>")
    assert blocks("a.html") == [("body", each) for each in paragraphs]


def test_markdown_has_roles():
    parts = [
        "# Ferries",
        "- [Fares](#fares)",
        DOC,
        "```\nrun\n```",
        "| a | b |\n|-|-|",
        "> [!NOTE]\n> Mind.",
        "1. One.",
    ]
    Path("a.md").write_text("\n\n".join(parts))
    assert [role for role, _ in blocks("a.md")] == "heading contents body code table table note item".split()


def test_line_breaks_and_unknown_tags_end_no_sentence_and_hidden_text_is_not_read():
    marked = DOC.replace("new one", "new<br>one").replace("Monday", "<relative-time>Monday</relative-time>")
    Path("a.html").write_text(f"<article><p>{marked}</p><p hidden>The ferry will never run again.</p></article>")
    assert picked("a.html", sentences=9) == SENTENCES


ARTICLE = "".join(f"<p>{LONG.format(number)}</p>" for number in range(5))
LINKS = "".join(f"<li><a href=x>Another story about harbour number {number}</a>" for number in range(6))


@pytest.mark.parametrize(
    ("head", "top"),
    [
        ("<title>Pier repairs</title>", "<h1>Harbour Section</h1><h2>Pier repairs</h2>"),
        ("<title>Pier repairs | Marsh Harbour Gazette</title>", "<h1>Marsh Harbour Gazette</h1><h1>Pier repairs</h1>"),
        ('<title>Gazette</title><meta property="og:title" content="Pier repairs">', ""),
    ],
    ids=range(3),
)
def test_a_page_opens_with_its_own_title_and_not_the_sites(head, top):
    Path("a.html").write_text(f"<html><head>{head}</head><body><article>{top}{ARTICLE}</article></body></html>")
    assert blocks("a.html")[:2] == [("title", "Pier repairs"), ("body", LONG.format(0))]


def test_a_sites_scraps_are_boilerplate():
    scraps = f"<h2 class=box>Most read</h2><ul>{LINKS}</ul><h3>Gallery: Piers</h3><p>© 2026 The Marsh Gazette.</p>"
    Path("a.html").write_text(f"<body><article><h1>Piers</h1>{ARTICLE}{scraps}<p>{DOC}</p></article></body>")
    kept = [text for role, text in blocks("a.html") if role != "boilerplate"]
    assert kept == ["Piers", *map(LONG.format, range(5)), DOC]


def kept_of(rest):
    Path("a.html").write_text(f"<body><article><h1>Piers</h1>{ARTICLE}{rest}</article></body>")
    return [text for role, text in blocks("a.html") if role != "boilerplate"][6:]


def test_a_sites_box_and_icons_within_the_article_are_boilerplate():
    box = "<div class=tools><h4>Type size</h4><ul><li>+<li>normal</ul></div>"
    icon = "<p><span class=icon>S</span></p>"
    assert kept_of(f"{box}{icon}<h2>Fares</h2>{icon}<p>{DOC}</p>") == ["Fares", DOC]


@pytest.mark.parametrize(
    ("heading", "frame", "count"), [("Other columns", "teaser", 1), ("What our readers say", "comment-text", 9)]
)
def test_teasers_and_comments_after_the_article_are_boilerplate(heading, frame, count):
    texts = "".join(f"<div class={frame}><p>{DOC} I said so in {1990 + n}.</p></div>" for n in range(count))
    assert kept_of(f"<div class=more><h2>{heading}</h2></div>{texts}") == []


def test_a_last_section_of_the_articles_own_stays():
    assert kept_of("<h2>Dates</h2><p class=end>The work on the pier begins in May.</p>")[0] == "Dates"


def test_a_page_in_a_filings_wrapper_is_read_under_its_headline():
    headline = "HARBOUR BOARD AGREES TO BUY THE OLD PIER"
    page = f"<HTML><HEAD><TITLE>EX-9</TITLE></HEAD><BODY><P><B>{headline}</B></P>{ARTICLE}</BODY></HTML>"
    Path("a.html").write_text(f"<DOCUMENT>\n<TYPE>EX-9\n<SEQUENCE>2\n<FILENAME>harbour-exhibit-9.htm\n<TEXT>\n{page}")
    found = blocks("a.html")
    assert found[0] == ("title", headline) and found[-5:] == [("body", LONG.format(n)) for n in range(5)]
