"""A document's title and main divisions, in model-written files of each kind."""

from pathlib import Path

import docx
import pptx
import pytest
from docx.shared import Pt

from summkit.documents.formats.office.drawings import A
from summkit.extractive.methods.coverage import Coverage
from summkit.text import Candidates
from summkit.text.splitting.rules import RuleSplitter
from summkit.text.structure.outline import prose_candidates
from summkit.text.structure.sections import sections
from summkit.text.structure.titles import title_of
from tests.documents.reading import read
from tests.documents.test_pdf import FIRST, SECOND, Pages, wrap
from tests.helpers import blocks

NAMES = ["Piers", "Pumps", "Fares"]


def outlined(name):
    return prose_candidates(Candidates.split(read(name), RuleSplitter()), True, True)


def headings(name, most=12):
    return [each.heading for each in sections(outlined(name), most)]


def prose(n):
    return f"{FIRST} {SECOND}".replace(".", f" in year {n}.")


def text_with(lines, name="a.txt"):
    Path(name).write_text("".join(f"{line}\n\n{prose(n)}\n\n" for n, line in enumerate(lines)))
    return name


@pytest.mark.parametrize(
    ("name", "top", "lower"),
    [
        ("a.md", "## {}", "### {}"),
        ("a.txt", "## {}", "### {}"),
        ("a.txt", "{}\n==========", "{}\n----------"),
        ("a.rst", "{}\n==========", "{}\n----------"),
        ("a.tex", "\\section{{{}}}", "\\subsection{{{}}}"),
    ],
)
def test_the_outer_headings_are_the_sections(name, top, lower):
    lines = [line for each in NAMES for line in (top.format(each), lower.format(f"Old {each}"))]
    assert headings(text_with(lines, name)) == NAMES


@pytest.mark.parametrize("number", ["{n}.", "{roman}.", "Chapter {n}:", "Article {roman}.", "第{n}章"])
def test_numbers_tell_the_level_where_nothing_else_does(number):
    own = [f"{number.format(n=n, roman='I' * n)} {each}" for n, each in enumerate(NAMES, start=1)]
    lines = [line for n, each in enumerate(own, start=1) for line in (each, f"{n}.1 Costs of year {n}")]
    assert headings(text_with(lines)) == own


def test_a_chapter_takes_the_name_under_it_and_back_matter_is_left_out():
    name = text_with([*(f"Chapter {n}\n\n{each}" for n, each in enumerate(NAMES, start=1)), "Index"])
    found = sections(outlined(name), 12)
    assert [each.heading for each in found] == ["Chapter 1: Piers", "Chapter 2: Pumps", "Chapter 3: Fares"]
    assert read(name)[found[2].start : found[2].end] == f"Chapter 3\n\nFares\n\n{prose(2)}"


def test_neighbours_are_joined_and_none_is_lost():
    own = [f"Chapter {n}" for n in range(1, 61)]
    found = sections(outlined(text_with(own)), 5)
    assert len(found) == 5 and [name for each in found for name in (each.heading, *each.joined)] == own


def test_a_list_inside_an_article_divides_nothing():
    Path("a.txt").write_text(f"{prose(1)}\n\n1. Drain it.\n2. Dry it.\n3. Paint it.\n\n{prose(2)}")
    assert headings("a.txt") == [] and title_of(outlined("a.txt")) is None


def test_an_agendas_title_says_whose_it_is_and_its_items_are_its_sections():
    items = ["1. Call to order", "2. Repairs to the old pier", "3. Winter fares", "4. Adjournment"]
    document = docx.Document()
    for line in ("Harbour Board", "AGENDA", "May 5, 2026"):
        document.add_paragraph().add_run(line).font.size = Pt(24 if line == "AGENDA" else 11)
    for item in items:
        document.add_paragraph(item)
    document.save("a.docx")
    assert (read("a.docx").title, headings("a.docx")) == ("Harbour Board – AGENDA – May 5, 2026", items)


@pytest.mark.parametrize("styled", [True, False])
def test_a_word_files_cover_and_levels(styled):
    document = docx.Document()

    def typed(text, size):
        run = document.add_paragraph().add_run(text)
        run.bold, run.font.size = True, Pt(size)

    for line, size in [("County of Marsh", 14), ("Handbook for", 30), ("Ferry Crews", 30), ("Ada Marsh", 12)]:
        typed(line, size)
    for n, name in enumerate(NAMES):
        for level, line in ((1, name), (2, f"Old {name}")):
            document.add_heading(line, level) if styled else typed(line, 15 - level)
            document.add_paragraph(prose(2 * n + level))
    document.core_properties.title = "Minutes of 1999"  # A template's.
    document.save("a.docx")
    title = title_of(outlined("a.docx"))
    assert (title.text, read("a.docx")[slice(*title.span)]) == (
        "Handbook for Ferry Crews",
        "Handbook for\n\nFerry Crews",
    )
    assert headings("a.docx") == NAMES


