"""The same article, saved in each format."""

import gzip
import sys
import textwrap
import zipfile
from itertools import product
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF

from tests.documents.reading import picked, read, refusal
from tests.helpers import DOC, SENTENCES, blocks, parse_rows, write_rows

TITLE = "Harbour news"
MORE = [
    "The company said that passengers who had booked a crossing could ask for their money back at the café.",
    "Engineers expect the new pump to last for twenty years, which is twice as long as the old one did.",
    "The council will discuss a second vessel when it next meets, although no money has been set aside.",
]
ALL = [*SENTENCES, *MORE]
PAGE = f"""<!doctype html><html><head><title>Site</title><script>var x = "Secret script.";</script></head><body>
<nav><ul><li><a href="/">Home</a></li><li><a href="/sport">Sport and leisure</a></li></ul></nav>
<article><h1>{TITLE}</h1><p>{DOC.replace("pump", "<b>pump</b>").replace("new ", "new" + chr(10))}</p>
<p>{" ".join(MORE).replace("é", "&eacute;")}</p></article><footer><p>All rights reserved.</p></footer></body></html>"""
MARKDOWN = f"""---\ntitle: Draft\n---\n# {TITLE}\n{DOC.replace("pump", "**[pump](http://example.test)**")}
![A chart.](chart.png)\n\n```\nprint("Code.")\n```\n<!-- Note -->\n\n- {MORE[0]}\n- {MORE[1]}\n\n<p>{MORE[2]}</p>\n"""


def write_pdf(path, pages):
    pdf = FPDF()
    pdf.set_font("helvetica")
    for number, lines in enumerate(pages, start=1):
        pdf.add_page()
        for line in [*lines, str(number)] if lines else []:
            pdf.cell(text=line, new_x="LEFT", new_y="NEXT", h=8)
    pdf.output(str(path))


def write(path):
    if path.suffix == ".pdf":
        lines = [TITLE, *textwrap.wrap(" ".join(ALL), 60)]
        write_pdf(path, [lines[:4], lines[4:]])
    elif path.suffix == ".docx":
        document = docx.Document()
        document.add_heading(TITLE)
        document.add_paragraph(DOC[:12]).add_run(DOC[12:]).bold = True
        document.add_table(1, 1).cell(0, 0).text = MORE[0]
        changes = document.add_paragraph(MORE[1])._p
        changes.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>Gone.</w:delText></w:r></w:del>"))
        changes.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t> {MORE[2]}</w:t></w:r></w:ins>"))
        document.save(str(path))
    elif path.suffix == ".gz":
        path.write_bytes(gzip.compress(PAGE.encode()))
    else:
        text = {".md": MARKDOWN, ".html": PAGE, ".txt": f"{TITLE}\n\n{' '.join(ALL)}"}[path.suffix.lower()]
        path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    return path


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.HTML", "a.html.gz", "a.pdf", "a.docx"])
def test_every_format_gives_the_same_sentences(cli, name):
    options = ["--sentences", 99, "--format", "jsonl", "--with-document"]
    (row,) = parse_rows(cli("summarize", write(Path(name)), *options).out)
    assert row["summary"].splitlines() == ALL
    assert row["document"].splitlines()[0] == TITLE
    assert all(row["document"][each["start"] : each["end"]] == each["text"] for each in row["sentences"])


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("a.md", f"A badge.\n\n## Notice\n\n# Harbour *news*\n{DOC}\n# Other news", TITLE),
        ("a.md", f"<h1 align=center>\n{TITLE}</h1>\n\n{DOC}", TITLE),
        ("a.md", f"## A section\n{DOC}", None),
        ("a.html", PAGE, TITLE),
        ("a.html", PAGE.replace(TITLE, f"{TITLE} from<br>the old ferry pier"), f"{TITLE} from the old ferry pier"),
        ("a.eml", f"Subject: Harbour\n =?utf-8?q?news?=\n\n{DOC}", TITLE),
        ("a.eml", f"From: ada@example.org\n\n{DOC}", None),
        ("a.tex", f"\\title{{{TITLE}}}\\subtitle{{Of May}}{DOC}", TITLE),
        ("a.txt", f"{TITLE}\n\n{DOC}", None),
    ],
    ids=range(9),
)
def test_titles(name, text, title):
    Path(name).write_text(text)
    assert read(name).title == title


