"""The formats that are ZIP files."""

import zipfile
from pathlib import Path

import docx
import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

import summkit
from summkit.documents import package
from summkit.runtime import console
from tests.documents.reading import picked, read, refusal
from tests.documents.test_word import CASES, SPACES, either
from tests.helpers import DOC, SENTENCES, blocks, summary_of


def write_zip(name, parts):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as file:
        for part, content in parts.items():
            file.writestr(part, content)


def test_word_styles_give_roles():
    document = docx.Document()
    document.styles.add_style("Mine", 1).base_style = document.styles["Heading 2"]
    styled = {"Title": "title", "Mine": "heading", "Caption": "caption", "List Bullet": "item", "Normal": "body"}
    for style in styled:
        document.add_paragraph(SENTENCES[0], style)
    document.add_paragraph().add_run("Typed in bold").bold = True
    for cell in document.add_table(1, 2).rows[0].cells:
        cell.text = SENTENCES[1]
    document.save("a.docx")
    assert [role for role, _ in blocks("a.docx")] == [*styled.values(), "heading", "table", "table"]


def test_bold_that_is_switched_off_makes_no_heading():
    document = docx.Document()
    document.add_paragraph().add_run("Two new pumps in service").bold = False
    document.save("a.docx")
    assert blocks("a.docx") == [("body", "Two new pumps in service")]


def test_an_odt_with_a_note_a_comment_a_list_and_a_table():
    cells = "".join(f"<table:table-cell><text:p>{text}</text:p></table:table-cell>" for text in ("Pump", "Valve"))
    odt(
        '<text:h text:outline-level="1">Ferries</text:h>'
        "<text:p>The ferry<text:s/>stopped<text:note><text:note-citation>1</text:note-citation><text:note-body>"
        "<text:p>At noon.</text:p></text:note-body></text:note> on <office:annotation><text:p>Check.</text:p>"
        "</office:annotation><text:span>Monday</text:span>.</text:p>"
        "<text:list><text:list-item><text:p>A pump had failed.</text:p></text:list-item></text:list>"
        f"<table:table><table:table-row>{cells}</table:table-row></table:table>"
    )
    assert blocks("a.odt") == [
        ("heading", "Ferries"),
        ("body", SENTENCES[0]),
        ("note", "At noon."),
        ("item", SENTENCES[1]),
        ("table", "Pump"),
        ("table", "Valve"),
    ]


def test_slides_of_bullets_get_a_summary_with_slide_numbers(cli):
    deck, bullets = (
        pptx.Presentation(),
        ["Ferry traffic up by a tenth", "Two new pumps in service", "Fares frozen until May"],
    )
    for number, bullet in enumerate(bullets):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = f"Ferry news, part {number}", bullet
        slide.notes_slide.notes_text_frame.text = "Remember to thank the crew for the ferry news."
    deck.save("a.pptx")
    sentences = summary_of(cli, "a.pptx", "--words", 100)["sentences"]
    assert [(each["text"], each["page"]) for each in sentences] == list(zip(bullets, (1, 2, 3), strict=True))
    assert read("a.pptx").title == "Ferry news, part 0"


def test_speaker_notes_and_hidden_slides_are_read_only_when_asked_for(cli):
    deck, secrets = (
        pptx.Presentation(),
        ["Our lowest acceptable price is nine pounds.", "We will leave the route in May."],
    )
    for text in ("Fares", secrets[1]):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.placeholders[1].text = text
    slide.element.set("show", "0")
    deck.slides[0].notes_slide.notes_text_frame.text = secrets[0]
    box = deck.slides[0].shapes.add_textbox(0, 0, 9, 9)
    box.text_frame.text = "A shape that is switched off."
    box.element.nvSpPr.cNvPr.set("hidden", "1")
    deck.save("a.pptx")
    assert read("a.pptx").text == "Fares"
    page = cli("summarize", "a.pptx", "--format", "html").out
    assert "Fares" in page and not any(secret in page for secret in secrets)
    assert cli("summarize", "a.pptx", "--with-notes", "--sentences", 2).out.splitlines() == secrets
    assert all(secret in summkit.read("a.pptx", with_notes=True) for secret in secrets)


BOOK = {
    "META-INF/container.xml": '<container xmlns="urn:x"><rootfile full-path="o/a.opf"/></container>',
    "o/a.opf": """<package xmlns="urn:y"><metadata><title>The ferry</title></metadata>
        <manifest><item id="b" href="a%20b.xhtml"/><item id="a" href="z.xhtml"/>
        <item id="n" href="nav.xhtml" properties="nav"/></manifest>
        <spine><itemref idref="n"/><itemref idref="a"/><itemref idref="b"/></spine></package>""",
    "o/nav.xhtml": "<html><body><p>The ferry.</p></body></html>",
    "o/z.xhtml": """<?xml version="1.0" encoding="utf-8"?><html><head><title/></head><body><h1>Café</h1>
        <p>The ferry <span epub:type="pagebreak">7</span>stopped on Monday.<a epub:type="noteref" href="#n">1</a></p>
        <aside epub:type="footnote">At noon.</aside></body></html>""",
    "o/a b.xhtml": f"<html><body><p>{SENTENCES[1]}</p></body></html>",
}


