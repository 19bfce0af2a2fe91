"""Kinds of layout, drawn here word for word, so that the right reading is known."""

import operator
import subprocess
import sys
import textwrap
from pathlib import Path

import pypdfium2
import pytest
from fpdf import FPDF

from summkit.documents.formats import pdf
from summkit.documents.formats.pdf.letter_spacing import mended
from summkit.documents.formats.pdf.words import Word
from tests.documents.reading import read, refusal
from tests.helpers import blocks

FIRST = (
    "The harbour board met on Monday to discuss the state of the old pier. Its engineers had found that the piles "
    "were rotten below the waterline, and that the deck would not last another winter of storms from the west."
)
SECOND = (
    "Repairs will take two years and cost four million pounds. The board hopes that the Harbour Trust will pay for "
    "half of the work, and has asked the county for a loan that would cover the rest of it."
)


class Pages(FPDF):
    def __init__(self):
        super().__init__(unit="pt")
        self.add_page()

    def write_lines(self, lines, x=50, y=100, size=10, style="", font="helvetica"):
        self.set_font(font, style, size)
        for number, line in enumerate(lines):
            self.text(x, y + 1.2 * size * number, line)

    def blocks(self):
        self.output("a.pdf")
        return blocks("a.pdf")


def wrap(text, width=45):
    return textwrap.wrap(text, width, break_on_hyphens=False)


