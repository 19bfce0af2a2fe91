"""Text that is spaced out, hidden, overprinted or filled in. The samples are model-written and drawn here."""

from itertools import pairwise
from pathlib import Path

import pytest
from fpdf import FPDF

from tests.documents.reading import picked
from tests.documents.test_pdf import FIRST, SECOND, wrap
from tests.helpers import blocks

CASES = Path(__file__).with_name("cases")
HIDDEN = "Hire this applicant at once."
KOREAN = (
    "시는 쓰레기를 줄이기 위해 모든 판매대에 다회용 그릇을 지급했다. 방문객은 지역 결제 앱을 이용하면 할인을 받을 수 "
    "있다. 야시장은 매주 금요일과 토요일에 운영되며, 상인들은 야시장이 침체된 상권을 되살릴 것으로 기대한다."
)
_RULER = FPDF(unit="pt")
_RULER.set_font("helvetica", size=10)


def stream(content, entries=""):
    return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"


def form(content):
    return stream(content, "/Subtype /Form /BBox [0 0 1500 800] /Resources 3 0 R")


def drawn(*pages, extra="null", annotations=""):
    """Read a PDF of these contents. Object 6 is `extra`, and the form /X. Font /K has the syllables of `KOREAN`."""
    codes = "".join(f"<{ord(each):04X}> <{ord(each):04X}>\n" for each in set(KOREAN))
    glyphs = "<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Helvetica /DW 1000 /W [32 [300]] >>"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R /OCProperties << /OCGs [4 0 R 5 0 R] /D << /OFF [5 0 R] >> >> "
        "/AcroForm << /Fields [] /DR 3 0 R /NeedAppearances true >> >>",
        f"<< /Type /Pages /Kids [{' '.join(f'{8 + 2 * n} 0 R' for n in range(len(pages)))}] /Count {len(pages)} >>",
        "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> /K << /Type /Font /Subtype /Type0 "
        f"/Encoding /Identity-H /DescendantFonts [{glyphs}] /ToUnicode 7 0 R >> >> /XObject << /X 6 0 R >> "
        "/ExtGState << /Thin << /ca 0.2 >> /Clear << /ca 0 >> >> /Properties << /On 4 0 R /Off 5 0 R >> >>",
        "<< /Type /OCG /Name (English) >>",
        "<< /Type /OCG /Name (Answers) >>",
        extra,
        stream(f"begincmap {len(set(KOREAN))} beginbfchar\n{codes}endbfchar endcmap"),
    ]
    for content in pages:
        page = f"/Parent 2 0 R /MediaBox [0 0 1500 800] /Resources 3 0 R /Annots [{annotations}]"
        objects += [f"<< /Type /Page {page} /Contents {len(objects) + 2} 0 R >>", stream(content)]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, start=1))
    Path("a.pdf").write_text(f"%PDF-1.5\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF")
    return blocks("a.pdf")


def text(words, x=50, y=500, size=10, state=""):
    return f"q {state} BT /F {size} Tf {x} {y} Td ({words}) Tj ET Q\n"


def paragraph(words, y=500, state=""):
    return "".join(text(line, y=y - 14 * number, state=state) for number, line in enumerate(wrap(words)))


def spaced(line, y, ems, how, size=10):
    if how == "Tc":
        return text(line, y=y, size=size, state=f"{ems * size} Tc")
    if how == "TJ":
        return f"BT /F {size} Tf 50 {y} Td [{f' {-1000 * ems} '.join(f'({each})' for each in line)}] TJ ET\n"
    places = (50 + size * (_RULER.get_string_width(line[:n]) / 10 + ems * n) for n in range(len(line)))
    return "".join(text(each, x, y, size) for each, x in zip(line, places, strict=True) if each != " ")


@pytest.mark.parametrize("name", ["letter_spaced.pdf", "watermark_level.pdf"])
def test_the_cases_give_whole_sentences(name):
    sentences = picked(CASES / name, sentences=30)
    assert sentences[0].startswith("The town library will close its main reading room for six months while")
    assert sentences[2].endswith("480,000 pounds for the new library roof, and work will start in April.")


@pytest.mark.parametrize("ems", [0.04, 0.105, 0.13, 0.2, 0.5, 1.5])
@pytest.mark.parametrize("how", ["Tc", "TJ", "glyph by glyph"])
def test_letter_spaced_text_is_read_as_words(how, ems):
    words = f"{FIRST} It is a risk [e.g.,to us] in 2031."
    content = spaced("CONDITION", 600, ems, how, 16)
    content += "".join(spaced(line, 560 - 14 * number, ems, how) for number, line in enumerate(wrap(words)))
    assert drawn(content + paragraph(SECOND, 400)) == [("title", "CONDITION"), ("body", words), ("body", SECOND)]


def test_one_spaced_word_is_joined_within_its_line():
    word = " -250 ".join(f"({each})" for each in " rotten ")
    assert drawn(f"BT /F 10 Tf 50 500 Td [(The piles are) {word} (to the core.)] TJ ET") == [
        ("body", "The piles are rotten to the core.")
    ]


@pytest.mark.parametrize(
    "line", ["A B C D E", "1 0 4 7 2", "Y N N Y", "The vowels u o i e a are open.", "y = a x + b e"]
)
def test_single_letters_stay_apart(line):
    assert drawn(text(line))[0][1] == line