@pytest.mark.parametrize("bookmarked", [True, False])
def test_a_pdfs_levels_come_from_its_bookmarks_or_its_type(bookmarked):
    pages = Pages()
    pages.write_lines(["A Survey of"], y=60, size=24)
    pages.write_lines(["Marsh Harbour"], y=110, size=24)
    for n, name in enumerate(NAMES):
        pages.add_page()
        if bookmarked:
            pages.start_section(name)
        for y, line, size in ((100, name, 13 if bookmarked else 16), (400, f"Old {name}", 13)):
            pages.write_lines([line], y=y + 20 * n, size=size, style="B")
            pages.write_lines(wrap(prose(y + n), 80), y=y + 20 * n + 30)
    pages.output("a.pdf")
    assert (read("a.pdf").title, read("a.pdf").is_slides) == ("A Survey of Marsh Harbour", False)
    assert headings("a.pdf") == NAMES


def test_a_pdf_of_slides():
    pages, own = Pages(), ["Piers", "Pumps", "Pumps (cont.)", "Fares", "Thank you"]
    pages.write_lines(["Harbour News"], y=300, size=40)
    for n, heading in enumerate(own * 2):
        pages.add_page("landscape")
        pages.write_lines([heading + "!" * (n > 4 and heading == "Thank you")], y=50, size=22)
        pages.write_lines([f"{'ABCDEFGHIJ'[n] * 3} ferries need more room at the quay than we had"], y=250, size=20)
    pages.output("a.pdf")
    assert read("a.pdf").is_slides and headings("a.pdf") == NAMES * 2
    assert blocks("a.pdf")[1:3] == [
        ("heading", "Piers"),
        ("item", "AAA ferries need more room at the quay than we had"),
    ]


def test_a_deck_of_text_boxes_and_one_with_parts():
    deck = pptx.Presentation()
    cover = deck.slides.add_slide(deck.slide_layouts[6])
    for top, text, size in ((10, "May 2026", 12), (200, "Harbour News", 40)):
        run = cover.shapes.add_textbox(0, Pt(top), Pt(500), Pt(50)).text_frame.paragraphs[0].add_run()
        run.text, run.font.size = text, Pt(size)
    for name in NAMES:
        deck.slides.add_slide(deck.slide_layouts[2]).shapes.title.text = name
        for age in ("Old", "New"):
            slide = deck.slides.add_slide(deck.slide_layouts[1])
            slide.shapes.title.text, slide.placeholders[1].text = f"{age} {name}", f"{age} {name} cost too much"
    deck.save("a.pptx")
    assert read("a.pptx").title == "Harbour News"
    assert headings("a.pptx", 4) == NAMES
    assert headings("a.pptx") == [f"{age} {name}" for name in NAMES for age in ("Old", "New")]


def test_a_threads_sections_are_its_mails():
    mail = "From x Mon Mar  2 09:00:00 2026\nFrom: {}\nDate: {} Mar 2026 09:15 +0100\nSubject: {}\n\n{}\n\n"
    Path("a.mbox").write_text(
        mail.format("b@x.org", 3, "Re: Pier", SECOND) + mail.format("Ada <a@x.org>", 2, "Pier", FIRST)
    )
    document = read("a.mbox")
    found = [(each.heading, *document.place(each.start, each.end)[3:]) for each in sections(outlined("a.mbox"), 12)]
    assert found == [("Pier", "Ada", "2026-03-02 09:15"), ("Re: Pier", "b@x.org", "2026-03-03 09:15")]
    dates = {each.date for each in Coverage().summarize(document, sentences=4).sentences}
    assert dates == {"2026-03-02 09:15", "2026-03-03 09:15"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", f"<title>Pier repairs | The Marsh Harbour Gazette</title><body><p>{FIRST}</p><p>{SECOND}</p>"),
        ("a.md", f'---\ntitle: "Pier repairs"\n---\n\n# Costs\n\n{FIRST}'),
        ("a.txt", f"# Pier repairs\n\n{FIRST}"),
        ("a.txt", f"MEMO\n\nTo: All crews\nSubject: Pier repairs\n\n{FIRST}"),
    ],
    ids=range(4),
)
def test_titles(name, text):
    Path(name).write_text(text)
    assert title_of(outlined(name)).text == "Pier repairs"


def test_a_page_that_is_all_preformatted_is_prose():
    typed = "\n".join(wrap(FIRST))
    Path("a.html").write_text(f"<body>Menu<pre>1. Piers\n\n{typed}\n\nMarsh       [Page 1]</pre><pre>{SECOND}</pre>")
    assert blocks("a.html") == [
        ("heading", "1. Piers"),
        ("body", FIRST),
        ("boilerplate", "Marsh       [Page 1]"),
        ("body", SECOND),
    ]


