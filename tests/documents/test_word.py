"""What Word shows of each part of its format. The samples are model-written."""

import io
import zipfile
from pathlib import Path

import pptx
import pytest
from pptx.enum.shapes import PROG_ID

from summkit.documents.formats.office import parts
from summkit.runtime import console
from tests.documents.reading import picked, read, refusal
from tests.helpers import blocks

CASES = Path(__file__).with_name("cases")
OPEN_XML = "http://schemas.openxmlformats.org"
SPACES = f"""xmlns:w="{OPEN_XML}/wordprocessingml/2006/main" xmlns:r="{OPEN_XML}/officeDocument/2006/relationships"
    xmlns:m="{OPEN_XML}/officeDocument/2006/math" xmlns:mc="{OPEN_XML}/markup-compatibility/2006"
    xmlns:a="{OPEN_XML}/drawingml/2006/main" xmlns:c="{OPEN_XML}/drawingml/2006/chart"
    xmlns:dgm="{OPEN_XML}/drawingml/2006/diagram" xmlns:wp="{OPEN_XML}/drawingml/2006/wordprocessingDrawing"
    xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office" xmlns:x="urn:unknown"
    xmlns:se="http://schemas.microsoft.com/office/word/2015/wordml/symex" """
STYLES = f"""<w:styles {SPACES}><w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
    <w:style w:styleId="Child"><w:basedOn w:val="Secret"/></w:style>
    <w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
    <w:style w:styleId="Greek"><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr></w:style>
    <w:style w:styleId="Platzhalter"><w:name w:val="Placeholder Text"/></w:style></w:styles>"""


def word(body, **linked):
    """A document's bytes. A keyword is a link's id and kind, with its part's content, or type and content."""
    linked = {"styles": STYLES} | linked
    linked = {name: each if isinstance(each, tuple) else ("application/xml", each) for name, each in linked.items()}

    def links(targets):
        kind = f"{OPEN_XML}/officeDocument/2006/relationships"
        entries = (f'<Relationship Id="{name}" Type="{kind}/{name}" Target="{to}"/>' for name, to in targets.items())
        return f'<Relationships xmlns="{OPEN_XML}/package/2006/relationships">{"".join(entries)}</Relationships>'

    types = "".join(f'<Override PartName="/word/{name}.xml" ContentType="{it[0]}"/>' for name, it in linked.items())
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("[Content_Types].xml", f'<Types xmlns="{OPEN_XML}/package/2006/content-types">{types}</Types>')
        file.writestr("_rels/.rels", links({"officeDocument": "/word/document.xml"}))
        file.writestr("word/_rels/document.xml.rels", links({name: f"{name}.xml" for name in linked}))
        file.writestr("word/document.xml", f"<w:document {SPACES}><w:body>{body}</w:body></w:document>")
        for name, (_, part) in linked.items():
            file.writestr(f"word/{name}.xml", part)
    return content.getvalue()


def saved(body, name="a.docx", **linked):
    Path(name).write_bytes(word(body, **linked))
    return name