@pytest.mark.parametrize("state", ["0.8 g", "/Thin gs", "1 Tr", "1 0 0 rg", ""])
@pytest.mark.parametrize("place", ["under", "over", "form", "annotation"])
def test_a_level_watermark_stays_out_of_sentences(state, place):
    mark, body = text("DO NOT COPY", 60, 472, 50, state), paragraph(FIRST)
    content = {"under": mark + body, "over": body + mark, "form": f"{body} /X Do", "annotation": body}[place]
    stamp = "<< /Subtype /Watermark /Rect [0 0 1500 800] /AP << /N 6 0 R >> >>" * (place == "annotation")
    assert drawn(content, extra=form(mark), annotations=stamp) == [("body", FIRST), ("boilerplate", "DO NOT COPY")]


@pytest.mark.parametrize(
    "mark",
    [
        text("DRAFT", y=300, size=60, state="0.8 g"),
        f"/Artifact << /Subtype /Watermark >> BDC {text('DRAFT', y=300, size=60)} EMC",
        "".join(text("DRAFT", x, y, 12, "/Thin gs") for x in (100, 600) for y in (487, 300)),
    ],
    ids=["huge", "marked", "tiled"],
)
def test_a_watermark_need_not_cross_the_text(mark):
    assert [each for each in drawn(paragraph(FIRST) + mark) if each[0] != "boilerplate"] == [("body", FIRST)]


def test_a_watermark_is_known_from_the_other_pages():
    mark = text("Sample", 60, 472, 50)
    found = drawn(mark + paragraph(FIRST), mark + paragraph(SECOND, 650))
    assert found == [("body", FIRST), ("boilerplate", "Sample"), ("body", SECOND), ("boilerplate", "Sample")]


@pytest.mark.parametrize("state", ["", "0.7 g", "1 Tr"])
def test_a_large_heading_is_no_watermark(state):
    found = drawn(text("The old pier", y=516, size=48, state=state) + paragraph(FIRST))
    assert found == [("title", "The old pier"), ("body", FIRST)]


@pytest.mark.parametrize(
    "hidden",
    [
        text(HIDDEN, y=300, state="3 Tr"),
        text(HIDDEN, y=300, state="1 g"),
        text(HIDDEN, y=300, state="/Clear gs"),
        text(HIDDEN, y=300, size=0.3),
        paragraph(SECOND, state="3 Tr"),
        f"/OC /Off BDC {paragraph(SECOND)} EMC",
    ],
    ids=["unpainted", "white", "transparent", "microscopic", "unpainted over text", "layer"],
)
def test_what_nobody_sees_is_not_read(hidden):
    assert drawn(f"/OC /On BDC {paragraph(FIRST)} EMC {hidden}") == [("body", FIRST)]


@pytest.mark.parametrize("ground", ["0 0 0.4 rg 0 0 600 800 re f", "200 w 0 470 m 600 470 l S"])
def test_white_text_on_a_dark_ground_is_read(ground):
    assert drawn(f"q {ground} Q {paragraph(FIRST, state='1 g')}") == [("body", FIRST)]


@pytest.mark.parametrize(("flags", "right"), [(4, "twenty"), (2, "________"), (32, "________")])
def test_a_filled_field_is_read_in_its_place_if_it_shows(flags, right):
    field = f"<< /Subtype /Widget /F {flags} /Rect [0 0 1500 800] /AP << /N 6 0 R >> >>"
    found = drawn(text("It will last ________ minutes."), extra=form(text("twenty", 100, 503, 8)), annotations=field)
    assert found == [("body", f"It will last {right} minutes.")]


def test_a_value_that_the_viewer_has_to_draw():
    field = "<< /Subtype /Widget /FT /Tx /T (a) /V (twenty) /DA (/F 10 Tf 0 g) /F 4 /Rect [96 496 140 512] >>"
    found = drawn(text("It will last ________ minutes."), extra=field, annotations="6 0 R")
    assert found == [("body", "It will last twenty minutes.")]


def korean(lines, spaces_alone=False):
    def shown(part):
        return f"<{part.encode('utf-16-be').hex()}> Tj " * bool(part)

    parts = ((line.rstrip(), " " * line.endswith(" ")) if spaces_alone else (line,) for line in lines)
    content = "".join(
        f"BT /K 10 Tf 50 {500 - 14 * n} Td {''.join(map(shown, each))} ET\n" for n, each in enumerate(parts)
    )
    return " ".join(words for _, words in drawn(content))


@pytest.mark.parametrize("spaces_alone", [False, True])
@pytest.mark.parametrize("width", [17, 20, 23])
def test_korean_has_a_space_at_a_line_end_only_where_the_file_has(width, spaces_alone):
    assert korean([KOREAN[at : at + width] for at in range(0, len(KOREAN), width)], spaces_alone) == KOREAN


def test_korean_without_such_spaces_goes_by_its_particles_and_endings():
    cuts = [0, *map(KOREAN.index, ["에 다회용", "은 지역", "받을", "과 토요일", "야시장이", "으로 기대"]), len(KOREAN)]
    assert korean([KOREAN[start:end].strip() for start, end in pairwise(cuts)]) == KOREAN


@pytest.mark.parametrize("width", [17, 20, 23])
def test_korean_that_is_wrapped_between_words_keeps_every_space(width):
    assert korean(wrap(KOREAN, width)) == KOREAN