def test_a_fragment_of_html():
    Path("a.html").write_text(f"<p>{DOC}</p>")
    assert picked("a.html", sentences=9) == SENTENCES


MARKED = "It holds 10<sup>3</sup> cars for <del>50 </del>40 pounds."


@pytest.mark.parametrize("name", ["a.html", "a.md", "b.md", "a.docx"])
def test_raised_struck_and_hidden_text_changes_no_fact(name):
    Path("a.html").write_text(f"<article><p>{MARKED}</p><p>{' '.join(MORE)}</p></article>")
    unread = "<!--\nA draft.\n\nNot yet.\n-->\n\n<style>\np { color: red }\n</style>\n\n<script>x = 1</script>"
    Path("a.md").write_text(f"+++\ntitle = 'Draft'\n+++\n{unread}\n\n{MARKED}")
    Path("b.md").write_text("---\n# Note\na: b\n---\nIt holds 10³ cars for ~~50~~40 pounds.")
    document = docx.Document()
    paragraph = document.add_paragraph("It holds 10")
    paragraph.add_run("3").font.superscript = True
    paragraph.add_run(" cars for ").font.hidden = False
    paragraph.add_run("50 ").font.strike = True
    paragraph.add_run("only ").font.hidden = True
    paragraph.add_run("40 pounds.")
    document.save("a.docx")
    assert read(name).text.splitlines()[0] == "It holds 10³ cars for 40 pounds."


def test_an_equation_leaves_a_mark():
    document = docx.Document()
    paragraph = document.add_paragraph("It is ")
    paragraph._p.append(parse_xml(f"<m:oMath {nsdecls('m')}><m:r><m:t>E=42</m:t></m:r></m:oMath>"))
    paragraph.add_run(" joules.")
    document.save("a.docx")
    assert read("a.docx").text == "It is [equation] joules."


def test_a_pdf_loses_its_page_numbers_and_no_other():
    first = ["It is well kept, as is known. It is well-", "known that the passen-", "gers numbered"]
    write_pdf("a.pdf", [first, ["1250", "in all."]])
    text = "It is well kept, as is known. It is well-known that the passengers numbered 1250 in all."
    assert blocks("a.pdf") == [("body", text), ("boilerplate", "1"), ("boilerplate", "2")]


def test_a_docx_that_is_damaged_inside_is_named():
    content = write(Path("a.docx")).read_bytes()
    start = content.index(b"word/document.xml") + 30
    Path("a.docx").write_bytes(content[:start] + b"\xff" * 40 + content[start + 40 :])
    assert "a.docx is damaged" in refusal("a.docx")


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.html", "a.doc"])
def test_a_damaged_file_is_named(name):
    Path(name).write_bytes(b"PK\x03\x04\xff damaged")
    assert refusal(name).startswith(f"{name} ")


def test_a_missing_extra_is_named(cli, monkeypatch):
    path = write(Path("a.pdf"))
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    monkeypatch.delitem(sys.modules, "summkit.documents.formats.pdf", raising=False)
    assert "summkit[documents]" in cli("summarize", path, fails=True).err


def test_a_folder_goes_on_past_an_unreadable_file(cli):
    write_rows(Path("in/sub/rows.jsonl"), [{"id": "row", "document": DOC}])
    write(Path("in/a.md")), write(Path("in/c.pdf"))
    for name in ("b.docx", "logo.png", ".DS_Store", "~$b.docx"):
        Path("in", name).write_bytes(b"\xff")
    errors = cli("summarize", "in", "-o", "out.jsonl", fails=True).err
    assert [row["id"] for row in parse_rows(Path("out.jsonl").read_text())] == ["in/a.md", "in/c.pdf", "row"]
    assert all(part in errors for part in ("in/b.docx", "in/logo.png", "1 of 4 files"))


def test_nothing_readable_leaves_the_output_alone(cli):
    Path("in").mkdir()
    assert "holds no" in cli("summarize", "in", fails=True).err
    for name in ("in/a.pdf", "in/b.pdf", "out.txt"):
        Path(name).write_text("earlier")
    assert "No file could be read" in cli("summarize", "in", "-o", "out.txt", fails=True).err
    assert Path("out.txt").read_text() == "earlier"