def r(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr>{text if text.startswith('<') else f'<w:t>{text}</w:t>'}</w:r>"


def p(*runs, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(each if each.startswith('<') else r(each) for each in runs)}</w:p>"


def field(instruction, result=None, form=""):
    begin = r(f'<w:fldChar w:fldCharType="begin">{form and f"<w:ffData>{form}</w:ffData>"}</w:fldChar>')
    code = instruction if instruction.startswith("<") else r(f"<w:instrText>{instruction}</w:instrText>")
    shown = "" if result is None else r('<w:fldChar w:fldCharType="separate"/>') + r(result)
    return begin + code + shown + r('<w:fldChar w:fldCharType="end"/>')


def control(content, settings="<w:showingPlcHdr/>"):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def either(needs, choice, fallback):
    ways = f'<mc:Choice Requires="{needs}">{choice}</mc:Choice><mc:Fallback>{fallback}</mc:Fallback>'
    return f"<mc:AlternateContent>{ways}</mc:AlternateContent>"


def box(text):
    return f"<w:pict><v:shape><v:textbox><w:txbxContent>{p(text)}</w:txbxContent></v:textbox></v:shape></w:pict>"


def embedded(program):
    return r(f'<w:object><v:shape><v:imagedata/></v:shape><o:OLEObject ProgID="{program}"/></w:object>')


def default(text):
    return f'<w:textInput><w:default w:val="{text}"/></w:textInput>'


ENTRIES = '<w:listEntry w:val="Choose one"/><w:listEntry w:val="May"/>'
SHOWN = {
    "symbol": (p("5 ", r('<w:sym w:font="Symbol" w:char="F0B3"/><w:sym w:font="Symbol" w:char="0061"/>')), "5 ≥α"),
    "symbol font": (p(r("D\uf0b0–", '<w:rFonts w:ascii="Symbol"/>'), r("C", '<w:rFonts w:cs="Symbol"/>')), "Δ°–C"),
    "symbol style": (p(r("b", '<w:rStyle w:val="Greek"/>'), "-blocker"), "β-blocker"),
    "dingbats": (p(r("ü\uf0e0\x9f\u0178", '<w:rFonts w:ascii="Wingdings"/>')), "✓→••"),
    "symbol of a usual font": (p(r('<w:sym w:font="Arial" w:char="2264"/>')), "≤"),
    "symbol field": (p("12", field(r'SYMBOL 177 \f "Symbol" \s 10'), "3"), "12±3"),
    "emoji": (p(r(either("se", '<se:symEx se:char="1F60A"/>', "<w:t>😊</w:t>"))), "😊"),
    "unknown alternative": (either("x", p("New"), p("Old")), "Old"),
    "hyphens": (p("pas", r("<w:softHyphen/>"), "sen\xadger", r("<w:noBreakHyphen/>"), "only"), "passenger-only"),
    "page break": (p("ten", r('<w:br w:type="page"/>'), "days"), "ten\ndays"),
    "column break": (p("ten", r('<w:br w:type="column"/>'), "days"), "ten\ndays"),
    "ruby": (p(r(f"<w:ruby><w:rt>{r('とう')}</w:rt><w:rubyBase>{r('東')}</w:rubyBase></w:ruby>"), "京"), "東京"),
    "ruby field": (p(field(r'EQ \* jc2 \* "Font:MS Mincho" \o\ad(\s\up 9(とう),東)'), "京"), "東京"),
    "deleted marks": (p("a ", settings="<w:rPr><w:del/></w:rPr>") * 2 + p("b") + p("c"), "a a b\n\nc"),
    "moved mark": (p("a ", settings="<w:rPr><w:moveFrom/></w:rPr>") + p("b"), "a b"),
    "hidden mark": (p("a ", settings="<w:rPr><w:vanish/></w:rPr>") + p("b"), "a b"),
    "run-in heading": (p("a", settings="<w:rPr><w:vanish/><w:specVanish/></w:rPr>") + p("b"), "a\n\nb"),
    "last mark deleted": (p("a", settings="<w:rPr><w:del/></w:rPr>"), "a"),
    "deleted row": (
        f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{p('a')}</w:tc></w:tr><w:tr><w:tc>{p('b')}</w:tc></w:tr></w:tbl>",
        "b",
    ),
    "hidden": (p("a", r("b", "<w:vanish/>")), "a"),
    "hidden by a style": (p("a", r("b", '<w:rStyle w:val="Child"/>'), r("c", '<w:rStyle w:val="Loop"/>')), "ac"),
    "shown despite a style": (p("a", r("b", '<w:vanish w:val="0"/>'), settings='<w:pStyle w:val="Child"/>'), "b"),
    "wrappers": (p(f"<w:smartTag>{r('a')}</w:smartTag><w:customXml><w:dir>{r('b')}</w:dir></w:customXml>"), "ab"),
    "simple field": (p(f'<w:fldSimple w:instr="PAGE">{r("7")}</w:fldSimple>'), "7"),
    "field in an instruction": (p(field(field("MERGEFIELD Sex", "F"), "Madam")), "Madam"),
    "unended field": (p("a", r('<w:fldChar w:fldCharType="begin"/>')) + p("b"), "a\n\nb"),
    "check boxes": (
        p(*(field("FORMCHECKBOX", form=f"<w:checkBox>{each}</w:checkBox>") for each in ("", "<w:checked/>"))),
        "☐☒",
    ),
    "menu": (p(field("FORMDROPDOWN", form=f'<w:ddList><w:result w:val="1"/>{ENTRIES}</w:ddList>')), "May"),
    "default answer": (p("In ", field("FORMTEXT", "30", default("30")), " days"), "In 30 days"),
    "text box": (p("a", r(either("v", box("b"), box("b"))), "c"), "ac\n\nb"),
    "hidden text box": (p("a", r(box("b").replace("<v:shape>", '<v:shape style="visibility:hidden">'))), "a"),
    "word art": (p(r('<w:pict><v:shape><v:textpath string="Sale"/></v:shape></w:pict>')), "Sale"),
    "equation": (p("It is ", "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>"), "It is [equation]"),
    "old equation": (p("It is ", embedded("Equation.3")), "It is [equation]"),
    "deleted equation": (p("a", "<m:oMath><w:del><m:r><m:t>x</m:t></m:r></w:del></m:oMath>"), "a"),
    "picture": (p("a", embedded("PBrush")), "a"),
}


@pytest.mark.parametrize("name", SHOWN)
def test_the_text_is_what_word_shows(name):
    with console.collected_warnings() as warnings:
        assert read(saved(SHOWN[name][0])).text == SHOWN[name][1]
    assert not warnings


@pytest.mark.parametrize(
    ("name", "sentences"),
    {
        "symbols.docx": ["Give 50 µg a day, stored at −20 C, with a mean of 12±3."],
        "embedded_chunk.docx": ["This is the cover page.", "The whole report is here."],
        "tracked_changes.docx": [
            "The hirer must pay a deposit of eighty pounds before using the village hall.",
            "The deposit is returned to the hirer within ten days if the hall is undamaged.",
            "The hall must be swept and locked by midnight.",
        ],
        "content_controls.docx": [
            "The project has planted 640 trees along the eastern river bank since the grant was awarded.",
            "Floods in February washed away ninety of the young trees.",
            "Volunteers will replace the lost trees in November and fence the bank.",
        ],
    }.items(),
)
def test_the_cases(name, sentences):
    assert picked(CASES / name, sentences=30) == sentences


def test_a_page_break_ends_no_sentence():
    body = p("The deposit is sent to", r('<w:br w:type="page"/>'), "London within ten days.")
    assert picked(saved(body), sentences=9) == ["The deposit is sent to London within ten days."]


PROMPT = "Enter the date"
UNFILLED = [
    control(r(PROMPT)),
    r(PROMPT, '<w:rStyle w:val="Platzhalter"/>'),
    field("FORMTEXT", PROMPT, default(PROMPT)),
    field("FORMDROPDOWN", form=f'<w:ddList><w:listEntry w:val="{PROMPT}"/></w:ddList>'),
    field(f"MACROBUTTON NoMacro {PROMPT}"),
]


@pytest.mark.parametrize("unfilled", UNFILLED, ids=range(len(UNFILLED)))
def test_a_prompt_is_shown_apart_and_never_picked(unfilled):
    assert blocks(saved(p("We met on ", unfilled, " at noon."))) == [
        ("body", "We met on […] at noon."),
        ("boilerplate", PROMPT),
    ]
    assert blocks(saved(p("We met. ", unfilled, " We left. ", unfilled)))[0] == ("body", "We met. We left.")


def test_a_cell_or_a_row_may_be_a_prompt():
    cell = f"<w:tc>{p(PROMPT)}</w:tc>"
    table = f"<w:tbl><w:tr>{control(cell)}</w:tr>{control(f'<w:tr>{cell}</w:tr>')}</w:tbl>"
    assert blocks(saved(table)) == [("boilerplate", PROMPT)] * 2


def test_a_control_that_a_program_filled_is_read_though_its_mark_is_left():
    entry = f'<w:docPartPr><w:name w:val="Date"/></w:docPartPr><w:docPartBody>{p(PROMPT)}</w:docPartBody>'
    glossary = (
        f"<w:glossaryDocument {SPACES}><w:docParts><w:docPart>{entry}</w:docPart></w:docParts></w:glossaryDocument>"
    )
    settings = '<w:placeholder><w:docPart w:val="Date"/></w:placeholder><w:showingPlcHdr/>'
    body = "".join(control(p(r(text, '<w:rStyle w:val="Platzhalter"/>')), settings) for text in (PROMPT, "We met."))
    assert blocks(saved(body, glossaryDocument=glossary)) == [("boilerplate", PROMPT), ("body", "We met.")]


def test_notes_follow_their_paragraph_unless_their_mark_is_deleted():
    notes = {
        f"{kind}s": f"<w:{kind}s {SPACES}>"
        + "".join(f'<w:{kind} w:id="{n}">{p(r(f"<w:{kind}Ref/>"), f"{kind} {n}")}</w:{kind}>' for n in (1, 2))
        + f"</w:{kind}s>"
        for kind in ("footnote", "endnote")
    }
    marks = r('<w:footnoteReference w:id="2"/><w:endnoteReference w:id="1"/>')
    deleted = r('<w:footnoteReference w:id="1"/>')
    assert blocks(saved(p("We met", marks, f"<w:del>{deleted}</w:del>", " today.") + p("We left."), **notes)) == [
        ("body", "We met today."),
        ("note", "footnote 2"),
        ("note", "endnote 1"),
        ("body", "We left."),
    ]


def test_smart_art_and_a_charts_words():
    def drawn(text):
        return f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p>"

    series = "<c:tx><c:v>Fares</c:v></c:tx><c:cat><c:pt><c:v>May</c:v></c:pt></c:cat><c:val><c:v>9</c:v></c:val>"
    chart = f"<c:chartSpace {SPACES}><c:title>{drawn('Income')}</c:title><c:ser>{series}</c:ser></c:chartSpace>"
    body = p(r('<w:drawing><c:chart r:id="chart"/></w:drawing><w:drawing><dgm:relIds r:dm="data"/></w:drawing>'))
    name = saved(body, chart=chart, data=f"<dgm:dataModel {SPACES}><dgm:t>{drawn('Plan')}</dgm:t></dgm:dataModel>")
    assert blocks(name) == [("caption", "Income"), ("table", "Fares"), ("table", "May"), ("item", "Plan")]


CHUNK = '<w:altChunk r:id="aFChunk"/>'
ARCHIVE = """MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b
Content-Type: text/html; charset=windows-1252\nContent-Transfer-Encoding: quoted-printable\n
<p>The caf=E9 sh=\nut.</p><p>We left.</p>\n--b--\n"""
CHUNKS = {
    "html": ("text/html", "<html><title>Draft</title><p>The caf&eacute; shut.</p><p>We left.</p></html>"),
    "html in UTF-16": ("application/xhtml+xml", "<p>The café shut.</p><p>We left.</p>".encode("utf-16")),
    "web archive": ("message/rfc822", ARCHIVE),
    "text": ("text/plain", "The café shut.\r\nWe left.".encode("cp1252")),
    "word": ("application/xml", word(p("The café shut.") + CHUNK, aFChunk=("text/plain", "We left."))),
}


@pytest.mark.parametrize("kind", CHUNKS)
def test_an_embedded_file_is_read_in_its_place(kind):
    texts = ["We met.", "The café shut.", "We left.", "We slept."]
    assert blocks(saved(p(texts[0]) + CHUNK + p(texts[-1]), aFChunk=CHUNKS[kind])) == [("body", each) for each in texts]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (CHUNK, "an embedded document (application/rtf)"),
        (p(embedded("Excel.Sheet.12")) * 2, "an embedded Excel.Sheet.12 object (2 times)"),
        ('<w:altChunk r:id="lost"/>', "a link to a missing part"),
        (p("<w:subDoc/>"), "a link to a subdocument"),
    ],
    ids=range(4),
)
def test_what_is_not_read_is_named(body, named):
    chunk = ("application/rtf", r"{\rtf1 We left.}")
    with console.collected_warnings() as warnings:
        assert read(saved(p("We met.") + body, aFChunk=chunk)).text == "We met."
    assert len(warnings) == 1 and named in warnings[0] and warnings[0].startswith("a.docx")
    assert named in refusal(saved(body, aFChunk=chunk))