def test_an_epub_follows_its_spine():
    write_zip("a.epub", BOOK)
    roles = ["contents", "heading", "body", "note", "body"]
    assert blocks("a.epub") == list(
        zip(roles, ["The ferry.", "Café", SENTENCES[0], "At noon.", SENTENCES[1]], strict=True)
    )
    assert (read("a.epub").title, read("a.epub").is_book) == ("The ferry", True)


def test_locked_files_say_so():
    write_zip("a.epub", BOOK | {"META-INF/encryption.xml": '<e><CipherReference URI="o/z.xhtml"/></e>'})
    assert "a.epub is locked by DRM" in refusal("a.epub")
    write_zip("a.odt", {"META-INF/manifest.xml": "<manifest:encryption-data/>"})
    for name in ("a.docx", "a.pptx", "a.xlsx"):
        Path(name).write_bytes(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"))
    for name in ("a.odt", "a.docx", "a.pptx", "a.xlsx"):
        assert f"{name} is locked by a password" in refusal(name)


@pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.odt", "a.epub", "a.xlsx"])
def test_damaged_and_oversized_packages_are_named(monkeypatch, name):
    Path(name).write_bytes(b"PK\x03\x04 cut short")
    assert f"{name} is damaged" in refusal(name)
    write_zip(name, {"a.xml": f"<p>{DOC}</p>" * 100})
    assert f"{name} is damaged" in refusal(name)
    monkeypatch.setattr(package, "_SURELY_TOO_LONG", 5000)
    assert ("passes the limit" in refusal(name)) == (name != "a.xlsx")
    monkeypatch.setattr(package, "MOST_BYTES", 5000)
    assert "5,000 bytes when it is unpacked" in refusal(name)


def test_a_forms_answers_outweigh_its_one_instruction():
    document = docx.Document()
    document.add_paragraph("Please fill this in.")
    for row, sentence in zip(document.add_table(4, 2).rows, SENTENCES, strict=True):
        row.cells[0].text, row.cells[1].text = "Event", sentence
    document.save("a.docx")
    assert set(SENTENCES) <= set(picked("a.docx", words=50))


def test_the_names_under_a_title_are_never_picked():
    document = docx.Document()
    document.add_paragraph("Ferries", "Title")
    for text in ("Ada Marsh, Ben Novak and Cleo Byrne", "Harbour College, Rivertown, ada@example.org", DOC):
        document.add_paragraph(text)
    document.save("a.docx")
    assert picked("a.docx", sentences=9) == SENTENCES


def slide_with(xml, name="a.pptx"):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.element.extend(parse_xml(f"<all {SLIDE_SPACES}>{xml}</all>"))
    deck.save(name)
    return name


def shape(runs, left=0):
    frame = f'<p:spPr><a:xfrm><a:off x="{left}" y="0"/><a:ext cx="9" cy="9"/></a:xfrm></p:spPr>'
    return f"<p:sp>{frame}<p:txBody><a:p>{runs}</a:p></p:txBody></p:sp>"


def run(text, look=""):
    return f"<a:r><a:rPr>{look}</a:rPr><a:t>{text}</a:t></a:r>"


SLIDE_SPACES = f'{SPACES} {nsdecls("p")} xmlns:a14="http://schemas.microsoft.com/office/drawing/2010/main"'
FORMULA = run("It is ") + "<a14:m><m:oMath><m:r><m:t>x</m:t></m:r></m:oMath></a14:m>"
ON_SLIDES = {
    "equation in a group": (f"<p:grpSp>{either('a14', shape(FORMULA), shape(run('?')))}</p:grpSp>", "It is [equation]"),
    "equation in a cell": (
        f"<p:graphicFrame><a:tc><a:p>{either('a14', FORMULA, run('?'))}</a:p></a:tc></p:graphicFrame>",
        "It is [equation]",
    ),
    "covered cell": (f'<p:graphicFrame><a:tc hMerge="1"><a:p>{run("a")}</a:p></a:tc></p:graphicFrame>', ""),
    "private codes": (shape(run("50 \uf06dg", '<a:sym typeface="Symbol"/>')), "50 µg"),
    "symbol font": (shape(run("50 ") + run("m", '<a:latin typeface="Symbol"/>') + run("g")), "50 µg"),
    "beside the slide": (shape(run("a")) + shape(run("b"), -99) + shape(run("c"), 10**8), "a"),
}


@pytest.mark.parametrize("name", ON_SLIDES)
def test_the_text_is_what_a_slide_shows(name):
    assert read(slide_with(ON_SLIDES[name][0])).text == ON_SLIDES[name][1]


def test_the_bullets_beside_an_equation():
    assert picked(CASES / "equation.pptx", sentences=30) == ["Revenue grew by a fifth.", "Costs fell in every region."]


def test_a_slides_chart_is_read_and_its_embedded_object_is_named():
    sheet = '<p:oleObj progId="Excel.Sheet.12"/>'
    deck = pptx.Presentation(slide_with(f"<p:graphicFrame>{either('v', sheet, sheet)}</p:graphicFrame>"))
    data = CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Fares", [8, 9])
    chart = deck.slides[0].shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9, 9, data).chart
    chart.chart_title.text_frame.text = "Income"
    deck.save("a.ppsx")
    with console.collected_warnings() as warnings:
        assert blocks("a.ppsx") == [("caption", "Income"), ("table", "Fares"), ("table", "May"), ("table", "June")]
    assert len(warnings) == 1 and "an embedded Excel.Sheet.12 object." in warnings[0]


