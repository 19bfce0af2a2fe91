"""Small files that would unpack to a great deal."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
import zlib
from itertools import product
from pathlib import Path

import docx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import summkit
from summkit import SummkitError
from summkit.extractive.methods.lead import Lead
from tests.helpers import DOC

PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda content: pa.compress(content, "zstd", asbytes=True),
}
TEXT = b"BT /F 10 Tf 50 700 Td (The pump failed.) Tj ET\n"


def summaries(name):
    return [each.text for each in Lead().summarize_many(Path(name), sentences=1)]


def write_pdf(name, deflated):
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 4 0 R>>>>/Contents 5 0 R>>",
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(deflated), deflated),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, start=1))
    Path(name).write_bytes(b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF")


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize("suffix", ["json", "parquet", "pdf"])
def test_a_compressed_file_is_refused_before_it_is_parsed(suffix, packer, monkeypatch):
    monkeypatch.setattr("summkit.documents.opening._UNPACKED_BYTES", 100_000)
    monkeypatch.setattr("summkit.documents.tables.json_tables.MOST_BYTES", 100_000)
    Path(f"a.{suffix}.{packer}").write_bytes(PACKERS[packer](b"x" * 200_000))
    with pytest.raises(SummkitError, match="passes the limit of 100,000 bytes when it is unpacked"):
        summaries(f"a.{suffix}.{packer}")


ROWS = [{"n": -1.5e10, "ok": True, "document": f'Pump "{n}" failed.\nIt was fixed, né? \U0001f6a2'} for n in range(30)]


@pytest.mark.parametrize("piece", [1, 7, 100])
@pytest.mark.parametrize(
    "table",
    [ROWS, {"data": ROWS, "size": 12345}, {name: dict(enumerate(row[name] for row in ROWS)) for name in ROWS[0]}],
    ids=["list", "wrapped", "columns"],
)
def test_json_is_read_a_row_at_a_time(table, piece, monkeypatch):
    monkeypatch.setattr("summkit.documents.tables.json_tables._READ_AT_ONCE", piece)
    monkeypatch.setattr("summkit.documents.tables.json_tables.MAX_ROW_CHARACTERS", 300)
    text = json.dumps(table, indent=1)
    Path("a.json").write_text(text)
    assert summaries("a.json") == [f'Pump "{n}" failed.' for n in range(30)]
    Path("a.json").write_text(broken := text.replace('"Pump \\"20', "Pump"))
    with pytest.raises(json.JSONDecodeError) as expected:
        json.loads(broken)
    with pytest.raises(SummkitError, match=f"line {expected.value.lineno}: .* column {expected.value.colno}:"):
        summaries("a.json")


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_a_row_of_too_many_json_values_is_refused_but_not_one_of_commas(name, monkeypatch):
    monkeypatch.setattr("summkit.documents.tables.json_tables._MOST_ROW_VALUES", 2000)
    monkeypatch.setattr("summkit.documents.tables.json_tables._READ_AT_ONCE", 1000)
    Path(name).write_text('{"document": "A pump failed.", "x": [' + "{}," * 3000 + "{}]}")
    with pytest.raises(SummkitError, match="2,000 JSON values"):
        summaries(name)
    Path(name).write_text('{"document": "A pump failed.", "x": "' + "{}," * 3000 + '"}')
    assert summaries(name) == ["A pump failed."]


@pytest.fixture
def short_rows(monkeypatch):
    """Rows may have 100 kB. Returns the sizes of what pyarrow has unpacked."""
    for module in ("parquet", "parquet_pages"):
        monkeypatch.setattr(f"summkit.documents.tables.{module}.MAX_ROW_CHARACTERS", 100_000)
    monkeypatch.setattr("summkit.documents.tables.parquet_pages._UNCHECKED_BYTES", 200_000)
    sizes, batches = [], pq.ParquetFile.iter_batches

    def measured(*arguments, **options):
        for batch in batches(*arguments, **options):
            sizes.append(batch.nbytes)
            yield batch

    monkeypatch.setattr(pq.ParquetFile, "iter_batches", measured)
    return sizes


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize(
    ("compression", "dictionary"),
    [*product(["none", "snappy", "zstd"], [True]), *product(["none", "gzip", "brotli", "lz4"], [False])],
)
def test_a_huge_parquet_row_among_small_ones_is_never_copied(short_rows, compression, dictionary, version):
    small, long = [f"Pump {n} failed." for n in range(50)], "word " * 18_000
    lists, many = [[each] for each in small], [f"{n} {long[:1000]}" for n in range(300)]
    options = {"compression": compression, "use_dictionary": dictionary, "data_page_version": version}
    for column in ([*small, long * 3, *small], [*lists, [long] * 30], [*lists, small * 400], [*lists, many]):
        pq.write_table(pa.table({"document": column}), "a.parquet", **options)
        with pytest.raises(SummkitError, match="a row passes the limit"):
            summaries("a.parquet")
    assert not short_rows


@pytest.mark.parametrize("dictionary", [True, False])
def test_many_long_parquet_rows_are_unpacked_a_few_at_a_time(short_rows, dictionary):
    column = ["A pump failed." + " " * 40_000] * 10
    pq.write_table(pa.table({"document": column}), "a.parquet", use_dictionary=dictionary)
    assert summaries("a.parquet") == ["A pump failed."] * 10
    assert max(short_rows) < 100_000


def test_a_pdf_that_draws_too_much_is_refused_and_the_next_is_read():
    packer = zlib.compressobj(1)
    start = packer.compress(TEXT) + packer.flush(zlib.Z_FULL_FLUSH)
    piece = packer.compress(b" " * 1_000_000) + packer.flush(zlib.Z_FULL_FLUSH)
    write_pdf("stream.pdf", start + piece * 900 + packer.flush())
    with pytest.raises(SummkitError, match=r"stream\.pdf passes the limit of .* memory"):
        summkit.read("stream.pdf")
    write_pdf("a.pdf", zlib.compress(TEXT))
    assert summkit.read("a.pdf").text == "The pump failed."


def test_too_many_empty_paragraphs_are_refused_unparsed(monkeypatch):
    monkeypatch.setattr("summkit.documents.package._MOST_NODES", 300_000)
    docx.Document().save(blank := io.BytesIO())
    with (
        zipfile.ZipFile(blank) as source,
        zipfile.ZipFile("a.docx", "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        body = f"<w:body><w:p><w:r><w:t>{DOC}</w:t></w:r></w:p>{'<w:p/>' * 310_000}".encode()
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"<w:body>", body))
    with pytest.raises(SummkitError, match="300,000 XML elements"):
        summkit.read("a.docx")