@pytest.mark.parametrize("gutter", [12, 80])
@pytest.mark.parametrize("drawn", ["by column", "by row", "backwards"])
def test_columns_are_read_down_however_they_are_drawn(drawn, gutter):
    pages, lines = Pages(), wrap(f"{FIRST} {SECOND}", 40)
    half = len(lines) // 2
    places = [
        (50 + n // half * (240 + gutter), 100 + 12 * (n % half), line) for n, line in enumerate(lines[: 2 * half])
    ]
    places += [(290 + gutter, 100 + 12 * half, line) for line in lines[2 * half :]]
    keys = {"by column": lambda place: place, "by row": lambda place: place[1], "backwards": lambda place: -place[0]}
    for x, y, line in sorted(places, key=keys[drawn]):
        pages.write_lines([line], x, y, font="courier")
    assert " ".join(text for _, text in pages.blocks()) == f"{FIRST} {SECOND}"


def test_a_sentence_runs_past_a_footnote_a_head_and_a_figure():
    pages, lines = Pages(), wrap(SECOND)
    pages.write_lines(["The old pier"], y=70, size=16, style="B")
    pages.write_lines(wrap(FIRST), y=560)
    pages.write_lines(lines[:2], y=650)
    pages.write_lines(["1 The board has nine members, who meet monthly."], y=740, size=8)
    for number in (1, 2):
        pages.write_lines(["Annual report of the harbour board"], y=30, size=9)
        pages.write_lines([str(number + 40)], x=290, y=810)
        if number == 1:
            pages.add_page()
    pages.write_lines(["Figure 1: The pier is shown at low tide."], y=250, size=9)
    pages.write_lines(lines[2:], y=290)
    pages.write_lines(["Next steps"], y=360, style="B")
    pages.write_lines(["run --plan pier"], y=390, font="courier")
    head = ("boilerplate", "Annual report of the harbour board")
    assert pages.blocks() == [
        ("title", "The old pier"),
        ("body", FIRST),
        ("body", SECOND),
        ("note", "1 The board has nine members, who meet monthly."),
        head,
        ("boilerplate", "41"),
        ("caption", "Figure 1: The pier is shown at low tide."),
        ("heading", "Next steps"),
        ("code", "run --plan pier"),
        head,
        ("boilerplate", "42"),
    ]
    document = read("a.pdf")
    assert [document.place(at, at + 1).page for at in map(document.text.index, ("Repairs", "county"))] == [1, 2]


def test_an_abstract_in_small_type_is_body_and_cells_are_not():
    pages = Pages()
    pages.write_lines(wrap(SECOND, 70), size=9)
    pages.write_lines(wrap(FIRST, 70), y=200, size=11)
    rows = [("North", "The deck is sound here."), ("South", "The piles are rotten."), ("East", "Nobody has looked.")]
    for number, (name, state) in enumerate(rows):
        pages.write_lines([name], 50, 300 + 35 * number, 11)
        pages.write_lines([state], 200, 300 + 35 * number, 11)
    found = pages.blocks()
    assert [text for role, text in found if role == "body"] == [SECOND, FIRST]
    assert {text for role, text in found if role == "table"} == {cell for row in rows for cell in row}


def test_line_numbers_and_a_watermark_stay_out_of_sentences():
    pages, lines = Pages(), wrap(FIRST)
    for number, line in enumerate(lines):
        pages.write_lines([str(number + 1)], 40, 100 + 24 * number, 6)
        pages.write_lines([line], 50, 100 + 24 * number)
    with pages.rotation(45, 60, 200):
        pages.write_lines(["DRAFT"], 60, 200, 60)
    assert pages.blocks() == [("body", FIRST), ("boilerplate", "DRAFT"), ("boilerplate", "1 2 3 4 5")]


def test_a_turned_page_and_text_outside_the_page():
    pages = Pages()
    with pages.rotation(90, 300, 400):
        pages.write_lines(wrap(FIRST), 100, 300)
    pages.write_lines(["Cut off."], 700, 100)
    assert [text for role, text in pages.blocks() if role == "body"] == [FIRST]


def test_raised_digits_and_a_dropped_capital():
    pages = Pages()
    pages.write_lines(["T"], 50, 112, 26)
    pages.write_lines(["he tank holds 10"], 67, 100)
    x = 67 + pages.get_string_width("he tank holds 10")
    pages.write_lines(["3"], x, 96, 7)
    pages.write_lines(["litres of water when it is"], x + 7, 100)
    pages.write_lines(["filled to the top of its wall."], 67, 112)
    assert pages.blocks() == [("body", "The tank holds 10³ litres of water when it is filled to the top of its wall.")]


def test_right_to_left_text_keeps_its_ligatures_and_numbers():
    """Glyphs are drawn from the left, as a PDF has them. One stands for lam and alef together."""
    glyphs = ["م", "لا", "س", " ", "1", "2", " ", "ك", "ل", "ذ"]
    entries = "\n".join(f"<{65 + n:02X}> <{glyph.encode('utf-16-be').hex()}>" for n, glyph in enumerate(glyphs))
    table = f"begincmap 1 begincodespacerange <00> <FF> endcodespacerange 10 beginbfchar\n{entries}\nendbfchar endcmap"
    font = "<< /F << /Type /Font /Subtype /Type1 /BaseFont /Courier /ToUnicode 5 0 R >> >>"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R /Resources << /Font {font} >> >>",
        *(
            f"<< /Length {len(each)} >>\nstream\n{each}\nendstream"
            for each in ("BT /F 12 Tf 400 400 Td (ABCDEFGHIJ) Tj ET", table)
        ),
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, start=1))
    Path("a.pdf").write_text(f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF")
    assert read("a.pdf").text == "ذلك 12 سلام"


def test_a_locked_pdf_says_so():
    pages = Pages()
    pages.write_lines(wrap(FIRST))
    pages.set_encryption(owner_password="owner", user_password="user")
    pages.output("a.pdf")
    assert "a.pdf is locked by a password" in refusal("a.pdf")


def test_a_pdf_far_past_the_limit_is_refused_by_a_sample(monkeypatch):
    pages = Pages()
    pages.write_lines(wrap(FIRST))
    source, book = pypdfium2.PdfDocument(bytes(pages.output())), pypdfium2.PdfDocument.new()
    book.import_pages(source, [0] * 500)
    book.save("a.pdf")
    monkeypatch.setattr(pdf, "MAX_CHARACTERS", 20_000)
    monkeypatch.setattr(pdf, "TextLayer", None)
    monkeypatch.setattr(pdf, "isolated", operator.call)
    assert "a.pdf passes the limit" in refusal("a.pdf")


@pytest.mark.parametrize("numbers", [range(1, 21), [*range(1, 15), 14, 14, 20, 31, 31, 40]])
def test_a_long_table_of_contents_with_its_numbers_in_a_column(numbers):
    pages = Pages()
    for place, number in enumerate(numbers):
        pages.write_lines([f"The harbour board and the old pier, part {place}" + " ." * 30], y=100 + 12 * place)
        pages.write_lines([str(number)], 500, 100 + 12 * place)
    pages.add_page()
    pages.write_lines(wrap(FIRST))
    assert [text for role, text in pages.blocks() if role == "body"] == [FIRST]


def test_a_pull_quote_is_no_body():
    pages, quote = Pages(), "I have never seen a finer pier than ours."
    pages.write_lines(wrap(FIRST), x=300)
    pages.write_lines([quote])
    pages.write_lines(["Ada Marsh"], y=125, style="B")
    pages.write_lines(["Chair of the board"], y=137)
    assert ("quoted", quote) in pages.blocks()


def test_the_process_that_reads_pdfs_starts_without_numpy():
    program = "import sys, summkit.documents.formats.pdf; print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\n"


def test_the_letter_o_is_a_bullet_only_where_it_stands_off():
    pages, items = Pages(), ["Piles are rotten below the waterline", "Decks will not last another winter"]
    for y, item in zip((100, 112), items, strict=True):
        pages.write_lines(["o"], y=y)
        pages.write_lines([item], x=63, y=y)
    pages.write_lines(prose := ["O conselho decidiu que as obras e as despesas ficam com", "o Porto de Lisboa."], y=300)
    assert pages.blocks() == [*(("item", each) for each in items), ("body", " ".join(prose))]


@pytest.mark.parametrize(
    "lines",
    [["Harbour Board Overview", "Vacancy Search Update", "Winter Fares Update"], ["Place: Pier 4", "Time: noon"]],
)
def test_a_list_without_bullets_keeps_its_lines(lines):
    pages = Pages()
    pages.write_lines(wrap(FIRST))
    pages.write_lines(lines, y=300)
    assert [text for _, text in pages.blocks()] == [FIRST, *lines]


def test_a_letter_that_is_wider_than_its_font_says_cuts_no_word():
    class Layer:
        def has_space(self, index):
            return index != 8

    places = [("It", 0, 8, 0), ("all", 11, 21, 3), ("m", 24, 32, 7), ("eans", 32.7, 54, 9), ("so", 57, 67, 14)]
    words = [Word(text, left, right, 0, 10, source=range(at, at + len(text))) for text, left, right, at in places]
    assert [word.text for word in mended(words, Layer())] == ["It", "all", "means", "so"]


def test_a_figures_labels_are_no_headings():
    pages = Pages()
    pages.write_lines(wrap(FIRST, 80))
    pages.add_page()
    for n, label in enumerate(["A", "Mast", "IV", "Deck", "Pile", "Old beam", "New beam"]):
        pages.write_lines([label], x=60 + 20 * n, y=90 + 38 * n, size=14, style="B")
    pages.write_lines(["Figure 1. The pier from the west."], y=360)
    pages.write_lines(["Repairs"], y=420, size=14, style="B")
    pages.write_lines(wrap(SECOND, 80), y=450)
    assert [text for role, text in pages.blocks() if role == "heading"] == ["Repairs"]


def test_the_links_that_end_a_printed_web_page_are_boilerplate():
    pages = Pages()
    pages.write_lines(wrap(FIRST, 80))
    for n, line in enumerate(["Filed under piers", *(f"[{n}] http://example.org/{n}" for n in range(3))]):
        pages.write_lines([line], y=200 + 40 * n)
    assert [text for role, text in pages.blocks() if role != "boilerplate"] == [FIRST]


def test_a_notices_large_dates_are_items():
    pages, dates = Pages(), ["JANUARY 10", "MARCH 14", "JULY 11"]
    pages.write_lines(["The Harbour Board's Schedule of Meetings"], size=22, style="B")
    pages.write_lines(["Held on Thursdays in the town hall"], y=160, size=16)
    for n, date in enumerate(dates):
        pages.write_lines([date], y=240 + 70 * n, size=24, style="B")
    assert pages.blocks()[1:] == [("body", "Held on Thursdays in the town hall"), *(("item", each) for each in dates)]


@pytest.mark.parametrize(("font", "read_as"), [(b"Dcr10    ", "fine staff"), (b"Helvetica", "Öne sta§")])
def test_ligatures_in_a_font_that_misnames_its_encoding(font, read_as):
    pages = Pages()
    pages.write_lines(["Öne sta§"])
    Path("a.pdf").write_bytes(bytes(pages.output()).replace(b"Helvetica", font))
    assert read("a.pdf").text == read_as