PARAGRAPHS = [f"Paragraph {number} tells of the ferry & its pump, at some length." for number in range(2100)]


UNCLOSED = "<font><p>{}</p> <div><p>{}</p> <div>{} <div><img>{} <div><small>{} <table><tr><td>{} <font>{}<br><br>"


# Few stay within the depth that a tree may have, more pass libxml2's usual limit, and the most pass its highest.
@pytest.mark.parametrize(("shape", "count"), [*product(UNCLOSED.split(), [40, 300]), ("<div>{}", 2100)])
def test_unclosed_tags_lose_no_text(shape, count):
    marked = (each.replace("&", "&amp;").replace("its", "<b>its</b><del> old</del>") for each in PARAGRAPHS[:count])
    menu = "<script>var x;</script><nav><a>Home</a></nav>"
    Path("a.html").write_text(f"<html><body>{menu}{''.join(map(shape.format, marked))}")
    assert read("a.html").text.split("\n\n") == PARAGRAPHS[:count]


@pytest.mark.parametrize(
    ("declared", "saved", "option"),
    [
        ('<meta charset="windows-1252">', "cp1252", "utf-8"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-1">', "cp1252", "utf-8"),
        ('<meta charset="windows-1252">', "utf-8", "utf-8"),
        ("<meta charset=latin1>", "cp1252", "utf-8"),
        ('<meta charset="koi8-r">', "cp1252", "cp1252"),
        ("", "utf-16", "utf-8"),
    ],
)
def test_a_page_is_read_in_its_own_encoding(declared, saved, option):
    text = "“Señor, the café’s bill is €5,” she said – twice."
    Path("a.html").write_bytes(f"<html><head>{declared}</head><body><p>{text}</p></body></html>".encode(saved))
    assert read("a.html", option).text == text


@pytest.mark.parametrize("declared", ["", '<meta charset="utf-8">', '<meta charset="klingon">'])
def test_a_pages_encoding_is_never_guessed(cli, declared):
    Path("a.html").write_bytes(f"<html><head>{declared}</head><body><p>{MORE[0]}</p></body></html>".encode("cp1252"))
    assert "--encoding" in cli("summarize", "a.html", fails=True).err


@pytest.mark.parametrize("depth", [49, 50, 300])
@pytest.mark.parametrize("mark", [lambda level: "  " * level + "- ", lambda level: ">" * (2 * level + 2) + " "])
def test_deep_markdown_is_read_or_its_loss_is_named(depth, mark, capsys):
    Path("a.md").write_text("".join(f"{mark(level)}Item {level}.\n" for level in range(depth)) + f"\n{DOC}\n")
    lines = read("a.md").text.split("\n\n")
    if depth < 50:
        assert (lines, capsys.readouterr().err) == ([*(f"Item {level}." for level in range(depth)), DOC], "")
    else:
        assert lines[48] == "Item 48." and "from line 50 on" in capsys.readouterr().err


@pytest.mark.parametrize("effect", ["strike", "dstrike", "vanish"])
def test_every_way_of_turning_an_effect_off(effect):
    document = docx.Document()
    for value in ("off", "false", "0", "on", "true", "1"):
        run = f'<w:r {nsdecls("w")}><w:rPr><w:{effect} w:val="{value}"/></w:rPr><w:t>{value}</w:t></w:r>'
        document.add_paragraph()._p.append(parse_xml(run))
    document.save("a.docx")
    assert read("a.docx").text.split() == ["off", "false", "0"]


def test_strict_open_xml():
    with zipfile.ZipFile(write(Path("a.docx"))) as usual, zipfile.ZipFile("strict.docx", "w") as strict:
        for name in usual.namelist():
            content = usual.read(name)
            for part in (b"wordprocessingml", b"officeDocument", b"drawingml"):
                content = content.replace(b"schemas.openxmlformats.org/%s/2006" % part, b"purl.oclc.org/ooxml/" + part)
            strict.writestr(name, content)
    assert read("strict.docx").text == read("a.docx").text
