"""Pictures of model-written pages, read by the real Tesseract."""

import io
import operator
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import psutil
import pypdfium2
import pytest
from fpdf import FPDF
from PIL import Image, ImageChops, ImageOps

from summkit.documents.folders import list_folder
from summkit.documents.formats import image, pdf
from summkit.documents.formats.pdf.ocr.tesseract import Tesseract
from summkit.documents.tables.fields import Fields
from summkit.runtime import console
from summkit.runtime.errors import called_from
from tests.documents.reading import read, refusal
from tests.documents.test_pdf import FIRST, SECOND, Pages, wrap
from tests.helpers import blocks

GERMAN = (
    "Die Brücke über den Fluss wird für größere Schiffe geöffnet. Während der Arbeiten müssen die Bürger die Fähre "
    "nehmen, die täglich fährt."
)
PHOTO = Path(find_spec("matplotlib").origin).with_name("mpl-data") / "sample_data" / "grace_hopper.jpg"


@pytest.fixture
def tesseract():
    if not {"eng", "deu"} <= set(Tesseract().languages):
        (pytest.fail if os.environ.get("SUMMKIT_REQUIRE_OCR") == "1" else pytest.skip)("needs Tesseract, with German")


@pytest.fixture
def here(monkeypatch):
    """Read in this process, which sees the test's environment."""
    for module in (pdf, image):
        monkeypatch.setattr(module, "isolated", operator.call)


@pytest.fixture
def no_tesseract(here, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: name if name == "apt-get" else None)


def picture(text=FIRST):
    """Return a small page, since Tesseract's time grows with the pixels."""
    page = FPDF(unit="pt", format=(300, 160))
    page.add_page()
    page.set_font("helvetica", size=10)
    for number, line in enumerate(wrap(text, 55)):
        page.text(20, 50 + 13 * number, line)
    return pypdfium2.PdfDocument(bytes(page.output()))[0].render(2, grayscale=True).to_pil().copy()


def write_pdf(*contents, stamp=""):
    """Write a page for each text or picture. None is a blank page."""
    pages = Pages()
    for number, content in enumerate(contents):
        if number:
            pages.add_page()
        if isinstance(content, str):
            pages.write_lines(wrap(content))
        elif content:
            pages.image(content, 0, 100, 595)
            pages.write_lines([stamp], 400, 830, 8)
    pages.output("a.pdf")


def warnings_of(name):
    with console.collected_warnings() as warnings:
        read(name)
    return warnings


def test_a_scanned_page_is_read_in_its_place_with_a_bar(tesseract, monkeypatch):
    steps = []

    @contextmanager
    def progress(label, total):
        steps.extend([label, total])
        yield steps.append

    monkeypatch.setattr(console, "progress", progress)
    opening, rest = SECOND.split(" hopes ")
    write_pdf(
        f"{opening} hopes that the", picture(rest.removeprefix("that the ")), None, FIRST, stamp="Scanned with Snap"
    )
    with console.collected_warnings() as warnings:
        document = read("a.pdf")
    found = [(role, document[start:end]) for role, start, end in document.blocks]
    assert found == [("body", SECOND), ("boilerplate", "Scanned with Snap"), ("body", FIRST)]
    at = document.text.index("county")
    assert document.place(at, at + 1).page == 2
    assert warnings == ["a.pdf: page 2 had to be read by OCR, which makes mistakes."]
    assert steps[:3] == ["Reading a.pdf by OCR", 1, 0]


def test_a_tiff_of_pages_that_are_turned_or_in_another_language(tesseract):
    picture().rotate(90, expand=True).save("a.tif", save_all=True, append_images=[picture(GERMAN)])
    assert blocks("a.tif") == [("body", FIRST), ("body", GERMAN)]


def test_a_shaded_page_that_lies_askew(tesseract):
    page = picture().rotate(2, Image.Resampling.BICUBIC, fillcolor=255)
    shade = Image.linear_gradient("L").rotate(90).resize(page.size).point(lambda value: 70 + value * 0.7)
    ImageChops.multiply(page.point(lambda value: 50 + value * 0.8), shade).save("a.jpg", quality=90)
    assert blocks("a.jpg") == [("body", FIRST)]


def test_a_missing_language_is_named(tesseract, here, monkeypatch):
    def only_english(self, original=Tesseract.__init__):
        original(self)
        self.languages = ["eng"]

    monkeypatch.setattr(Tesseract, "__init__", only_english)
    picture(GERMAN).save("a.png")
    assert "lacks the data for what seems to be the language, 'deu'" in warnings_of("a.png")[1]