def test_slides_of_pictures_and_files_of_the_other_kind_say_so():
    assert "has pictures, but no text" in refusal(slide_with("<p:pic><a:blip/></p:pic>"))
    assert "holds no Word document" in refusal(slide_with("", "a.docx"))


ODF_SPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in (
        {"draw": "drawing", "svg": "svg-compatible"} | {each: each for each in "office text table style form".split()}
    ).items()
)
ODF_STYLES = """<office:font-face-decls><style:font-face style:name="Symbol1" svg:font-family="Symbol"/>
    </office:font-face-decls><office:styles>
    <style:style style:name="Secret" style:family="text"><style:text-properties text:display="none"/></style:style>
    <style:style style:name="Child" style:family="text" style:parent-style-name="Secret"/>
    <style:style style:name="Greek" style:family="text"><style:text-properties style:font-name="Symbol1"/></style:style>
    </office:styles>"""
OBJECT = '<draw:frame><draw:object xmlns:x="http://www.w3.org/1999/xlink" x:href="./{}"/><draw:image/></draw:frame>'


def odt(body, name="a.odt"):
    chart = "<office:chart><text:title><text:p>Income</text:p></text:title></office:chart>"
    content = f"<office:body><office:text>{body}</office:text></office:body>"
    parts = {"content.xml": content, "styles.xml": ODF_STYLES, "Chart/content.xml": chart, "Sheet/content.xml": ""}
    parts = {part: f"<office:document {ODF_SPACES}>{xml}</office:document>" for part, xml in parts.items()}
    write_zip(name, parts | {"Formula/content.xml": '<math xmlns="http://www.w3.org/1998/Math/MathML"/>'})
    return name


IN_ODT = {
    '50 <text:span text:style-name="Greek">m\uf0b1</text:span>g': "50 µ±g",
    'a<text:span text:style-name="Child">b<text:s/></text:span>c': "ac",
    "<text:ruby><text:ruby-base>東</text:ruby-base><text:ruby-text>とう</text:ruby-text></text:ruby>京": "東京",
    "On <text:placeholder>date</text:placeholder> we met.": "On […] we met.\n\ndate",
    "pas\xadsen<text:soft-page-break/>gers\n   only": "passengers only",
    'a<text:hidden-text text:is-hidden="true">b</text:hidden-text>': "a",
    'a<text:hidden-paragraph text:is-hidden="true"/>': "",
    "<text:number>1.</text:number>Ferries": "Ferries",
    f"It is {OBJECT.format('Formula')}.": "It is [equation].",
    f"It rose{OBJECT.format('Chart')}.": "It rose.\n\nIncome",
    '<f:fieldmark xmlns:f="urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0" f:type="FORMCHECKBOX">'
    '<f:param f:name="Checkbox_Checked" f:value="true"/></f:fieldmark> Yes': "☒ Yes",
    'In <draw:control text:anchor-type="as-char" draw:control="c"/>.': "In May.",
}


@pytest.mark.parametrize("content", IN_ODT, ids=range(len(IN_ODT)))
def test_the_text_is_what_an_odt_shows(content):
    forms = '<office:forms><form:form><form:text form:id="c" form:current-value="May"/></form:form></office:forms>'
    hidden = '<text:section text:display="none"><text:p>Draft</text:p></text:section>'
    with console.collected_warnings() as warnings:
        assert read(odt(f"{forms}{hidden}<text:p>{content}</text:p>", "a.ott")).text == IN_ODT[content]
    assert not warnings


def test_what_is_not_read_of_an_odt_is_named():
    assert "only what summkit doesn't read: an embedded object" in refusal(odt(OBJECT.format("Sheet")))
    assert "has pictures, but no text" in refusal(odt("<text:p><draw:frame><draw:image/></draw:frame></text:p>"))
