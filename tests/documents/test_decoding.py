"""Bytes become text by a byte-order mark, or by what a label means to browsers and mail programs."""

import gzip
from pathlib import Path

import pytest

from summkit.documents.inputs import Inputs
from tests.documents.reading import picked, read
from tests.helpers import summary_of

TEXT = "Señor Ito’s café closed on Monday."
SAVED = {
    "a.txt": TEXT,
    "a.md": f"# Title\n\n{TEXT}",
    "a.html": f'<html><meta charset="utf-8"><body><p>{TEXT}</p>',
    "a.srt": f"1\r\n00:00:01,000 --> 00:00:02,000\r\n{TEXT}\r\n",
    "a.tex": rf"\documentclass{{article}}\begin{{document}}{TEXT}\end{{document}}",
    "a.csv": f"document\r\n{TEXT}\r\n",
    "a.jsonl": f'{{"document": "{TEXT}"}}\n',
    "a.json": f'[{{"document": "{TEXT}"}}]',
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", SAVED)
def test_a_byte_order_mark_wins_over_any_label(name, encoding):
    Path(name).write_bytes(content := f"\ufeff{SAVED[name]}".encode(encoding))
    Path(f"{name}.gz").write_bytes(gzip.compress(content))
    for label in ("utf-8", "cp1252"):
        assert [each.text.endswith(TEXT) for each in Inputs([Path(name), Path(f"{name}.gz")], label)] == [True, True]


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_standard_input_may_have_one_too(cli, name):
    assert summary_of(cli, "--input-format", name[2:], stdin=SAVED[name].encode("utf-16"))["summary"] == TEXT


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("windows-874", "cp874", "สวัสดีครับ…"),
        ("Shift_JIS", "cp932", "議題①は予算です。"),
        ("x-sjis", "cp932", "議題①は予算です。"),
        ("ks_c_5601-1987", "cp949", "똠방각하가 왔습니다."),
        ("gb2312", "gb18030", "朱镕基和𠮷田到了。"),
        ("iso-8859-1", "cp1252", "The café’s bill is €5."),
        ("latin-1", "cp1252", "The café’s bill is €5."),
        ("iso-8859-8-i", "iso8859-8", "הגשר סגור היום."),
        ("iso-2022-jp", "iso2022_jp", "議題は予算です。"),
        ("iso-2022-kr", "iso2022_kr", "회의는 끝났습니다."),
        ("ibm850", "cp850", "Das Café ist geöffnet."),
    ],
)
def test_a_label_means_the_same_in_an_option_a_page_and_a_mail(label, codec, text):
    Path("a.txt").write_bytes(content := text.encode(codec))
    Path("a.html").write_bytes(b'<html><meta charset="%s"><body><p>%s</p>' % (label.encode(), content))
    Path("a.eml").write_bytes(
        b"From: a@example.org\nContent-Type: text/plain; charset=%s\n\n%s" % (label.encode(), content)
    )
    assert [read("a.txt", label).text, read("a.html").text, *picked("a.eml")] == [text] * 3


@pytest.mark.parametrize(("label", "content"), [("iso-2022-jp", b"\x1b$B-!\x1b(B"), ("euc-jp", b"\xad\xa1")])
def test_japanese_has_its_circled_numbers(label, content):
    Path("a.txt").write_bytes(content)
    assert read("a.txt", label).text == "①"


def test_iso_2022_jp_has_circled_numbers_in_a_subject_and_across_the_chunks_of_a_table():
    Path("a.eml").write_bytes(b"Subject: =?iso-2022-jp?B?GyRCLSEbKEI=?=\n\nSee below.")
    assert read("a.eml").title == "①"
    Path("a.csv").write_bytes(b"document\n" + b"\x1b$B-!\x1b(Bx" * 9000)
    assert [each.text for each in Inputs([Path("a.csv")], "iso-2022-jp")] == ["①x" * 9000]