def test_a_file_of_pictures_is_not_called_empty():
    assert read(saved(p())).text == ""
    assert "a.docx has pictures, but no text" in refusal(saved(p(r("<w:drawing><a:blip/></w:drawing>"))))


def test_a_part_that_is_embedded_again_and_again_passes_a_limit(monkeypatch):
    monkeypatch.setattr(parts, "_MORE_BYTES", 0)
    chunk = ("text/plain", " " * 20_000 + "We met.")
    assert read(saved(CHUNK, aFChunk=chunk)).text == "We met."
    assert "passes the limit" in refusal(saved(CHUNK * 100, aFChunk=chunk))


@pytest.mark.parametrize("name", ["a.docm", "a.dotx", "a.dotm"])
def test_templates_and_files_with_macros(name):
    assert read(saved(p("We met."), name)).text == "We met."


@pytest.mark.parametrize("aspect", ["Content", "Icon"])
def test_an_embedded_document_is_read_where_its_page_shows(aspect):
    shown = f'<w:object><o:OLEObject ProgID="Word.Document.12" DrawAspect="{aspect}" r:id="package"/></w:object>'
    with console.collected_warnings() as warnings:
        found = blocks(saved(p("It rained.", r(shown)), package=("application/zip", word(p("It snowed.")))))
    assert [text for _, text in found] == ["It rained.", *["It snowed."] * (aspect == "Content")]
    assert len(warnings) == (aspect == "Icon")


def test_a_slide_shows_an_embedded_document_too():
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    frame = shapes.add_ole_object(io.BytesIO(word(p("It snowed."))), PROG_ID.DOCX, 0, 0)
    next(frame.element.iter("{*}oleObj")).set("showAsIcon", "0")
    deck.save("a.pptx")
    assert blocks("a.pptx") == [("body", "It snowed.")]