@pytest.mark.parametrize("kind", ["exif", "transparent", "16 bits", "fax"])
def test_a_picture_is_taken_as_a_viewer_shows_it(kind):
    page, content = picture(), io.BytesIO()
    if kind == "exif":
        (exif := Image.Exif())[0x0112] = 6
        page.rotate(90, expand=True).save(content, "JPEG", exif=exif, quality=95)
    elif kind == "transparent":
        Image.merge("LA", [Image.new("L", page.size), ImageOps.invert(page)]).save(content, "PNG")
    elif kind == "16 bits":
        page.convert("I").point(lambda value: value * 257).convert("I;16").save(content, "PNG")
    else:
        page.resize((page.width, page.height // 2)).save(content, "TIFF", dpi=(200, 100))
    shown = image._grey(Path("a"), Image.open(content), 4000)
    assert shown.width / shown.height == pytest.approx(page.width / page.height, rel=0.01)
    assert ImageChops.difference(shown.resize(page.size).reduce(4), page.reduce(4)).getextrema()[1] < 40


def test_a_photo_has_no_text(tesseract):
    assert refusal(PHOTO).endswith("is a picture in which no text was found.")


def test_without_tesseract_a_scan_is_refused_with_the_install_line(no_tesseract):
    picture().save("a.png")
    write_pdf(picture(), None, stamp="Scanned with Snap")
    for name in ("a.png", "a.pdf"):
        assert refusal(name).endswith(
            "needs the OCR program Tesseract. To add it, run:\n  sudo apt-get install tesseract-ocr"
        )
    with called_from("page"):
        assert "whoever runs the server" in refusal("a.png")


def test_without_tesseract_the_scanned_pages_are_named_and_no_others(no_tesseract):
    write_pdf(FIRST, picture(), picture(), None, Image.new("L", (300, 400), 250), SECOND, picture(), stamp="Exhibit A")
    (warning,) = warnings_of("a.pdf")
    assert warning.startswith("a.pdf: pages 2-3, 7 could not be read") and "install tesseract-ocr" in warning


def test_text_that_is_drawn_as_shapes_counts_as_a_scan(no_tesseract):
    pages, dots = Pages(), picture()
    pages.write_lines(wrap(SECOND))
    pages.add_page()
    for index in (index for index, value in enumerate(dots.tobytes()) if value < 100):
        pages.rect(index % dots.width / 2, 100 + index // dots.width / 2, 0.5, 0.5, "F")
    pages.write_lines(["2"], 290, 820)
    pages.output("a.pdf")
    assert warnings_of("a.pdf")[0].startswith("a.pdf: page 2 could not be read")


@pytest.mark.parametrize("mode", ["INVISIBLE", "FILL"])
def test_a_scan_with_a_text_layer_is_not_read_again(no_tesseract, mode):
    pages = Pages()
    pages.text_mode = mode
    for number, line in enumerate(wrap(FIRST, 55)):
        pages.write_lines([line], 40, 200 + 26 * number, 20)
    pages.image(picture(), 0, 100, 600)
    pages.output("a.pdf")
    assert blocks("a.pdf") == [("body", FIRST)] and not warnings_of("a.pdf")


def test_bad_pictures_get_clear_errors(monkeypatch, here):
    Path("a.png").write_bytes(PHOTO.read_bytes()[:5000])
    assert "a.png is damaged" in refusal("a.png")
    monkeypatch.setattr(image, "_PIXEL_LIMIT", 1000)
    assert "passes the limit of 1,000 pixels" in refusal(PHOTO)


def test_a_folder_gives_its_scans_but_not_its_logos_and_photos():
    Path("in/news_files").mkdir(parents=True)
    Path("in/news.html").write_text(FIRST)
    for name in ("in/letter.png", "in/news_files/quote.png"):
        picture(f"{FIRST} {SECOND}").resize((1200, 640)).save(name)
    shutil.copy(PHOTO, "in/photo.jpg")
    Path("in/broken.gif").write_text("GIF89a")
    files, (warning,) = list_folder(Path("in"), Fields())
    assert files == [Path("in/letter.png"), Path("in/news.html")] and warning.startswith("3 file(s) in in seem")
    assert list_folder(Path("in/news_files"), Fields()) == ([Path("in/news_files/quote.png")], [])


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_at_work(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script and signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_tesseract_ends_with_the_program_that_was_reading(stop):
    endless = '[ "$1" = --list-langs ] && printf "List\\neng\\n" && exit; echo $$ > "$0.id"; exec sleep 600'
    Path("tesseract").write_text(f"#!/bin/sh\n{endless}\n")
    Path("tesseract").chmod(0o755)
    picture().save("a.png")
    program = "import signal, summkit; signal.signal(2, signal.default_int_handler); summkit.read('a.png')"
    environment = os.environ | {"PATH": f"{Path.cwd()}{os.pathsep}{os.environ['PATH']}"}
    with subprocess.Popen([sys.executable, "-c", program], env=environment, stderr=subprocess.DEVNULL) as reading:
        until(lambda: Path("tesseract.id").exists() and Path("tesseract.id").read_text())
        process = psutil.Process(int(Path("tesseract.id").read_text()))
        reading.send_signal(stop)
    until(lambda: not is_at_work(process))