def test_a_formula_behind_its_picture_leaves_a_mark_or_its_symbol():
    formula = (
        '<span class="mwe-math-mathml-inline" style="display: none"><math alttext="{{\\displaystyle {}}}"/></span>'
    )
    symbol, fraction = formula.format("A"), formula.format("\\frac{1}{2}")
    Path("a.html").write_text(f"<body><p>{FIRST} Its area {symbol} is {fraction} of the quay.</p>")
    assert read("a.html").text.endswith("Its area A is [equation] of the quay.")


@pytest.mark.parametrize("line", ['"But the {}—"', "By Ada {}"])
def test_a_storys_short_lines_are_no_headings(line):
    assert headings(text_with(["The Pier", *map(line.format, NAMES)])) == []


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        ([("Harbour Board Schedule", 20), ("JANUARY 10", 24), ("MARCH 14", 24)], "Harbour Board Schedule"),
        ([("Pier Repairs", 20), ("By Ada Marsh", 19)], "Pier Repairs"),
        ([("Contract No.______ Pier Repair Agreement", 20)], "Pier Repair Agreement"),
    ],
    ids=["dates", "byline", "blank"],
)
def test_a_title_takes_in_no_junk(lines, title):
    pages = Pages()
    for n, (line, size) in enumerate(lines):
        pages.write_lines([line], y=60 + 70 * n, size=size)
    pages.write_lines(wrap(prose(1), 80), y=300)
    pages.output("a.pdf")
    found = title_of(outlined("a.pdf"))
    assert found.text == read("a.pdf")[slice(*found.span)] == title


def test_a_forms_label_in_the_metadata_is_no_title():
    document = docx.Document()
    document.add_table(1, 1).cell(0, 0).text = "Study Design:"
    document.add_paragraph(FIRST)
    document.core_properties.title = "Study Design"
    document.save("a.docx")
    assert read("a.docx").title is None


def test_a_name_may_open_with_a_digit_and_a_formula_is_no_section():
    own = ["1 Piers", "2 5-Ton Pumps", "3 Fares"]
    assert headings(text_with([*own[:2], "2 Φ( √", own[2]])) == own


def test_a_slides_heading_is_whole_and_its_code_is_code():
    deck = pptx.Presentation()
    for heading, text in (("Harbour News", "May"), ("Pumps cost more\nthan piers do", "void drain(int pump) {")):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = heading, text
    deck.save("a.pptx")
    assert blocks("a.pptx")[2:] == [("heading", "Pumps cost more than piers do"), ("code", "void drain(int pump) {")]


def test_a_scanned_stamp_is_no_title():
    pages = Pages()
    pages.write_lines(["2015 JA N 2 7 P H"], y=60, size=20)
    pages.write_lines(wrap(prose(1), 80))
    pages.output("a.pdf")
    assert read("a.pdf").title is None


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        (["Pier Repairs:", "Phase One", "Technical Guidance"], "Pier Repairs: Phase One – Technical Guidance"),
        (["Proposal", "to", "Marsh Harbour", "DRAFT"], "Proposal to Marsh Harbour – DRAFT"),
    ],
)
def test_each_part_of_a_title_is_whole(lines, title):
    document = docx.Document()
    for line in lines[:-1]:
        document.add_paragraph().add_run(line).bold = True
    document.add_heading(lines[-1], 0)
    document.add_paragraph(FIRST)
    document.save("a.docx")
    assert read("a.docx").title == title


def test_headings_are_found_whatever_style_their_author_took():
    document = docx.Document()
    document.styles.add_style("toc 1", 1)
    for line, style in [
        ("Piers", None),
        ("Pumps", "Heading 1"),
        ("Table 1: Costs", "Heading 1"),
        ("2.1\tFares", "toc 1"),
    ]:
        run = document.add_paragraph(style=style).add_run(line)
        run.bold, run.font.size = True, Pt(12)
        document.add_paragraph(FIRST)
    document.save("a.docx")
    found = read("a.docx")
    assert [role for role, *_ in found.blocks[::2]] == ["heading", "heading", "caption", "heading"]
    assert list(found.levels.values()) == [1, 1, 2]


def test_a_covers_heading_outranks_its_subtitle_and_lines_wrapped_by_hand_are_joined():
    deck, title = pptx.Presentation(), "What the old pier costs"
    cover, slide = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (0, 1))
    cover.shapes.title.text, cover.placeholders[1].text = title, "Authors:\nAda Marsh, Harbour Board"
    cover.shapes.title.element.ph.set("type", "title")
    lines = ["Fähren, Schlepper, Boote etc. müssen", "bestimmte Grenzwerte einhalten"]
    slide.shapes.title.text, slide.placeholders[1].text = "Regeln", "\n".join(lines)
    for each in slide.placeholders[1].text_frame.paragraphs:
        (settings := each._p.get_or_add_pPr()).append(settings.makeelement(f"{A}buNone"))
    deck.save("a.pptx")
    assert read("a.pptx").title == title
    assert blocks("a.pptx")[-1] == ("item", " ".join(lines))
