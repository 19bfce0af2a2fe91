"""No other format is taken for plain text, and an empty file is called empty."""

import io
import zipfile
from pathlib import Path

import pytest

from summkit.config.builtins import FORMAT_SUFFIXES
from summkit.documents.formats.base import DOCUMENT_SUFFIXES
from summkit.documents.formats.kinds import is_unread
from summkit.extractive.methods.coverage import Coverage
from tests.documents.reading import read, refusal
from tests.documents.test_cases import CASES
from tests.helpers import DOC, summary_of

RTF = rb"{\rtf1\ansi The ferry stopped.}"
SOUND = b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0"


def zipped():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", DOC)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "kind", "step"),
    [
        ("a.RTF", RTF, "a Rich Text document", "Save it as .docx"),
        ("a.txt", RTF, "a Rich Text document", "Save it as .docx"),
        ("a.adoc", b"= Ferries", "an AsciiDoc document", "Convert it to .html"),
        ("a.py", b"print(1)", "source code", "end its name in .txt"),
        ("feed", b'<?xml version="1.0"?><rss/>', "an XML file", "Save its text"),
        ("talk.mp3", b"ID3", "a sound recording", "Transcribe it"),
        ("talk", SOUND, "a sound recording", "Transcribe it"),
        ("a.zip", zipped(), "a ZIP archive", "Unpack it"),
        ("download.bin", zipped(), "a ZIP archive", "Unpack it"),
        ("a.out", b"\x7fELF" + bytes(60), "a .elf file", "doesn't read"),
        ("sheet", (CASES / "table.xlsx").read_bytes(), "a spreadsheet", "end its name in .xlsx"),
    ],
    ids=range(11),
)
def test_another_kind_is_refused_by_its_name(name, content, kind, step):
    Path(name).write_bytes(content)
    message = refusal(name)
    assert message.startswith(f"{name} is {kind}") and step in message and "encoding" not in message


@pytest.mark.parametrize("name", ["toc.pdf", "talk.srt", "reply.eml", "paper.tex", "bus_delays.ipynb"])
def test_a_file_without_its_suffix_is_read_by_how_it_begins(cli, name):
    for other in ("download", "a.txt"):
        Path(other).write_bytes((CASES / name).read_bytes())
        assert read(other).text == read(CASES / name).text
    assert summary_of(cli, stdin=(CASES / name).read_bytes())["document"] == read(CASES / name).text


@pytest.mark.parametrize(
    "opening",
    [
        "BM",
        "MZ",
        "ID3",
        "From Monday on",
        "From: the desk\nTo: all staff\n\n",
        "10:00 -> 11:00\n",
        "<b>",
        "{a}",
        "1.5 -> 2.5 m",
    ],
)
def test_text_that_only_begins_like_another_kind_is_text(opening):
    Path("a.story").write_text(text := f"{opening} {DOC}")
    assert read("a.story").text == text


def test_no_suffix_is_both_read_and_refused():
    assert not any(map(is_unread, DOCUMENT_SUFFIXES))


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf\r\n", "\ufeff \n".encode("utf-16-le")])
@pytest.mark.parametrize("suffix", [".txt", *(suffixes[0] for suffixes in FORMAT_SUFFIXES.values())])
def test_an_empty_file_is_called_empty(suffix, content):
    Path(f"a{suffix}").write_bytes(content)
    assert list(Coverage().summarize(read(f"a{suffix}")).warnings) == ["The document is empty."]
